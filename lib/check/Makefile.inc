libcldbg_a_SOURCES += \
	lib/check/findings.cpp lib/check/findings.hpp \
	lib/check/log.cpp lib/check/log.hpp \
	lib/check/output.cpp lib/check/output.hpp \
	lib/check/passes.cpp lib/check/passes.hpp \
	lib/check/bitcode.cpp lib/check/bitcode.hpp
unit_tests_SOURCES += testsuite/self/unit/check_test.cpp
