AC_INIT([cldbg], [0.1.0])
AC_PREREQ([2.69])
AC_CONFIG_SRCDIR([lib/host/cl_util.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([1.15 foreign subdir-objects no-define tar-ustar -Wall -Wno-portability -Wno-override])
AM_SILENT_RULES([yes])

# Not Autoconf's "-g -O2": tools/quick-build.inc says why, and chooses the optimisation.
: "${CFLAGS=-O2}" "${CXXFLAGS=}"
AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_LN_S
AC_PATH_PROG([PKG_CONFIG], [pkg-config])
AS_IF([test -z "$PKG_CONFIG"], [CLDBG_MISSING([pkg-config], [pkg-config])])

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNING_FLAGS="-Wall -Wextra -Wshadow -Wformat=2 -Wno-missing-field-initializers"
AS_IF([test "$enable_werror" = yes], [WARNING_FLAGS="$WARNING_FLAGS -Werror"])
AC_SUBST([WARNING_FLAGS])

AC_ARG_ENABLE([unity-build],
  [AS_HELP_STRING([--disable-unity-build], [compile each file alone: slower at first, quicker after an edit])])
AM_CONDITIONAL([UNITY_BUILD], [test "$enable_unity_build" != no])

AC_LANG([C++])
CXX="$CXX -std=c++20"
AC_CACHE_CHECK([whether $CXX compiles C++20], [cldbg_cv_cxx20],
  [AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <span>]], [[std::span<int> none;]])],
    [cldbg_cv_cxx20=yes], [cldbg_cv_cxx20=no])])
AS_IF([test "$cldbg_cv_cxx20" = no], [CLDBG_MISSING([a C++20 compiler], [g++])])

CLDBG_MODULE([OPENCL], [OpenCL], [ocl-icd-opencl-dev])
CLDBG_MODULE([FMT], [fmt], [libfmt-dev])
# From fmt 12 on, fmt/core.h has fmt::format only on request. Before 11, fmt/format.h is much slower.
FMT_CFLAGS="$FMT_CFLAGS -DFMT_DEPRECATED_HEAVY_CORE"
CLDBG_MODULE([PUGIXML], [pugixml], [libpugixml-dev])
CLDBG_MODULE([ZLIB], [zlib], [zlib1g-dev])
CLDBG_MODULE([LIBDW], [libdw libelf], [libdw-dev])
CLDBG_HEADER([CL/opencl.hpp], [opencl-clhpp-headers])
CLDBG_HEADER([CLI/CLI.hpp], [libcli11-dev])
CLDBG_HEADER([nlohmann/json.hpp], [nlohmann-json3-dev])
CLDBG_HEADER([spirv/unified1/spirv.hpp], [spirv-headers])
CLDBG_HEADER([boost/version.hpp], [libboost-dev])
CLDBG_LIBCLANG
CLDBG_PROGRAM([zip], [zip])

# Only "make check" needs these, and it fails without them.
CLDBG_FOR_TESTS([
  CLDBG_MODULE([GTEST], [gtest_main gmock], [libgtest-dev libgmock-dev])
  CLDBG_HEADER([rapidcheck.h], [librapidcheck-dev])
  CLDBG_SANITIZERS
  CLDBG_PROGRAM([runtest], [dejagnu])
  CLDBG_PROGRAM([gdb], [gdb])
  CLDBG_PROGRAM([clang], [clang])
])
CLDBG_REPORT_MISSING

AC_CONFIG_FILES([Makefile cldbg-host.pc:lib/host/cldbg-host.pc.in
  toolchain.tcl:testsuite/config/toolchain.tcl.in])
AC_OUTPUT
