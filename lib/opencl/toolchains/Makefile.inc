libcldbg_a_SOURCES += \
	lib/opencl/toolchains/debuggers.cpp lib/opencl/toolchains/debuggers.hpp \
	lib/opencl/toolchains/devices.cpp lib/opencl/toolchains/devices.hpp \
	lib/opencl/toolchains/fatal_errors.cpp lib/opencl/toolchains/fatal_errors.hpp \
	lib/opencl/toolchains/missing_symbols.cpp lib/opencl/toolchains/missing_symbols.hpp \
	lib/opencl/toolchains/runtimes.cpp lib/opencl/toolchains/runtimes.hpp \
	lib/opencl/toolchains/toolchains.cpp lib/opencl/toolchains/toolchains.hpp

unit_tests_SOURCES += testsuite/self/unit/toolchains_test.cpp
