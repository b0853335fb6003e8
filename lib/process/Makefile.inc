libcldbg_a_SOURCES += \
	lib/process/descriptor.hpp \
	lib/process/interrupt.cpp lib/process/interrupt.hpp \
	lib/process/keeper.cpp lib/process/keeper.hpp \
	lib/process/pool.cpp lib/process/pool.hpp \
	lib/process/process.cpp lib/process/process.hpp \
	lib/process/spawn.cpp lib/process/spawn.hpp
unit_tests_SOURCES += testsuite/self/unit/process_test.cpp
