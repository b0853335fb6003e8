nobase_dist_pkgdata_DATA += \
	lib/debug/gdb/cldbg_gdb/__init__.py \
	lib/debug/gdb/cldbg_gdb/additions.py \
	lib/debug/gdb/cldbg_gdb/api.py \
	lib/debug/gdb/cldbg_gdb/cli/__init__.py \
	lib/debug/gdb/cldbg_gdb/cli/batch.py \
	lib/debug/gdb/cldbg_gdb/cli/buffers.py \
	lib/debug/gdb/cldbg_gdb/cli/commands.py \
	lib/debug/gdb/cldbg_gdb/cli/data_commands.py \
	lib/debug/gdb/cldbg_gdb/cli/frames.py \
	lib/debug/gdb/cldbg_gdb/cli/printing.py \
	lib/debug/gdb/cldbg_gdb/cli/reports.py \
	lib/debug/gdb/cldbg_gdb/cli/startup.py \
	lib/debug/gdb/cldbg_gdb/cli/views.py \
	lib/debug/gdb/cldbg_gdb/core/__init__.py \
	lib/debug/gdb/cldbg_gdb/core/arguments.py \
	lib/debug/gdb/cldbg_gdb/core/breakpoints.py \
	lib/debug/gdb/cldbg_gdb/core/calls.py \
	lib/debug/gdb/cldbg_gdb/core/conditions.py \
	lib/debug/gdb/cldbg_gdb/core/control.py \
	lib/debug/gdb/cldbg_gdb/core/definitions.py \
	lib/debug/gdb/cldbg_gdb/core/echoes.py \
	lib/debug/gdb/cldbg_gdb/core/embedded.py \
	lib/debug/gdb/cldbg_gdb/core/evaluator.py \
	lib/debug/gdb/cldbg_gdb/core/expressions.py \
	lib/debug/gdb/cldbg_gdb/core/functions.py \
	lib/debug/gdb/cldbg_gdb/core/group.py \
	lib/debug/gdb/cldbg_gdb/core/holds.py \
	lib/debug/gdb/cldbg_gdb/core/libraries.py \
	lib/debug/gdb/cldbg_gdb/core/live_scope.py \
	lib/debug/gdb/cldbg_gdb/core/live_view.py \
	lib/debug/gdb/cldbg_gdb/core/locations.py \
	lib/debug/gdb/cldbg_gdb/core/objects.py \
	lib/debug/gdb/cldbg_gdb/core/places.py \
	lib/debug/gdb/cldbg_gdb/core/process.py \
	lib/debug/gdb/cldbg_gdb/core/programs.py \
	lib/debug/gdb/cldbg_gdb/core/requests.py \
	lib/debug/gdb/cldbg_gdb/core/runtime.py \
	lib/debug/gdb/cldbg_gdb/core/saving.py \
	lib/debug/gdb/cldbg_gdb/core/scope.py \
	lib/debug/gdb/cldbg_gdb/core/settings.py \
	lib/debug/gdb/cldbg_gdb/core/state.py \
	lib/debug/gdb/cldbg_gdb/core/summary.py \
	lib/debug/gdb/cldbg_gdb/core/templates.py \
	lib/debug/gdb/cldbg_gdb/core/types.py \
	lib/debug/gdb/cldbg_gdb/core/variables.py \
	lib/debug/gdb/cldbg_gdb/core/view.py \
	lib/debug/gdb/cldbg_gdb/core/watched.py \
	lib/debug/gdb/cldbg_gdb/core/watches.py \
	lib/debug/gdb/cldbg_gdb/core/work_items.py \
	lib/debug/gdb/cldbg_gdb/dap.py \
	lib/debug/gdb/cldbg_gdb/replay/__init__.py \
	lib/debug/gdb/cldbg_gdb/replay/dap.py \
	lib/debug/gdb/cldbg_gdb/replay/recording.py \
	lib/debug/gdb/cldbg_gdb/replay/startup.py \
	lib/debug/gdb/cldbg_gdb/replay/stop_commands.py \
	lib/debug/gdb/cldbg_gdb/replay/stops.py \
	lib/debug/gdb/cldbg_gdb/replay/stub.py \
	lib/debug/gdb/cldbg_gdb/replay/unavailable.py \
	lib/debug/gdb/cldbg_gdb/replay/view.py \
	lib/debug/gdb/cldbg_gdb/session.py

tools_DATA += cldbg-gdb.py
cldbg-gdb.py: lib/debug/gdb/cldbg-gdb.py.in Makefile
	$(AM_V_GEN)sed "s|@DATA[_]FROM_TOOLS@|$$(realpath -ms --relative-to='$(toolsdir)' '$(pkgdatadir)')|" \
		$(srcdir)/lib/debug/gdb/cldbg-gdb.py.in >$@
EXTRA_DIST += lib/debug/gdb/cldbg-gdb.py.in
CLEANFILES += cldbg-gdb.py

# With its own libstdc++, as gdb may come with another one.
tools_PROGRAMS += cldbg-evaluator.so
cldbg_evaluator_so_SOURCES = lib/debug/gdb/environment.cpp \
	lib/debug/gdb/evaluator.cpp lib/debug/gdb/locations.cpp \
	lib/debug/gdb/saving.cpp lib/debug/gdb/summary.cpp lib/base/support/own_fmt.cpp
cldbg_evaluator_so_LDFLAGS = $(AM_LDFLAGS) -static-libstdc++ -static-libgcc -shared -Wl,-z,defs \
	-Wl,--exclude-libs,ALL \
	-Wl,--version-script=$(top_srcdir)/lib/debug/gdb/evaluator.map
cldbg_evaluator_so_LDADD = libcldbg.a libcldbg-host.a
EXTRA_DIST += lib/debug/gdb/evaluator.map
