# The general runner: the one C++ program that calls OpenCL.
tools_PROGRAMS += cldbg-runner

# A runtime may bring a newer libstdc++, as Intel's does, and then fails to load into a process
# that already has the system's. Hence these flags, and own_fmt.cpp.
cldbg_runner_LDFLAGS = $(AM_LDFLAGS) -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL

cldbg_runner_SOURCES = \
	runner/device/arguments.cpp runner/device/arguments.hpp \
	runner/device/builder.cpp runner/device/builder.hpp \
	runner/device/capture_run.cpp runner/device/capture_run.hpp \
	runner/device/checking.cpp runner/device/checking.hpp \
	runner/device/declarations.hpp \
	runner/device/device.cpp runner/device/device.hpp \
	runner/device/instrumented_kernel.cpp runner/device/instrumented_kernel.hpp \
	runner/device/kernel.cpp runner/device/kernel.hpp \
	runner/device/load.cpp runner/device/load.hpp \
	runner/device/main.cpp \
	runner/device/memory.cpp runner/device/memory.hpp \
	lib/base/support/own_fmt.cpp \
	runner/device/program.cpp runner/device/program.hpp \
	runner/device/program_variables.cpp runner/device/program_variables.hpp \
	runner/device/query.hpp \
	runner/device/range.cpp runner/device/range.hpp \
	runner/device/recorded_group.cpp runner/device/recorded_group.hpp \
	runner/device/recorder.cpp runner/device/recorder.hpp \
	runner/device/recorder_builds.cpp runner/device/recorder_builds.hpp \
	runner/device/runner.cpp runner/device/runner.hpp \
	runner/device/show.cpp runner/device/show.hpp \
	runner/device/step.cpp runner/device/step.hpp \
	runner/device/watched_memory.cpp runner/device/watched_memory.hpp \
	runner/device/workload.cpp runner/device/workload.hpp

# Not part of "make check": it needs piglit, and takes minutes.
PIGLIT = $(firstword $(wildcard /usr/lib/*/piglit /usr/lib64/piglit) /usr/lib/piglit)
check-piglit: all
	$(srcdir)/testsuite/piglit-verdicts ./cldbg $(PIGLIT) $(PIGLIT_FILES)
.PHONY: check-piglit
EXTRA_DIST += testsuite/piglit-verdicts
