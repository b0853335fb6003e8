libcldbg_a_SOURCES += \
	lib/source/client.cpp lib/source/client.hpp \
	lib/source/device_options.cpp lib/source/device_options.hpp \
	lib/source/info.cpp lib/source/info.hpp \
	lib/source/line_directive.cpp lib/source/line_directive.hpp

# The code that calls libclang. Only cldbg-inspect and its tests may link it.
noinst_LIBRARIES += libcldbg-clang.a
clang_libraries = libcldbg-clang.a $(LDADD) $(LIBCLANG_LIBS)
libcldbg_clang_a_SOURCES = \
	lib/source/inspect/declarations.cpp lib/source/inspect/declarations.hpp \
	lib/source/inspect/flatten.cpp lib/source/inspect/flatten.hpp \
	lib/source/inspect/type_names.cpp lib/source/inspect/type_names.hpp \
	lib/source/inspect/types.cpp lib/source/inspect/types.hpp \
	lib/source/inspect/unit.cpp lib/source/inspect/unit.hpp

EXTRA_PROGRAMS += inspect-tests
inspect_tests_SOURCES =
inspect_tests_LDADD = $(clang_libraries) $(GTEST_LIBS)
