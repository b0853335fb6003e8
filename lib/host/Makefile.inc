host_sources = \
	lib/host/binaries.c lib/host/build.c lib/host/cl_util.c lib/host/device.c lib/host/error.c \
	lib/host/digest.c lib/host/file.c lib/host/internal.h lib/host/load_failure.c \
	lib/host/plain_folder.c lib/host/private_folder.c lib/host/private_folder.h \
	lib/host/profile.c lib/host/scan.h lib/host/traits.h
host_headers = lib/host/cl_util.h lib/host/cldbg_host.h

lib_LIBRARIES = libcldbg-host.a
libcldbg_host_a_SOURCES = $(host_sources)
pkginclude_HEADERS = $(host_headers)
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = cldbg-host.pc

# The test library compiles host programs from these copies, in a build tree and an install alike.
tools_DATA += libcldbg-host.a
nobase_dist_pkgdata_DATA += $(host_headers)

# The table of runtimes, for Tcl and Python.
noinst_PROGRAMS = print-profiles
print_profiles_SOURCES = lib/host/print_profiles.c
print_profiles_LDADD = libcldbg-host.a
tools_DATA += cldbg-runtimes.txt
cldbg-runtimes.txt: print-profiles$(EXEEXT)
	$(AM_V_GEN)./print-profiles$(EXEEXT) >$@.partial && mv $@.partial $@
CLEANFILES += cldbg-runtimes.txt

tools_PROGRAMS += cldbg-missing-symbols.so
cldbg_missing_symbols_so_SOURCES = lib/host/missing_symbols.c
cldbg_missing_symbols_so_LDFLAGS = -shared
cldbg_missing_symbols_so_LDADD =
