libcldbg_clang_a_SOURCES += \
	lib/instrument/barriers.cpp lib/instrument/barriers.hpp \
	lib/instrument/checked.cpp lib/instrument/checked.hpp \
	lib/instrument/conditions.cpp lib/instrument/conditions.hpp \
	lib/instrument/effects.cpp lib/instrument/effects.hpp \
	lib/instrument/emitted.hpp \
	lib/instrument/file_scope.cpp lib/instrument/file_scope.hpp \
	lib/instrument/markers.cpp lib/instrument/markers.hpp \
	lib/instrument/outline.hpp \
	lib/instrument/rewriter.cpp lib/instrument/rewriter.hpp \
	lib/instrument/walk.cpp lib/instrument/walk.hpp

# The recorder's emitter.
libcldbg_clang_a_SOURCES += \
	lib/instrument/condition_checks.cpp \
	lib/instrument/expression_edits.cpp lib/instrument/expression_edits.hpp \
	lib/instrument/float_checks.cpp \
	lib/instrument/log_calls.cpp lib/instrument/log_calls.hpp \
	lib/instrument/recorded_builtins.cpp lib/instrument/recorded_builtins.hpp \
	lib/instrument/recorded_expressions.cpp lib/instrument/recorded_expressions.hpp \
	lib/instrument/recorder.cpp lib/instrument/recorder.hpp \
	lib/instrument/search_checks.hpp lib/instrument/write_checks.cpp \
	lib/instrument/syntax.cpp lib/instrument/syntax.hpp
nobase_dist_pkgdata_DATA += lib/instrument/checked.cl lib/instrument/recorder.cl lib/instrument/unlogged.cl
inspect_tests_SOURCES += testsuite/self/unit/recorder_test.cpp

inspect_tests_SOURCES += testsuite/self/unit/conditions_test.cpp \
	testsuite/self/unit/instrument_test.cpp

tools_PROGRAMS += cldbg-inspect
cldbg_inspect_SOURCES = runner/inspect.cpp
cldbg_inspect_LDADD = $(clang_libraries)
