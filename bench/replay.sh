#!/usr/bin/env bash
# Ten times the events open, and reverse-continue crosses them, in twelve times the time and memory.
# Usage: replay.sh BUILD_FOLDER
set -euo pipefail
tools=$(realpath "$1")
kernel=$(realpath "$(dirname "$0")/relax.cl")
# shellcheck source=bench/timing.sh
. "$(dirname "$0")/timing.sh"
cd "$bench_scratch"
export POCL_CACHE_DIR=$PWD/kernel-cache

# measure_replay NAME EXPECTED WORDS...: the replay must print EXPECTED.
measure_replay() {
  measure "$1" "$tools/cldbg" replay --batch --gdb "gdb -nx" "${@:3}"
  grep -q -F "$2" "$bench_scratch/output" || { cat "$bench_scratch/output" >&2 && exit 2; }
}

# compare SHAPE WORK_ITEMS ROUNDS: so many rounds make 100,000 events.
# Nothing writes out[64], so the search for its writer passes all events of all work-items.
compare() {
  local rounds task
  for rounds in "$3" "${3}0"; do
    "$tools/cldbg" record "$kernel" --global "$2" --local "$2" --arg out=zeros:65 \
      --arg "rounds=$rounds" -o recording | grep -o 'Recorded [0-9]* events'
    measure_replay "$1: open $rounds" "[Work-item 0 " recording
    measure_replay "$1: cross $rounds" "is at its start" recording \
      --break 12 -ex 'watch out[64]' -ex reverse-continue
    show "$1: "{open,cross}" $rounds"
  done
  for task in "$1: open" "$1: cross"; do
    ratio "$task 10 times the events: time" "${seconds[$task ${3}0]}" "${seconds[$task $3]}" '<=' 12
    ratio "$task 10 times the events: memory" \
      "${kibibytes[$task ${3}0]}" "${kibibytes[$task $3]}" '<=' 12
  done
}

compare "a group" 64 195
compare "one work-item" 1 12500
finish
