#!/usr/bin/env bash
# A program that makes 100 builds against one that makes 10, under "cldbg debug".
# Usage: builds.sh BUILD_FOLDER [same|distinct]...
set -euo pipefail
tools=$(realpath "$1")
shift
(($#)) || set -- same distinct
# shellcheck source=bench/timing.sh
. "$(dirname "$0")/timing.sh"
cd "$bench_scratch"
export POCL_CACHE_DIR=$PWD/kernel-cache XDG_CACHE_HOME=$PWD/cache

# The work-item never runs, so that the breakpoint stays wanted in every build. The status is 1
# for that.
debug=(sh -c '"$@"; test $? = 1' sh
  "$tools/cldbg" debug --break fill --work-item 99 --batch -- "$tools/builds-host")
for sources; do
  # The first run fills the caches for both counts, and the least of the runs counts.
  BENCH_RUNS=2 measure "100 builds, $sources sources" "${debug[@]}" 100 "$sources"
  grep -q "work-item 99 did not run" output
  grep -q "exited normally" output
  BENCH_RUNS=2 measure "10 builds, $sources sources" "${debug[@]}" 10 "$sources"
  show "10 builds, $sources sources" "100 builds, $sources sources"
  ratio "100 builds against 10, $sources sources" \
    "${seconds[100 builds, $sources sources]}" "${seconds[10 builds, $sources sources]}" '<=' 12
done
finish
