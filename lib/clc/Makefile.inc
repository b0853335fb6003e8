libcldbg_a_SOURCES += \
	lib/clc/builtins.cpp lib/clc/builtins.hpp \
	lib/clc/debuggee.cpp lib/clc/debuggee.hpp \
	lib/clc/evaluator.cpp lib/clc/evaluator.hpp \
	lib/clc/expression.cpp lib/clc/expression.hpp \
	lib/clc/finite_distance.hpp \
	lib/clc/floating_builtins.cpp lib/clc/integer_builtins.cpp \
	lib/clc/lanes.hpp \
	lib/clc/literal.cpp lib/clc/literal.hpp \
	lib/clc/macros.cpp lib/clc/macros.hpp \
	lib/clc/object.hpp \
	lib/clc/operands.cpp lib/clc/operands.hpp \
	lib/clc/operators.cpp lib/clc/operators.hpp \
	lib/clc/parser.cpp lib/clc/parser.hpp \
	lib/clc/scalar.cpp lib/clc/scalar.hpp \
	lib/clc/scanner.cpp lib/clc/scanner.hpp \
	lib/clc/syntax.cpp lib/clc/syntax.hpp \
	lib/clc/tokens.cpp lib/clc/tokens.hpp \
	lib/clc/tolerance.cpp lib/clc/tolerance.hpp \
	lib/clc/type.cpp lib/clc/type.hpp \
	lib/clc/value.cpp lib/clc/value.hpp
unit_tests_SOURCES += testsuite/self/unit/clc_test.cpp testsuite/self/unit/evaluator_test.cpp

fuzz-evaluator: testsuite/self/fuzz/evaluator.cpp $(fuzz_support) lib/support/utf8.cpp $(fuzz_clc) \
	  $(addprefix lib/clc/,debuggee.cpp evaluator.cpp macros.cpp operands.cpp)
	$(fuzz)
