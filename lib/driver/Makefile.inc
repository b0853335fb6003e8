libcldbg_a_SOURCES += \
	lib/driver/job.cpp lib/driver/job.hpp
