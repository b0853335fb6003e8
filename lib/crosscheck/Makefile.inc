libcldbg_a_SOURCES += \
	lib/crosscheck/builtin_calls.cpp \
	lib/crosscheck/crosscheck.cpp lib/crosscheck/crosscheck.hpp \
	lib/crosscheck/debugger.cpp lib/crosscheck/debugger.hpp \
	lib/crosscheck/device.cpp lib/crosscheck/device.hpp \
	lib/crosscheck/findings.cpp lib/crosscheck/findings.hpp \
	lib/crosscheck/generator.cpp lib/crosscheck/generator.hpp \
	lib/crosscheck/kernel_text.cpp lib/crosscheck/kernel_text.hpp \
	lib/crosscheck/known.cpp lib/crosscheck/known.hpp \
	lib/crosscheck/observation.cpp lib/crosscheck/observation.hpp \
	lib/crosscheck/report.cpp lib/crosscheck/report.hpp \
	lib/crosscheck/reproducers.cpp lib/crosscheck/reproducers.hpp \
	lib/crosscheck/search.cpp lib/crosscheck/search.hpp \
	lib/crosscheck/shrink.cpp lib/crosscheck/shrink.hpp \
	lib/crosscheck/variables.cpp lib/crosscheck/variables.hpp \
	lib/crosscheck/workspace.cpp lib/crosscheck/workspace.hpp
unit_tests_SOURCES += testsuite/self/unit/crosscheck_test.cpp

fuzz-expression: fuzz_libraries = $(OPENCL_LIBS)
fuzz-expression: testsuite/self/fuzz/expression.cpp $(fuzz_support) lib/support/utf8.cpp \
	  $(fuzz_clc) $(addprefix lib/crosscheck/,known.cpp observation.cpp variables.cpp) $(fuzz_known)
	$(fuzz)
