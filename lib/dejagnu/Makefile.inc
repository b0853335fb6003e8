nobase_dist_pkgdata_DATA += \
	lib/dejagnu/adapter.exp \
	lib/dejagnu/adapters/gdb-questions.exp \
	lib/dejagnu/adapters/gdb.exp \
	lib/dejagnu/adapters/lldb.exp \
	lib/dejagnu/answers.exp \
	lib/dejagnu/checks.exp \
	lib/dejagnu/facts.exp \
	lib/dejagnu/files.exp \
	lib/dejagnu/gdb-procs/commands.exp \
	lib/dejagnu/gdb-procs/compile.exp \
	lib/dejagnu/gdb-procs/patterns.exp \
	lib/dejagnu/init.exp \
	lib/dejagnu/inquiry.exp \
	lib/dejagnu/known-failures.exp \
	lib/dejagnu/loadable/mi.exp \
	lib/dejagnu/loadable/tables/language.exp \
	lib/dejagnu/loadable/tables/model.exp \
	lib/dejagnu/loadable/tables/operands.exp \
	lib/dejagnu/loadable/tables/table.exp \
	lib/dejagnu/plan.exp \
	lib/dejagnu/processes.exp \
	lib/dejagnu/results.exp \
	lib/dejagnu/scripts.exp \
	lib/dejagnu/session.exp \
	lib/dejagnu/values.exp \
	lib/dejagnu/work-item.exp
