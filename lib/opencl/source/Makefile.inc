libcldbg_a_SOURCES += \
	lib/opencl/source/build_options.cpp lib/opencl/source/build_options.hpp \
	lib/opencl/source/compiler.cpp lib/opencl/source/compiler.hpp \
	lib/opencl/source/exchange.cpp lib/opencl/source/exchange.hpp \
	lib/opencl/source/info.cpp lib/opencl/source/info.hpp \
	lib/opencl/source/line_directive.cpp lib/opencl/source/line_directive.hpp \
	lib/opencl/source/view.cpp lib/opencl/source/view.hpp

# The code that calls libclang. Only cldbg-inspect and its tests may link it.
noinst_LIBRARIES += libcldbg-clang.a
clang_libraries = libcldbg-clang.a $(LDADD) $(LIBCLANG_LIBS)
libcldbg_clang_a_SOURCES = \
	lib/opencl/source/inspect/answers.cpp lib/opencl/source/inspect/answers.hpp \
	lib/opencl/source/inspect/clang_files.cpp lib/opencl/source/inspect/clang_files.hpp \
	lib/opencl/source/inspect/declarations.cpp lib/opencl/source/inspect/declarations.hpp \
	lib/opencl/source/inspect/definitions.cpp lib/opencl/source/inspect/definitions.hpp \
	lib/opencl/source/inspect/fragments.cpp lib/opencl/source/inspect/fragments.hpp \
	lib/opencl/source/inspect/layout_checks.cpp lib/opencl/source/inspect/layout_checks.hpp \
	lib/opencl/source/inspect/linking.cpp lib/opencl/source/inspect/linking.hpp \
	lib/opencl/source/inspect/parsed_source.cpp lib/opencl/source/inspect/parsed_source.hpp \
	lib/opencl/source/inspect/plain_forms.cpp lib/opencl/source/inspect/plain_forms.hpp \
	lib/opencl/source/inspect/preprocess.cpp lib/opencl/source/inspect/preprocess.hpp \
	lib/opencl/source/inspect/runtime_names.cpp lib/opencl/source/inspect/runtime_names.hpp \
	lib/opencl/source/inspect/source_lines.cpp lib/opencl/source/inspect/source_lines.hpp \
	lib/opencl/source/inspect/type_names.cpp lib/opencl/source/inspect/type_names.hpp \
	lib/opencl/source/inspect/types.cpp lib/opencl/source/inspect/types.hpp \
	lib/opencl/source/inspect/unit.cpp lib/opencl/source/inspect/unit.hpp

EXTRA_PROGRAMS += inspect-tests
inspect_tests_SOURCES = testsuite/self/unit/view_test.cpp
inspect_tests_LDADD = $(clang_libraries) $(GTEST_LIBS)
