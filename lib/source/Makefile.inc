libcldbg_a_SOURCES += \
	lib/source/build_options.cpp lib/source/build_options.hpp \
	lib/source/compiler.cpp lib/source/compiler.hpp \
	lib/source/exchange.cpp lib/source/exchange.hpp \
	lib/source/info.cpp lib/source/info.hpp \
	lib/source/line_directive.cpp lib/source/line_directive.hpp \
	lib/source/view.cpp lib/source/view.hpp

# The code that calls libclang. Only cldbg-inspect and its tests may link it.
noinst_LIBRARIES += libcldbg-clang.a
clang_libraries = libcldbg-clang.a $(LDADD) $(LIBCLANG_LIBS)
libcldbg_clang_a_SOURCES = \
	lib/source/inspect/answers.cpp lib/source/inspect/answers.hpp \
	lib/source/inspect/clang_files.cpp lib/source/inspect/clang_files.hpp \
	lib/source/inspect/declarations.cpp lib/source/inspect/declarations.hpp \
	lib/source/inspect/definitions.cpp lib/source/inspect/definitions.hpp \
	lib/source/inspect/fragments.cpp lib/source/inspect/fragments.hpp \
	lib/source/inspect/layout_checks.cpp lib/source/inspect/layout_checks.hpp \
	lib/source/inspect/linking.cpp lib/source/inspect/linking.hpp \
	lib/source/inspect/parsed_source.cpp lib/source/inspect/parsed_source.hpp \
	lib/source/inspect/preprocess.cpp lib/source/inspect/preprocess.hpp \
	lib/source/inspect/runtime_names.cpp lib/source/inspect/runtime_names.hpp \
	lib/source/inspect/source_lines.cpp lib/source/inspect/source_lines.hpp \
	lib/source/inspect/type_names.cpp lib/source/inspect/type_names.hpp \
	lib/source/inspect/types.cpp lib/source/inspect/types.hpp \
	lib/source/inspect/unit.cpp lib/source/inspect/unit.hpp

EXTRA_PROGRAMS += inspect-tests
inspect_tests_SOURCES = testsuite/self/unit/view_test.cpp
inspect_tests_LDADD = $(clang_libraries) $(GTEST_LIBS)
