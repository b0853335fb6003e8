#!/usr/bin/env bash
# Reaching work-item 100,000 of 1,048,576: "cldbg debug" against a conditional breakpoint.
# Usage: work-item.sh BUILD_FOLDER
set -euo pipefail
tools=$(realpath "$1")
# shellcheck source=bench/timing.sh
. "$(dirname "$0")/timing.sh"
cd "$bench_scratch"
export POCL_CACHE_DIR=$PWD/kernel-cache

cat >blur.cl <<'END'
// cldbg: launch --global 1Mi --arg in=range:1Mi --arg out=zeros:1Mi
__kernel void blur(__global const float* in, __global float* out) {
  volatile int x = get_global_id(0);
  float left = in[max(x - 1, 0)];
  float right = in[min(x + 1, 1048575)];
  out[x] = (left + in[x] + right) / 3;
}
END

# Either command fails unless it has stopped in that work-item.
check='quit x != 100000'
marked=("$tools/cldbg" debug blur.cl --break 6 --work-item 100000 --batch
  -ex "print \$wrong = x != 100000" -ex "quit \$wrong")
# Groups of one work-item, as a condition cannot read a variable in larger ones on PoCL.
conditional=(gdb -q -batch -ex 'set breakpoint pending on' -ex 'break blur.cl:6 if x == 100000'
  -ex run -ex "$check" --args "$tools/cldbg-runner" --debug blur.cl)

BENCH_RUNS=1 measure "cldbg debug, cold kernel cache" "${marked[@]}"
measure "cldbg debug" "${marked[@]}"
"$tools/cldbg-runner" --debug blur.cl >/dev/null
BENCH_RUNS=1 measure "conditional breakpoint" "${conditional[@]}"
show "cldbg debug, cold kernel cache" "cldbg debug" "conditional breakpoint"
ratio "work-item 100,000 is reached sooner by" \
  "${seconds[conditional breakpoint]}" "${seconds[cldbg debug]}" '>=' 20
finish
