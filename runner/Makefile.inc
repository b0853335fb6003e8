bin_PROGRAMS += cldbg
cldbg_SOURCES = runner/cli/main.cpp runner/cli/commands.hpp
cldbg_SOURCES += runner/cli/run.cpp runner/cli/watch.cpp runner/cli/watch.hpp
cldbg_SOURCES += runner/cli/paths.cpp runner/cli/paths.hpp runner/cli/record.cpp runner/cli/program_search.cpp runner/cli/program_search.hpp
cldbg_SOURCES += runner/cli/replay.cpp runner/cli/replay.hpp
cldbg_SOURCES += runner/cli/debug_by_replay.cpp runner/cli/debug_by_replay.hpp runner/cli/capture.hpp
cldbg_SOURCES += runner/cli/program_check.cpp runner/cli/program_check.hpp
cldbg_SOURCES += runner/cli/capture_input.cpp runner/cli/capture_input.hpp
cldbg_SOURCES += runner/cli/compare_captures.cpp runner/cli/compare_captures.hpp
cldbg_SOURCES += runner/cli/dump.cpp
cldbg_SOURCES += runner/cli/capture.cpp runner/cli/debug.cpp runner/cli/stops.cpp runner/cli/stops.hpp
cldbg_SOURCES += runner/cli/compare.cpp runner/cli/report.cpp runner/cli/test.cpp
cldbg_SOURCES += runner/cli/audit.cpp runner/cli/schedule.cpp runner/cli/schedule.hpp
cldbg_SOURCES += runner/cli/crosscheck.cpp runner/cli/doctor.cpp runner/cli/export.cpp

# Compiled by each test, with the name of its kernel.
nobase_dist_pkgdata_DATA += runner/cl_source_runner.c
