#!/usr/bin/env bash
# GDB's five OpenCL scripts: GDB's own serial harness, "cldbg test", and gdb alone.
# Usage: gdb-scripts.sh BUILD_FOLDER. GDB_SOURCE is a GDB source archive (Debian: gdb-source).
set -euo pipefail
bench=$(realpath "$(dirname "$0")")
tools=$(realpath "$1")
archive=${GDB_SOURCE:-/usr/src/gdb.tar.xz}
: "${BENCH_RUNS:=3}"
# shellcheck source=bench/timing.sh
. "$bench/timing.sh"

if [[ ! -f $archive ]]; then
  echo "$archive is missing: install gdb-source, or set GDB_SOURCE" >&2
  exit 2
fi
cd "$bench_scratch"
mkdir source
tar -xf "$archive" -C source --strip-components=1 --wildcards --no-wildcards-match-slash \
  '*/gdb/testsuite/lib' '*/gdb/testsuite/config' '*/gdb/testsuite/gdb.opencl'
suite=$PWD/source/gdb/testsuite
export POCL_MAX_PTHREAD_COUNT=1 POCL_CPU_MAX_CU_COUNT=1 POCL_CACHE_DIR=$PWD/warm
unset PYTHONUNBUFFERED # It would slow the baseline's gdb, and not cldbg's.

# The scripts have checks that fail, so 1 is the status of a sound run.
sound=(sh -c '"$@"; [ $? -le 1 ]' sh)

prepare_baseline() {
  mkdir -p baseline/gdb.opencl
  for script in "$suite"/gdb.opencl/*.exp; do
    name=$(basename "$script" .exp)
    # Older scripts look for their program where it is no longer built.
    ln -s "../outputs/gdb.opencl/$name/$name" "baseline/gdb.opencl/$name"
  done
  cp "$bench/gdb_host_shim.c" shim.c
  cat >baseline/site.exp <<EOF
set srcdir $suite
set build_triplet $(uname -m)-pc-linux-gnu
set GDB $(command -v gdb)
set timeout 120
set INTERNAL_GDBFLAGS {-nw -nx -iex "set height 0" -iex "set width 0"}
set CFLAGS_FOR_TARGET -DCL_TARGET_OPENCL_VERSION=120
set LDFLAGS_FOR_TARGET "$PWD/shim.c\
  -Wl,--wrap=clCreateProgramWithSource,--wrap=clBuildProgram,--wrap=clEnqueueNDRangeKernel"
EOF
}

# Turns each gdb session in a log of cldbg's into a shell command that reads a file of commands.
write_replay() {
  awk -v stem="$PWD/replay/$2" '
    sub(/^spawn sh -c /, "") {
      file = stem "-" ++sessions
      print "(" $0 " -iex \"set breakpoint pending on\") <" file
      waiting = 0
    }
    sub(/^\(cldbg-gdb\) /, "") { waiting = 1 }
    waiting && !/^([A-Z]+: |cldbg: |    [a-z]+: |$)/ { print >file; waiting = 0 }
  ' "$1" | tr -d '\r'
}

prepare_replay() {
  mkdir replay
  for script in "$suite"/gdb.opencl/*.exp; do
    name=$(basename "$script")
    "${sound[@]}" "$bench/../testsuite/run-dejagnu" "$tools" "replay/$name.job" JOB="$script" >/dev/null
    write_replay "replay/$name.job/cldbg.log" "$name"
  done >replay/all
}

values_in() { cat "$@" | grep -ac '\$[0-9][0-9]* = [^\\]*$'; }

prepare_baseline
measure "GDB's harness, serial, cold" "${sound[@]}" env -C baseline POCL_CACHE_DIR="$PWD/cold" \
  sh -c 'rm -rf ../cold cache outputs; exec runtest --tool gdb'
test=("${sound[@]}" "$tools/cldbg" test "$suite/gdb.opencl" -o results)
measure "cldbg test -j1 --cold" "${test[@]}" -j1 --cold
prepare_replay # This also warms the kernel cache.
measure "cldbg test -j1, warm" "${test[@]}" -j1
measure "cldbg test -j2, warm" "${test[@]}" -j2
measure "gdb reading the same commands from files, warm" sh -c 'sh replay/all >replay/output 2>&1'

# A time counts only if the same work was done.
verdicts=$(grep -c -E '^(PASS|FAIL):' baseline/gdb.sum)
"${sound[@]}" "$tools/cldbg" compare baseline/gdb.sum results >comparison
unchanged=$(tail -n 1 comparison | awk '{ print $(NF - 1) }')
cat comparison
if ! grep -q '^PASS: .*marker' baseline/gdb.sum; then
  echo "the baseline never stopped in a kernel" >&2
  exit 2
fi

baseline=${seconds["GDB's harness, serial, cold"]}
show "GDB's harness, serial, cold" "cldbg test -j1 --cold" "cldbg test -j1, warm" \
  "cldbg test -j2, warm" "gdb reading the same commands from files, warm"
ratio "verdicts equal to the baseline's ($verdicts)" "$unchanged" "$verdicts" '>=' 0.99
ratio "values printed in the replay / in the run" "$(values_in replay/output)" \
  "$(grep -av '^    [a-z]*: ' results/cldbg.log | values_in)" '>=' 0.99
ratio "baseline / cldbg test -j1 --cold" "$baseline" "${seconds["cldbg test -j1 --cold"]}" '>=' 2
ratio "baseline / cldbg test -j2, warm" "$baseline" "${seconds["cldbg test -j2, warm"]}" '>=' 5
ratio "cldbg test -j1, warm / gdb reading files" "${seconds["cldbg test -j1, warm"]}" \
  "${seconds["gdb reading the same commands from files, warm"]}" '<=' 1.75
finish
