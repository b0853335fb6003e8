# One make for the whole tree: each folder's Makefile.inc adds to the lists below.

AM_CPPFLAGS = -I$(top_srcdir) -DCLDBG_VERSION='"$(PACKAGE_VERSION)"' \
	$(OPENCL_CFLAGS) $(FMT_CFLAGS) $(PUGIXML_CFLAGS) $(ZLIB_CFLAGS) $(LIBDW_CFLAGS) $(LIBCLANG_CFLAGS)
AM_CFLAGS = $(WARNING_FLAGS) -fPIC
AM_CXXFLAGS = $(WARNING_FLAGS) -fPIC -fvisibility=hidden -pthread
ARFLAGS = cr
AM_LDFLAGS = -pthread -Wl,--as-needed
LDADD = libcldbg.a libcldbg-host.a $(FMT_LIBS) $(PUGIXML_LIBS) $(ZLIB_LIBS) $(LIBDW_LIBS) \
	$(OPENCL_LIBS)

# Programs and files that cldbg uses itself. They lie side by side, as at the top of the build tree.
toolsdir = $(pkglibdir)
tools_PROGRAMS =
tools_DATA = toolchain.tcl

# Sources that cldbg reads when it runs. They keep their place in the source tree.
nobase_dist_pkgdata_DATA =
nobase_dist_pkgdata_SCRIPTS = tools/install-toolchains tools/install-qemu-aarch64

noinst_LIBRARIES = libcldbg.a
libcldbg_a_SOURCES =
bin_PROGRAMS =
check_PROGRAMS =
unit_tests_SOURCES =
unit_tests_LDADD = $(LDADD) $(GTEST_LIBS) -lrapidcheck
EXTRA_PROGRAMS = unit-tests
EXTRA_DIST = NEWS README.md bootstrap docs
CLEANFILES = $(EXTRA_PROGRAMS)

# "make bench" runs these targets one after the other, so that they do not disturb each other.
BENCHMARKS =
bench: all
	@status=0; for target in $(BENCHMARKS); do $(MAKE) $(AM_MAKEFLAGS) $$target || status=1; done; \
	exit $$status
.PHONY: bench

include lib/host/Makefile.inc
include lib/base/support/Makefile.inc
include lib/base/options/Makefile.inc
include lib/base/process/Makefile.inc
include lib/opencl/clc/Makefile.inc
include lib/opencl/source/Makefile.inc
include lib/opencl/toolchains/Makefile.inc
include lib/opencl/launch/Makefile.inc
include lib/opencl/binary/Makefile.inc
include lib/opencl/dump/Makefile.inc
include lib/observe/recording/Makefile.inc
include lib/observe/instrument/Makefile.inc
include lib/observe/check/Makefile.inc
include lib/debug/skeleton/Makefile.inc
include lib/debug/shadow/Makefile.inc
include lib/observe/layer/Makefile.inc
include lib/debug/replay/Makefile.inc
include lib/debug/gdb/Makefile.inc
include lib/harness/plan/Makefile.inc
include lib/harness/known/Makefile.inc
include lib/harness/results/Makefile.inc
include lib/harness/dejagnu/Makefile.inc
include lib/harness/driver/Makefile.inc
include lib/harness/ask/Makefile.inc
include lib/verify/generate/Makefile.inc
include lib/verify/audit/Makefile.inc
include lib/verify/crosscheck/Makefile.inc
include lib/verify/export/Makefile.inc
include lib/verify/doctor/Makefile.inc
include runner/Makefile.inc
include runner/device/Makefile.inc
include kernels/Makefile.inc
include testsuite/Makefile.inc
include testsuite/replay/Makefile.inc
include testsuite/self/fuzz/Makefile.inc
include bench/Makefile.inc
include tools/Makefile.inc
include tools/quick-build.inc
