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
nobase_dist_pkgdata_SCRIPTS = tools/install-toolchains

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

include lib/support/Makefile.inc
include lib/options/Makefile.inc
include lib/host/Makefile.inc
include lib/clc/Makefile.inc
include lib/process/Makefile.inc
include lib/source/Makefile.inc
include lib/instrument/Makefile.inc
include lib/toolchains/Makefile.inc
include lib/launch/Makefile.inc
include lib/plan/Makefile.inc
include lib/known/Makefile.inc
include lib/binary/Makefile.inc
include lib/dump/Makefile.inc
include lib/recording/Makefile.inc
include lib/replay/Makefile.inc
include lib/results/Makefile.inc
include lib/check/Makefile.inc
include lib/driver/Makefile.inc
include lib/ask/Makefile.inc
include lib/audit/Makefile.inc
include lib/crosscheck/Makefile.inc
include lib/doctor/Makefile.inc
include lib/export/Makefile.inc
include lib/generate/Makefile.inc
include lib/layer/Makefile.inc
include lib/gdb/Makefile.inc
include lib/dejagnu/Makefile.inc
include runner/Makefile.inc
include runner/device/Makefile.inc
include kernels/Makefile.inc
include testsuite/Makefile.inc
include testsuite/replay/Makefile.inc
include testsuite/self/fuzz/Makefile.inc
include bench/Makefile.inc
include tools/Makefile.inc
include tools/quick-build.inc
