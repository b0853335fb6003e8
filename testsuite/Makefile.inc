unit_tests_SOURCES += testsuite/unit/support_test.cpp
