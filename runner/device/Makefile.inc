# The general runner: the process in which kernels are built and run.
tools_PROGRAMS += cldbg-runner
cldbg_runner_SOURCES = runner/device/main.cpp $(general_runner_sources)
cldbg_runner_LDFLAGS = $(general_runner_ldflags)

# The same build for "cldbg dump", which wants the binary in place of results.
tools_PROGRAMS += cldbg-build
cldbg_build_SOURCES = runner/device/build_main.cpp $(general_runner_sources)
cldbg_build_LDFLAGS = $(general_runner_ldflags)

# A runtime may bring a newer libstdc++, as Intel's does, and then fails to load into a process
# that already has the system's. Every C++ program that calls OpenCL needs these and own_fmt.cpp.
general_runner_ldflags = $(AM_LDFLAGS) -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL

general_runner_sources = \
	runner/device/arguments.cpp runner/device/arguments.hpp \
	runner/device/device.cpp runner/device/device.hpp \
	runner/device/kernel.cpp runner/device/kernel.hpp \
	runner/device/load.cpp runner/device/load.hpp \
	runner/device/memory.cpp runner/device/memory.hpp \
	runner/device/own_fmt.cpp \
	runner/device/program.cpp runner/device/program.hpp \
	runner/device/query.hpp \
	runner/device/range.cpp runner/device/range.hpp \
	runner/device/show.cpp runner/device/show.hpp \
	runner/device/step.cpp runner/device/step.hpp

# Not part of "make check": it needs piglit, and takes minutes.
PIGLIT = $(firstword $(wildcard /usr/lib/*/piglit /usr/lib64/piglit) /usr/lib/piglit)
check-piglit: all
	$(srcdir)/testsuite/piglit-verdicts ./cldbg $(PIGLIT) $(PIGLIT_FILES)
.PHONY: check-piglit
EXTRA_DIST += testsuite/piglit-verdicts
