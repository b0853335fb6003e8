libcldbg_a_SOURCES += \
	lib/harness/plan/format.cpp \
	lib/harness/plan/plan.cpp lib/harness/plan/plan.hpp \
	lib/harness/plan/scope.cpp lib/harness/plan/scope.hpp \
	lib/harness/plan/spelling.cpp lib/harness/plan/spelling.hpp

tools_PROGRAMS += cldbg-plan
cldbg_plan_SOURCES = runner/plan.cpp

unit_tests_SOURCES += testsuite/self/unit/plan_test.cpp

# The reader of launch lines, which has fuzz targets of its own, comes from the library.
fuzz-directives: testsuite/self/fuzz/directives.cpp lib/harness/plan/plan.cpp lib/harness/plan/format.cpp \
		lib/harness/plan/spelling.cpp lib/opencl/launch/comments.cpp lib/base/support/utf8.cpp $(fuzz_support) \
		lib/opencl/clc/scanner.cpp libcldbg.a libcldbg-host.a
	$(fuzz)
