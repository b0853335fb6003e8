libcldbg_a_SOURCES += \
	lib/plan/format.cpp \
	lib/plan/plan.cpp lib/plan/plan.hpp \
	lib/plan/scope.cpp lib/plan/scope.hpp \
	lib/plan/spelling.cpp lib/plan/spelling.hpp

tools_PROGRAMS += cldbg-plan
cldbg_plan_SOURCES = runner/plan.cpp

unit_tests_SOURCES += testsuite/self/unit/plan_test.cpp

# The reader of launch lines, which has fuzz targets of its own, comes from the library.
fuzz-directives: testsuite/self/fuzz/directives.cpp lib/plan/plan.cpp lib/plan/format.cpp \
		lib/plan/spelling.cpp lib/launch/comments.cpp lib/support/utf8.cpp $(fuzz_support) \
		lib/clc/scanner.cpp libcldbg.a libcldbg-host.a
	$(fuzz)
