#!/usr/bin/env bash
# A condition that is false a million times, against choosing work-item 1,000,000 by its id.
# Usage: condition.sh BUILD_FOLDER
set -euo pipefail
tools=$(realpath "$1")
# shellcheck source=bench/timing.sh
. "$(dirname "$0")/timing.sh"
cd "$bench_scratch"
export POCL_CACHE_DIR=$PWD/kernel-cache

cat >ratio.cl <<'END'
// cldbg: launch --global 1Mi --arg out=zeros:1Mi --arg turns=1
__kernel void ratio(__global float* out, int turns) {
  for (int turn = 0; turn < turns; ++turn) {
    int count = get_global_id(0) + turn;
    float share = (count - 1000000) / (float)(count - 1000000);
    out[get_global_id(0)] = share;
  }
}
END

# Each command fails unless it has stopped at the NaN.
debug=("$tools/cldbg" debug ratio.cl --batch -ex "print \$wrong = count != 1000000" -ex "quit \$wrong")
by_id=(--break 6 --work-item 1000000)
by_condition=(--break '6 if isnan(share)')

BENCH_RUNS=1 measure "--work-item, cold kernel cache" "${debug[@]}" "${by_id[@]}"
BENCH_RUNS=1 measure "condition, cold kernel cache" "${debug[@]}" "${by_condition[@]}"
measure "--work-item" "${debug[@]}" "${by_id[@]}"
measure "condition" "${debug[@]}" "${by_condition[@]}"
measure "condition in a loop" "${debug[@]}" "${by_condition[@]}" --global 1 --arg turns=1000001
show "--work-item, cold kernel cache" "condition, cold kernel cache" "--work-item" "condition" \
  "condition in a loop"
ratio "condition / --work-item, cold kernel cache" \
  "${seconds[condition, cold kernel cache]}" "${seconds[--work-item, cold kernel cache]}"
ratio "condition / --work-item" "${seconds[condition]}" "${seconds[--work-item]}" '<=' 2
ratio "condition in a loop / --work-item" \
  "${seconds[condition in a loop]}" "${seconds[--work-item]}" '<=' 2
finish
