libcldbg_a_SOURCES += \
	lib/toolchains/debuggers.cpp lib/toolchains/debuggers.hpp \
	lib/toolchains/runtimes.cpp lib/toolchains/runtimes.hpp \
	lib/toolchains/toolchains.cpp lib/toolchains/toolchains.hpp
