libcldbg_a_SOURCES += \
	lib/observe/layer/capture_log.cpp lib/observe/layer/capture_log.hpp \
	lib/observe/layer/saved_capture.cpp lib/observe/layer/saved_capture.hpp \
	lib/observe/layer/guest.cpp lib/observe/layer/guest.hpp \
	lib/observe/layer/guest_libraries.cpp lib/observe/layer/guest_libraries.hpp \
	lib/observe/layer/replay_source.cpp lib/observe/layer/replay_source.hpp \
	lib/observe/layer/source_text.cpp lib/observe/layer/source_text.hpp

layer_sources = \
	lib/observe/layer/binaries.cpp lib/observe/layer/binaries.hpp \
	lib/observe/layer/calls.cpp lib/observe/layer/calls.hpp \
	lib/observe/layer/captured_argument.cpp lib/observe/layer/captured_argument.hpp \
	lib/observe/layer/command_order.cpp lib/observe/layer/command_order.hpp \
	lib/observe/layer/commands.cpp lib/observe/layer/commands.hpp \
	lib/observe/layer/declarations.cpp lib/observe/layer/declarations.hpp \
	lib/observe/layer/extensions.hpp lib/observe/layer/image_queries.hpp \
	lib/observe/layer/kernel_arguments.cpp lib/observe/layer/kernel_arguments.hpp \
	lib/observe/layer/launch_call.hpp \
	lib/observe/layer/layer.cpp lib/observe/layer/layer.hpp lib/observe/layer/registry.hpp \
	lib/observe/layer/memory_records.cpp lib/observe/layer/memory_records.hpp \
	lib/base/support/own_fmt.cpp
# With its own libstdc++, as a runtime may need a newer one than the system has.
layer_flags = $(AM_LDFLAGS) -static-libstdc++ -static-libgcc -shared -Wl,-z,defs -Wl,-z,nodelete \
	-Wl,--version-script=$(top_srcdir)/lib/observe/layer/exports.map
layer_libraries = libcldbg.a libcldbg-host.a
EXTRA_DIST += lib/observe/layer/exports.map

tools_PROGRAMS += cldbg-debug-layer.so
cldbg_debug_layer_so_SOURCES = $(layer_sources) lib/observe/layer/debug_kernels.cpp \
	lib/observe/layer/debug_arguments.cpp lib/observe/layer/debug_rehearsal.cpp \
	lib/observe/layer/debug_layer.cpp lib/observe/layer/debug_layer.hpp lib/observe/layer/debug_programs.cpp
cldbg_debug_layer_so_LDFLAGS = $(layer_flags)
cldbg_debug_layer_so_LDADD = $(layer_libraries)

tools_PROGRAMS += cldbg-capture-layer.so
cldbg_capture_layer_so_SOURCES = $(layer_sources) \
	lib/observe/layer/instrumented_launch.cpp lib/observe/layer/instrumented_launch.hpp \
	lib/observe/layer/launch_checks.cpp lib/observe/layer/launch_checks.hpp \
	lib/observe/layer/launch_search.cpp \
	lib/observe/layer/launch_shape.cpp lib/observe/layer/launch_shape.hpp \
	lib/observe/layer/saved_launch.cpp lib/observe/layer/saved_launch.hpp \
	lib/observe/layer/capture_launches.cpp lib/observe/layer/capture_layer.cpp lib/observe/layer/capture_layer.hpp \
	lib/observe/layer/capture_programs.cpp
cldbg_capture_layer_so_LDFLAGS = $(layer_flags)
cldbg_capture_layer_so_LDADD = $(layer_libraries)

tools_PROGRAMS += cldbg-loader.so
cldbg_loader_so_SOURCES = lib/observe/layer/loader.cpp lib/observe/layer/loader_functions.hpp
cldbg_loader_so_LDFLAGS = $(AM_LDFLAGS) -static-libstdc++ -static-libgcc -shared -Wl,-z,nodelete \
	-Wl,--exclude-libs,ALL -Wl,--version-script=$(top_srcdir)/lib/observe/layer/loader.map
cldbg_loader_so_LDADD =
EXTRA_DIST += lib/observe/layer/loader.map

unit_tests_SOURCES += testsuite/self/unit/layer_test.cpp
