libcldbg_a_SOURCES += \
	lib/layer/capture_log.cpp lib/layer/capture_log.hpp \
	lib/layer/guards.hpp \
	lib/layer/guest.cpp lib/layer/guest.hpp \
	lib/layer/source_text.cpp lib/layer/source_text.hpp
nobase_dist_pkgdata_DATA += lib/layer/caches-off.txt

layer_sources = \
	lib/layer/binaries.cpp lib/layer/binaries.hpp \
	lib/layer/extensions.hpp lib/layer/image_queries.hpp \
	lib/layer/layer.cpp lib/layer/layer.hpp lib/layer/registry.hpp \
	lib/support/own_fmt.cpp
# With its own libstdc++, as a runtime may need a newer one than the system has.
layer_flags = $(AM_LDFLAGS) -static-libstdc++ -static-libgcc -shared -Wl,-z,defs -Wl,-z,nodelete \
	-Wl,--version-script=$(top_srcdir)/lib/layer/exports.map
layer_libraries = libcldbg.a libcldbg-host.a
EXTRA_DIST += lib/layer/exports.map

tools_PROGRAMS += cldbg-debug-layer.so
cldbg_debug_layer_so_SOURCES = $(layer_sources) lib/layer/debug_kernels.cpp \
	lib/layer/debug_arguments.cpp \
	lib/layer/debug_layer.cpp lib/layer/debug_layer.hpp lib/layer/debug_programs.cpp
cldbg_debug_layer_so_LDFLAGS = $(layer_flags)
cldbg_debug_layer_so_LDADD = $(layer_libraries)

tools_PROGRAMS += cldbg-capture-layer.so
cldbg_capture_layer_so_SOURCES = $(layer_sources) lib/layer/capture_kernels.cpp \
	lib/layer/capture_launches.cpp lib/layer/capture_layer.cpp lib/layer/capture_layer.hpp \
	lib/layer/capture_programs.cpp \
	lib/layer/captured_argument.cpp lib/layer/captured_argument.hpp \
	lib/layer/replay_source.cpp lib/layer/replay_source.hpp
cldbg_capture_layer_so_LDFLAGS = $(layer_flags)
cldbg_capture_layer_so_LDADD = $(layer_libraries)
unit_tests_SOURCES += testsuite/self/unit/layer_test.cpp
