libcldbg_a_SOURCES += lib/harness/ask/inquiry.cpp lib/harness/ask/inquiry.hpp
unit_tests_SOURCES += testsuite/self/unit/ask_test.cpp
