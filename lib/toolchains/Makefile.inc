libcldbg_a_SOURCES += \
	lib/toolchains/debuggers.cpp lib/toolchains/debuggers.hpp \
	lib/toolchains/devices.cpp lib/toolchains/devices.hpp \
	lib/toolchains/runtimes.cpp lib/toolchains/runtimes.hpp \
	lib/toolchains/toolchains.cpp lib/toolchains/toolchains.hpp

unit_tests_SOURCES += testsuite/self/unit/toolchains_test.cpp
