nobase_dist_pkgdata_DATA += \
	lib/gdb/cldbg_gdb/__init__.py \
	lib/gdb/cldbg_gdb/api.py \
	lib/gdb/cldbg_gdb/breakpoints.py \
	lib/gdb/cldbg_gdb/commands.py \
	lib/gdb/cldbg_gdb/control.py \
	lib/gdb/cldbg_gdb/expressions.py \
	lib/gdb/cldbg_gdb/libraries.py \
	lib/gdb/cldbg_gdb/programs.py \
	lib/gdb/cldbg_gdb/reports.py \
	lib/gdb/cldbg_gdb/session.py \
	lib/gdb/cldbg_gdb/state.py \
	lib/gdb/cldbg_gdb/variables.py \
	lib/gdb/cldbg_gdb/views.py \
	lib/gdb/markers.cl

tools_DATA += cldbg-gdb.py
cldbg-gdb.py: lib/gdb/cldbg-gdb.py.in Makefile
	$(AM_V_GEN)sed "s|@DATA[_]FROM_TOOLS@|$$(realpath -ms --relative-to='$(toolsdir)' '$(pkgdatadir)')|" \
		$(srcdir)/lib/gdb/cldbg-gdb.py.in >$@
EXTRA_DIST += lib/gdb/cldbg-gdb.py.in
CLEANFILES += cldbg-gdb.py
