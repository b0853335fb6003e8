libcldbg_a_SOURCES += \
	lib/runtime/debuggers.cpp lib/runtime/debuggers.hpp \
	lib/runtime/runtimes.cpp lib/runtime/runtimes.hpp \
	lib/runtime/toolchains.cpp lib/runtime/toolchains.hpp
