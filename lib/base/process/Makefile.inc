libcldbg_a_SOURCES += \
	lib/base/process/descriptor.hpp \
	lib/base/process/interrupt.cpp lib/base/process/interrupt.hpp \
	lib/base/process/keeper.cpp lib/base/process/keeper.hpp \
	lib/base/process/pool.cpp lib/base/process/pool.hpp \
	lib/base/process/process.cpp lib/base/process/process.hpp \
	lib/base/process/spawn.cpp lib/base/process/spawn.hpp \
	lib/base/process/tool.cpp lib/base/process/tool.hpp
unit_tests_SOURCES += testsuite/self/unit/process_test.cpp
