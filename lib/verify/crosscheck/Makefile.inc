libcldbg_a_SOURCES += \
	lib/verify/crosscheck/builtin_calls.cpp \
	lib/verify/crosscheck/crosscheck.cpp lib/verify/crosscheck/crosscheck.hpp \
	lib/verify/crosscheck/debugger.cpp lib/verify/crosscheck/debugger.hpp \
	lib/verify/crosscheck/device.cpp lib/verify/crosscheck/device.hpp \
	lib/verify/crosscheck/findings.cpp lib/verify/crosscheck/findings.hpp \
	lib/verify/crosscheck/generator.cpp lib/verify/crosscheck/generator.hpp \
	lib/verify/crosscheck/kernel_text.cpp lib/verify/crosscheck/kernel_text.hpp \
	lib/verify/crosscheck/known.cpp lib/verify/crosscheck/known.hpp \
	lib/verify/crosscheck/observation.cpp lib/verify/crosscheck/observation.hpp \
	lib/verify/crosscheck/report.cpp lib/verify/crosscheck/report.hpp \
	lib/verify/crosscheck/reproducers.cpp lib/verify/crosscheck/reproducers.hpp \
	lib/verify/crosscheck/search.cpp lib/verify/crosscheck/search.hpp \
	lib/verify/crosscheck/shrink.cpp lib/verify/crosscheck/shrink.hpp \
	lib/verify/crosscheck/variables.cpp lib/verify/crosscheck/variables.hpp \
	lib/verify/crosscheck/workspace.cpp lib/verify/crosscheck/workspace.hpp
unit_tests_SOURCES += testsuite/self/unit/crosscheck_test.cpp

fuzz-expression: fuzz_libraries = $(OPENCL_LIBS)
fuzz-expression: testsuite/self/fuzz/expression.cpp $(fuzz_support) lib/base/support/utf8.cpp \
	  $(fuzz_clc) $(addprefix lib/verify/crosscheck/,known.cpp observation.cpp variables.cpp) $(fuzz_known)
	$(fuzz)
