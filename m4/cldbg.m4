# Dependency checks that collect what is missing, so that one run names every package.

# CLDBG_MISSING(WHAT, DEBIAN-PACKAGE)
AC_DEFUN([CLDBG_MISSING], [cldbg_missing="$cldbg_missing
  $1 (Debian package: $2)"])

# CLDBG_MODULE(PREFIX, PKG-CONFIG-MODULES, DEBIAN-PACKAGE) sets PREFIX_CFLAGS and PREFIX_LIBS.
AC_DEFUN([CLDBG_MODULE], [
AC_ARG_VAR([$1_CFLAGS], [compiler flags for $2, overriding pkg-config])
AC_ARG_VAR([$1_LIBS], [linker flags for $2, overriding pkg-config])
AC_MSG_CHECKING([for $2])
AS_IF([test -n "$$1_LIBS"], [AC_MSG_RESULT([given])],
  [test -n "$PKG_CONFIG" && $PKG_CONFIG --exists $2],
  [$1_CFLAGS=`$PKG_CONFIG --cflags $2`
   $1_LIBS=`$PKG_CONFIG --libs $2`
   AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   CLDBG_MISSING([$2], [$3])])])

# CLDBG_HEADER(HEADER, DEBIAN-PACKAGE) only preprocesses: these headers are slow to compile.
AC_DEFUN([CLDBG_HEADER], [
AC_MSG_CHECKING([for $1])
AC_PREPROC_IFELSE([AC_LANG_SOURCE([[#include <$1>]])],
  [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   CLDBG_MISSING([$1], [$2])])])

# CLDBG_PROGRAM(PROGRAM, DEBIAN-PACKAGE)
AC_DEFUN([CLDBG_PROGRAM], [
AC_CHECK_PROG([cldbg_have_$1], [$1], [yes], [no])
AS_IF([test "$cldbg_have_$1" = no], [CLDBG_MISSING([$1], [$2])])])

# Debian keeps libclang outside the compiler's paths, with no pkg-config file.
AC_DEFUN([CLDBG_LIBCLANG], [
AC_ARG_VAR([LIBCLANG_CFLAGS], [compiler flags for libclang])
AC_ARG_VAR([LIBCLANG_LIBS], [linker flags for libclang])
AC_MSG_CHECKING([for libclang])
AS_IF([test -z "$LIBCLANG_LIBS"], [
  for cldbg_dir in `ls -dvr /usr/lib/llvm-* 2>/dev/null` /usr/local /usr; do
    test -f "$cldbg_dir/include/clang-c/Index.h" || continue
    LIBCLANG_LIBS=-lclang
    if test "$cldbg_dir" != /usr; then
      LIBCLANG_CFLAGS="-isystem $cldbg_dir/include"
      LIBCLANG_LIBS="-L$cldbg_dir/lib -lclang"
    fi
    break
  done])
AC_MSG_RESULT([${LIBCLANG_LIBS:-no}])
AS_IF([test -z "$LIBCLANG_LIBS"], [CLDBG_MISSING([libclang], [libclang-dev])])])

AC_DEFUN([CLDBG_SANITIZERS], [
AC_SUBST([SANITIZER_FLAGS], ["-fsanitize=address,undefined -fno-sanitize-recover=all"])
AC_MSG_CHECKING([for AddressSanitizer and UBSan])
cldbg_flags=$CXXFLAGS
CXXFLAGS="$CXXFLAGS $SANITIZER_FLAGS"
AC_LINK_IFELSE([AC_LANG_PROGRAM()], [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   CLDBG_MISSING([the compiler's sanitizers], [libclang-rt-dev, for clang])])
CXXFLAGS=$cldbg_flags])

# CLDBG_FOR_TESTS(CHECKS) turns what CHECKS miss into a warning.
AC_DEFUN([CLDBG_FOR_TESTS], [
cldbg_missing_for_build=$cldbg_missing
cldbg_missing=
$1
AS_IF([test -n "$cldbg_missing"], [AC_MSG_WARN([make check will fail without:$cldbg_missing])])
cldbg_missing=$cldbg_missing_for_build])

AC_DEFUN([CLDBG_REPORT_MISSING], [
AS_IF([test -n "$cldbg_missing"], [AC_MSG_ERROR([cldbg cannot be built without:$cldbg_missing])])])
