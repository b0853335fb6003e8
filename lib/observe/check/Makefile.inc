libcldbg_a_SOURCES += \
	lib/observe/check/checked_run.cpp lib/observe/check/checked_run.hpp \
	lib/observe/check/device_state.hpp \
	lib/observe/check/encoding.cpp \
	lib/observe/check/faults.hpp \
	lib/observe/check/findings.cpp lib/observe/check/findings.hpp \
	lib/observe/check/kinds.cpp lib/observe/check/kinds.hpp \
	lib/observe/check/launch_check.cpp lib/observe/check/launch_check.hpp \
	lib/observe/check/output.cpp lib/observe/check/output.hpp \
	lib/observe/check/passes.cpp lib/observe/check/passes.hpp \
	lib/observe/check/plan.hpp \
	lib/observe/check/tally.cpp lib/observe/check/tally.hpp
unit_tests_SOURCES += testsuite/self/unit/check_test.cpp
