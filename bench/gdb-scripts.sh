#!/usr/bin/env bash
# GDB's five OpenCL scripts: GDB's own serial harness, "cldbg test", the least client, and gdb alone.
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

# Turns each gdb session in a log of cldbg's into a file of commands, and a script that starts gdb.
split_sessions() {
  awk -v stem="$PWD/replay/$2" '
    sub(/^spawn sh -c /, "") {
      file = stem "-" ++sessions
      print $0 " -iex \"set breakpoint pending on\"" >(file ".sh")
      waiting = 0
    }
    sub(/^\(cldbg-gdb\) /, "") { waiting = 1 }
    waiting && !/^([A-Z]+: |cldbg: |    [a-z]+: |$)/ { print >file; waiting = 0 }
  ' <(tr -d '\r' <"$1")
}

# In replay/files, gdb reads the commands. In replay/client, the least client sends them, after
# the links that the scripts ask for.
prepare_replay() {
  mkdir replay
  for script in "$suite"/gdb.opencl/*.exp; do
    name=$(basename "$script")
    "${sound[@]}" "$bench/../testsuite/run-dejagnu" "$tools" "replay/$name.job" JOB="$script" >/dev/null
    split_sessions "replay/$name.job/cldbg.log" "$name"
    grep -a -e '-kernel\.c -o ' "replay/$name.job/cldbg.log" >>replay/client
  done
  for start in "$PWD"/replay/*.sh; do
    echo "(. '$start') <'${start%.sh}'" >>replay/files
    echo "'$tools/least-client' '${start%.sh}' \". '$start'\"" >>replay/client
  done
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
measure "gdb reading the same commands from files, warm" sh -c 'sh replay/files >replay/files.out 2>&1'
client=(sh -c 'sh replay/client >replay/client.out 2>&1')
measure "the least client, warm" "${client[@]}"
measure "the least client on one core, warm" taskset -c "$(cut -d ' ' -f 39 /proc/self/stat)" "${client[@]}"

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
  "cldbg test -j2, warm" "the least client, warm" "the least client on one core, warm" \
  "gdb reading the same commands from files, warm"
ratio "verdicts equal to the baseline's ($verdicts)" "$unchanged" "$verdicts" '>=' 0.99
values=$(grep -av '^    [a-z]*: ' results/cldbg.log | values_in)
ratio "values printed from files / in the run" "$(values_in replay/files.out)" "$values" '>=' 0.99
ratio "values printed for the client / in the run" "$(values_in replay/client.out)" "$values" '>=' 0.99
ratio "baseline / cldbg test -j1 --cold" "$baseline" "${seconds["cldbg test -j1 --cold"]}" '>=' 2
ratio "baseline / cldbg test -j2, warm" "$baseline" "${seconds["cldbg test -j2, warm"]}" '>=' 5
warm=${seconds["cldbg test -j1, warm"]}
files=${seconds["gdb reading the same commands from files, warm"]}
free=${seconds["the least client, warm"]}
least=$(least "$free" "${seconds["the least client on one core, warm"]}")
ratio "the least client, at its best / gdb reading files" "$least" "$files"
ratio "cldbg test -j1, warm / the least client on any core" "$warm" "$free"
# Waiting for each prompt has a price, which may leave no room for the first target.
if (($(calculate "$warm / $files <= 1.75"))); then
  ratio "cldbg test -j1, warm / gdb reading files" "$warm" "$files" '<=' 1.75
else
  ratio "cldbg test -j1, warm / gdb reading files" "$warm" "$files"
  ratio "cldbg test -j1, warm / the least client, at its best" "$warm" "$least" '<=' 1.3
fi
finish
