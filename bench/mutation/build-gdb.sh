#!/usr/bin/env bash
# Builds GDB as quickly as can be: clang, -O0, a precompiled header, the native target alone.
# Usage: build-gdb.sh FOLDER. GDB_SOURCE is a GDB source archive (Debian: gdb-source).
# FOLDER/gdb gets the source and FOLDER/build/gdb/gdb is the program.
set -euo pipefail
archive=${GDB_SOURCE:-/usr/src/gdb.tar.xz}
jobs=-j$(nproc)
if [[ ! -f $archive ]]; then
  echo "$archive is missing: install gdb-source, or set GDB_SOURCE" >&2
  exit 2
fi
mkdir -p "$1/build"
cd "$1"
if [[ ! -d gdb ]]; then
  mkdir -p unpacking
  tar -xf "$archive" -C unpacking --strip-components=1
  mv unpacking gdb
fi

cd build
if [[ ! -f Makefile ]]; then
  ../gdb/configure --quiet CC=clang CXX=clang++ CFLAGS='-O0 -w' CXXFLAGS='-O0 -w' \
    LDFLAGS=-fuse-ld=lld MAKEINFO=true --with-python=/usr/bin/python3 --with-system-readline \
    --with-system-zlib --with-separate-debug-dir=/usr/lib/debug --without-{guile,debuginfod,zstd} \
    --without-{babeltrace,intel-pt,xxhash,mpfr} --disable-{sim,gdbserver,nls,tui,werror,unit-tests} \
    --disable-{libctf,libbacktrace,source-highlight,dependency-tracking,build-warnings,plugins}
fi
make -s "$jobs" configure-gdb all-{gdbsupport,libiberty,libdecnumber,opcodes} MAKEINFO=true

cd gdb
if [[ ! -f common.pch ]]; then
  printf '#include "%s.h"\n' defs symtab gdbtypes value frame gdbcmd objfiles target inferior \
    gdbarch language breakpoint regcache gdbthread block ui-out observable >common.h
  # shellcheck disable=SC2016 # The variables are make's.
  make -s --eval 'common.pch: ; $(CXX) $(CXX_DIALECT) $(INTERNAL_CFLAGS) $(CXXFLAGS) '\
'-x c++-header -fpch-instantiate-templates common.h -o $@' common.pch
fi
# The few files that clash with the precompiled header are compiled by the second run.
make -s -k "$jobs" gdb CXXFLAGS='-O0 -w -include-pch common.pch' 2>clashes.log || true
make -s "$jobs" gdb
make -s -C data-directory
