libcldbg_a_SOURCES += \
	lib/toolchains/debuggers.cpp lib/toolchains/debuggers.hpp \
	lib/toolchains/devices.cpp lib/toolchains/devices.hpp \
	lib/toolchains/missing_symbols.cpp lib/toolchains/missing_symbols.hpp \
	lib/toolchains/runtimes.cpp lib/toolchains/runtimes.hpp \
	lib/toolchains/toolchains.cpp lib/toolchains/toolchains.hpp

unit_tests_SOURCES += testsuite/self/unit/toolchains_test.cpp
