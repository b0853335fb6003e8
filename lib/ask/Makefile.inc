libcldbg_a_SOURCES += lib/ask/inquiry.cpp lib/ask/inquiry.hpp
unit_tests_SOURCES += testsuite/self/unit/ask_test.cpp
