libcldbg_a_SOURCES += \
	lib/observe/check/findings.cpp lib/observe/check/findings.hpp \
	lib/observe/check/log.cpp lib/observe/check/log.hpp \
	lib/observe/check/output.cpp lib/observe/check/output.hpp \
	lib/observe/check/passes.cpp lib/observe/check/passes.hpp \
	lib/observe/check/bitcode.cpp lib/observe/check/bitcode.hpp
unit_tests_SOURCES += testsuite/self/unit/check_test.cpp
