libcldbg_a_SOURCES += \
	lib/generate/expressions.cpp lib/generate/expressions.hpp \
	lib/generate/generator.cpp lib/generate/generator.hpp \
	lib/generate/program.cpp lib/generate/program.hpp \
	lib/generate/shapes.cpp lib/generate/shapes.hpp \
	lib/generate/shrink.cpp lib/generate/shrink.hpp
unit_tests_SOURCES += testsuite/self/unit/generate_test.cpp
