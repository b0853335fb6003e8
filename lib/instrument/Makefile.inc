libcldbg_clang_a_SOURCES += \
	lib/instrument/barriers.cpp lib/instrument/barriers.hpp \
	lib/instrument/emitted.hpp \
	lib/instrument/markers.cpp lib/instrument/markers.hpp \
	lib/instrument/outline.hpp \
	lib/instrument/rewriter.cpp lib/instrument/rewriter.hpp \
	lib/instrument/walk.cpp lib/instrument/walk.hpp
inspect_tests_SOURCES += testsuite/self/unit/instrument_test.cpp

tools_PROGRAMS += cldbg-inspect
cldbg_inspect_SOURCES = runner/inspect.cpp
cldbg_inspect_LDADD = $(clang_libraries)
