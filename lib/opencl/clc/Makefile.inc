libcldbg_a_SOURCES += \
	lib/opencl/clc/builtins.cpp lib/opencl/clc/builtins.hpp \
	lib/opencl/clc/debuggee.cpp lib/opencl/clc/debuggee.hpp \
	lib/opencl/clc/evaluator.cpp lib/opencl/clc/evaluator.hpp \
	lib/opencl/clc/expression.cpp lib/opencl/clc/expression.hpp \
	lib/opencl/clc/finite_distance.hpp \
	lib/opencl/clc/floating_builtins.cpp lib/opencl/clc/integer_builtins.cpp \
	lib/opencl/clc/lanes.hpp \
	lib/opencl/clc/literal.cpp lib/opencl/clc/literal.hpp \
	lib/opencl/clc/macros.cpp lib/opencl/clc/macros.hpp \
	lib/opencl/clc/object.hpp \
	lib/opencl/clc/operands.cpp lib/opencl/clc/operands.hpp \
	lib/opencl/clc/operators.cpp lib/opencl/clc/operators.hpp \
	lib/opencl/clc/parser.cpp lib/opencl/clc/parser.hpp \
	lib/opencl/clc/scalar.cpp lib/opencl/clc/scalar.hpp \
	lib/opencl/clc/scanner.cpp lib/opencl/clc/scanner.hpp \
	lib/opencl/clc/syntax.cpp lib/opencl/clc/syntax.hpp \
	lib/opencl/clc/tokens.cpp lib/opencl/clc/tokens.hpp \
	lib/opencl/clc/tolerance.cpp lib/opencl/clc/tolerance.hpp \
	lib/opencl/clc/type.cpp lib/opencl/clc/type.hpp \
	lib/opencl/clc/value.cpp lib/opencl/clc/value.hpp \
	lib/opencl/clc/value_node.cpp lib/opencl/clc/value_node.hpp
unit_tests_SOURCES += testsuite/self/unit/clc_test.cpp testsuite/self/unit/evaluator_test.cpp

fuzz-evaluator: testsuite/self/fuzz/evaluator.cpp $(fuzz_support) lib/base/support/utf8.cpp $(fuzz_clc) \
	  $(addprefix lib/opencl/clc/,debuggee.cpp evaluator.cpp macros.cpp operands.cpp)
	$(fuzz)
