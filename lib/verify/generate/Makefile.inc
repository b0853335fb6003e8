libcldbg_a_SOURCES += \
	lib/verify/generate/expressions.cpp lib/verify/generate/expressions.hpp \
	lib/verify/generate/generator.cpp lib/verify/generate/generator.hpp \
	lib/verify/generate/program.cpp lib/verify/generate/program.hpp \
	lib/verify/generate/shapes.cpp lib/verify/generate/shapes.hpp \
	lib/verify/generate/shrink.cpp lib/verify/generate/shrink.hpp
unit_tests_SOURCES += testsuite/self/unit/generate_test.cpp
