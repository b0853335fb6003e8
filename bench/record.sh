#!/usr/bin/env bash
# Recording ten times the events takes at most twelve times the time and memory.
# Usage: record.sh BUILD_FOLDER
set -euo pipefail
tools=$(realpath "$1")
kernel=$(realpath "$(dirname "$0")/relax.cl")
# shellcheck source=bench/timing.sh
. "$(dirname "$0")/timing.sh"
cd "$bench_scratch"
export POCL_CACHE_DIR=$PWD/kernel-cache

cp "$kernel" relax.cl

"$tools/cldbg" record relax.cl -o warm.rec >/dev/null
measure "no rounds" "$tools/cldbg" record relax.cl --arg rounds=0 -o none.rec
for rounds in 400 4000; do
  measure "record $rounds" "$tools/cldbg" record relax.cl --arg "rounds=$rounds" -o "$rounds.rec"
  grep -o 'Recorded [0-9]* events' "$bench_scratch/output"
  measure "open $rounds" "$tools/cldbg" record "$rounds.rec" --print
done
show "no rounds" {record,open}\ {400,4000}

# The runtime's start would hide how the rest grows.
beyond_start() { calculate "${seconds[$1]} - ${seconds[no rounds]}"; }
ratio "recording 10 times the events: time" "${seconds[record 4000]}" "${seconds[record 400]}" '<=' 12
ratio "the same, beyond a launch of no rounds" \
  "$(beyond_start "record 4000")" "$(beyond_start "record 400")"
ratio "recording 10 times the events: memory" \
  "${kibibytes[record 4000]}" "${kibibytes[record 400]}" '<=' 12
ratio "opening and printing them: time" "${seconds[open 4000]}" "${seconds[open 400]}" '<=' 12
ratio "opening and printing them: memory" "${kibibytes[open 4000]}" "${kibibytes[open 400]}" '<=' 12
finish
