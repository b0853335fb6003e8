#!/bin/bash
# What "cldbg crosscheck" costs, against gdb reading the same questions from a file, and whether a
# run ten times as long needs more memory.
# Usage: crosscheck.sh BUILD_FOLDER. BENCH_EXPRESSIONS is the length of the short run (10000).
set -eu
# shellcheck source=bench/timing.sh
source "$(dirname "$0")/timing.sh"
bench=$(cd "$(dirname "$0")" && pwd)
build=$(cd "$1" && pwd)
short=${BENCH_EXPRESSIONS:-10000}
long=$((10 * short))
cd "$bench_scratch"

# Sets own_kibibytes[COUNT], the peak of cldbg itself: a compiler's would hide any growth.
declare -A own_kibibytes own_time floor_time
run_crosscheck() {
  local count=$1 peak total building questions added
  FLOOR_TIMES=$PWD/floor-$count RUNTEST=$bench/crosscheck-floor.sh \
    "$build/cldbg" crosscheck -j1 --count "$count" >report 2>errors &
  while peak=$(grep -s VmHWM "/proc/$!/status"); do
    own_kibibytes[$count]=${peak//[^0-9]/}
    sleep 0.2
  done
  wait $! || (($? == 1)) || { cat errors >&2 && exit 2; }
  read -r total _ _ _ building _ < <(tail -n 1 errors)
  read -r questions "floor_time[$count]" added < <(
    awk '{ for (at = 1; at <= 3; ++at) sum[at] += $at } END { print sum[1], sum[2], sum[3] }' "floor-$count")
  own_time[$count]=$(calculate "$total - $building - $added")

  printf '%-56s %8.2f s\n' \
    "gdb, the $questions questions about $count expressions" "${floor_time[$count]}" \
    "crosscheck of $count, kernel builds aside" "${own_time[$count]}" \
    "crosscheck of $count, kernel builds" "$building"
  printf '%-56s %8d MiB\n' "crosscheck of $count, own memory" $((own_kibibytes[$count] / 1024))
}

run_crosscheck "$short"
ratio "crosscheck of $short / gdb" "${own_time[$short]}" "${floor_time[$short]}"
run_crosscheck "$long"
ratio "crosscheck of $long / gdb" "${own_time[$long]}" "${floor_time[$long]}" '<=' 2
ratio "memory of $long / of $short" "${own_kibibytes[$long]}" "${own_kibibytes[$short]}" '<=' 1.25
finish
