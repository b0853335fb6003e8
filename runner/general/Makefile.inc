# The general runner: the process in which kernels are built and run.
tools_PROGRAMS += cldbg-runner
cldbg_runner_SOURCES = \
	runner/general/arguments.cpp runner/general/arguments.hpp \
	runner/general/device.cpp runner/general/device.hpp \
	runner/general/kernel.cpp runner/general/kernel.hpp \
	runner/general/main.cpp \
	runner/general/memory.cpp runner/general/memory.hpp \
	runner/general/program.cpp runner/general/program.hpp \
	runner/general/range.cpp runner/general/range.hpp \
	runner/general/show.cpp runner/general/show.hpp \
	runner/general/step.cpp runner/general/step.hpp
