libcldbg_a_SOURCES += \
	lib/results/run.cpp lib/results/run.hpp \
	lib/results/sum.cpp lib/results/sum.hpp
