#!/usr/bin/env bash
# One "next" in "cldbg debug", with gdb, the kernel and the shadow all on one core.
# Usage: next.sh BUILD_FOLDER
set -euo pipefail
tools=$(realpath "$1")
# shellcheck source=bench/timing.sh
. "$(dirname "$0")/timing.sh"
cd "$bench_scratch"
export POCL_CACHE_DIR=$PWD/kernel-cache

cat >turns.cl <<'END'
// cldbg: launch --global 64 --local 16 --arg out=zeros:64
__kernel void turns(__global int* out) {
  int sum = 0;
  for (int turn = 0; turn < 1000; ++turn) {
    sum += 1;
    out[get_global_id(0)] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
END

core=$(taskset -cp $$ | grep -oP ': \K\d+')
debug=(taskset -c "$core" "$tools/cldbg" debug turns.cl --break 5 --work-item 21 --batch -ex delete)
steps=400
# A turn takes four steps. Each is a command of its own, with all that a stop prints.
for ((step = 0; step < steps; ++step)); do echo next; done >steps.gdb

"${debug[@]}" >/dev/null
measure "to the stop" "${debug[@]}"
measure "and $steps steps" "${debug[@]}" -ex "source steps.gdb" \
  -ex "print \$wrong = sum != $((steps / 4))" -ex "quit \$wrong"
show "to the stop" "and $steps steps"
ratio "one next / 50 ms" "(${seconds[and $steps steps]} - ${seconds[to the stop]}) / $steps" 0.05 '<=' 1
finish
