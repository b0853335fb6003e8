# The general runner: the process in which kernels are built and run.
tools_PROGRAMS += cldbg-runner
cldbg_runner_SOURCES = runner/general/main.cpp $(general_runner_sources)
cldbg_runner_LDFLAGS = $(general_runner_ldflags)

# The same build for "cldbg dump", which wants the binary in place of results.
tools_PROGRAMS += cldbg-build
cldbg_build_SOURCES = runner/general/build_main.cpp $(general_runner_sources)
cldbg_build_LDFLAGS = $(general_runner_ldflags)

# A runtime may bring a newer libstdc++, as Intel's does, and then fails to load into a process
# that already has the system's. Every C++ program that calls OpenCL needs these and own_fmt.cpp.
general_runner_ldflags = $(AM_LDFLAGS) -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL

general_runner_sources = \
	runner/general/arguments.cpp runner/general/arguments.hpp \
	runner/general/device.cpp runner/general/device.hpp \
	runner/general/kernel.cpp runner/general/kernel.hpp \
	runner/general/load.cpp runner/general/load.hpp \
	runner/general/memory.cpp runner/general/memory.hpp \
	runner/general/own_fmt.cpp \
	runner/general/program.cpp runner/general/program.hpp \
	runner/general/query.hpp \
	runner/general/range.cpp runner/general/range.hpp \
	runner/general/show.cpp runner/general/show.hpp \
	runner/general/step.cpp runner/general/step.hpp

# Not part of "make check": it needs piglit, and takes minutes.
PIGLIT = $(firstword $(wildcard /usr/lib/*/piglit /usr/lib64/piglit) /usr/lib/piglit)
check-piglit: all
	$(srcdir)/testsuite/piglit-verdicts ./cldbg $(PIGLIT) $(PIGLIT_FILES)
.PHONY: check-piglit
EXTRA_DIST += testsuite/piglit-verdicts
