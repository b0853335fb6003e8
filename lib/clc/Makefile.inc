libcldbg_a_SOURCES += \
	lib/clc/expression.cpp lib/clc/expression.hpp \
	lib/clc/literal.cpp lib/clc/literal.hpp \
	lib/clc/object.hpp \
	lib/clc/operators.cpp lib/clc/operators.hpp \
	lib/clc/parser.cpp lib/clc/parser.hpp \
	lib/clc/scalar.cpp lib/clc/scalar.hpp \
	lib/clc/scanner.cpp lib/clc/scanner.hpp \
	lib/clc/tolerance.cpp lib/clc/tolerance.hpp \
	lib/clc/type.cpp lib/clc/type.hpp \
	lib/clc/value.cpp lib/clc/value.hpp
unit_tests_SOURCES += testsuite/self/unit/clc_test.cpp
