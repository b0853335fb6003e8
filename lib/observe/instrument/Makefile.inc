libcldbg_clang_a_SOURCES += \
	lib/observe/instrument/assembler.cpp lib/observe/instrument/assembler.hpp \
	lib/observe/instrument/barriers.cpp lib/observe/instrument/barriers.hpp \
	lib/observe/instrument/conditions.cpp lib/observe/instrument/conditions.hpp \
	lib/observe/instrument/effects.cpp lib/observe/instrument/effects.hpp \
	lib/observe/instrument/emitted.hpp \
	lib/observe/instrument/indexer.cpp lib/observe/instrument/indexer.hpp \
	lib/observe/instrument/own_copies.cpp lib/observe/instrument/own_copies.hpp \
	lib/observe/instrument/markers.cpp lib/observe/instrument/markers.hpp \
	lib/observe/instrument/older_index.cpp lib/observe/instrument/older_index.hpp \
	lib/observe/instrument/outline.hpp \
	lib/observe/instrument/rewriter.cpp lib/observe/instrument/rewriter.hpp \
	lib/observe/instrument/statement_forms.cpp lib/observe/instrument/statement_forms.hpp \
	lib/observe/instrument/understood.cpp lib/observe/instrument/understood.hpp \
	lib/observe/instrument/walk.cpp lib/observe/instrument/walk.hpp

# The recorder's emitter.
libcldbg_clang_a_SOURCES += \
	lib/observe/instrument/condition_checks.cpp \
	lib/observe/instrument/expression_edits.cpp lib/observe/instrument/expression_edits.hpp \
	lib/observe/instrument/float_checks.cpp \
	lib/observe/instrument/guarded_recorder.cpp lib/observe/instrument/guarded_recorder.hpp \
	lib/observe/instrument/log_calls.cpp lib/observe/instrument/log_calls.hpp \
	lib/observe/instrument/reached_functions.cpp lib/observe/instrument/reached_functions.hpp \
	lib/observe/instrument/recorded_builtins.cpp lib/observe/instrument/recorded_builtins.hpp \
	lib/observe/instrument/recorded_expressions.cpp lib/observe/instrument/recorded_expressions.hpp \
	lib/observe/instrument/recorder.cpp lib/observe/instrument/recorder.hpp \
	lib/observe/instrument/search_checks.hpp lib/observe/instrument/write_checks.cpp \
	lib/observe/instrument/small_branches.cpp lib/observe/instrument/small_branches.hpp \
	lib/observe/instrument/syntax.cpp lib/observe/instrument/syntax.hpp
nobase_dist_pkgdata_DATA += lib/observe/instrument/guarded.cl lib/observe/instrument/other_groups.cl \
	lib/observe/instrument/recorder.cl lib/observe/instrument/unlogged.cl
inspect_tests_SOURCES += testsuite/self/unit/recorder_test.cpp

inspect_tests_SOURCES += testsuite/self/unit/conditions_test.cpp \
	testsuite/self/unit/index_test.cpp \
	testsuite/self/unit/instrument_test.cpp

# The emitter of checks.
libcldbg_clang_a_SOURCES += \
	lib/observe/instrument/checks/builtins.cpp lib/observe/instrument/checks/builtins.hpp \
	lib/observe/instrument/checks/calls.cpp \
	lib/observe/instrument/checks/collectives.cpp lib/observe/instrument/checks/collectives.hpp \
	lib/observe/instrument/checks/control.cpp \
	lib/observe/instrument/checks/emitter.cpp lib/observe/instrument/checks/emitter.hpp \
	lib/observe/instrument/checks/expressions.cpp lib/observe/instrument/checks/expressions.hpp \
	lib/observe/instrument/checks/initializers.cpp lib/observe/instrument/checks/inline_assembler.cpp \
	lib/observe/instrument/checks/memory.cpp lib/observe/instrument/checks/memory.hpp \
	lib/observe/instrument/checks/image_builtins.cpp lib/observe/instrument/checks/memory_builtins.cpp \
	lib/observe/instrument/checks/operators.cpp \
	lib/observe/instrument/checks/program.cpp lib/observe/instrument/checks/program.hpp \
	lib/observe/instrument/checks/shadows.cpp \
	lib/observe/instrument/checks/statements.cpp lib/observe/instrument/checks/statements.hpp \
	lib/observe/instrument/checks/targets.cpp \
	lib/observe/instrument/checks/values.cpp lib/observe/instrument/checks/values.hpp \
	lib/observe/instrument/checks/variables.cpp
nobase_dist_pkgdata_DATA += \
	lib/observe/instrument/checks/accesses.cl \
	lib/observe/instrument/checks/arithmetic.cl \
	lib/observe/instrument/checks/cells.cl \
	lib/observe/instrument/checks/copies.cl \
	lib/observe/instrument/checks/findings.cl \
	lib/observe/instrument/checks/groups.cl \
	lib/observe/instrument/checks/races.cl \
	lib/observe/instrument/checks/stamps.cl

tools_PROGRAMS += cldbg-inspect
cldbg_inspect_SOURCES = runner/inspect.cpp
cldbg_inspect_LDADD = $(clang_libraries)
