#!/usr/bin/env bash
# Recording or checking a kernel of 2,000 lines takes at most 12 times as long as one of 200.
# Usage: long-kernel.sh BUILD_FOLDER [DEVICE_OPTION]...
set -euo pipefail
cldbg=$(realpath "$1")/cldbg
shift
# shellcheck source=bench/timing.sh
. "$(dirname "$0")/timing.sh"
cd "$bench_scratch"
export POCL_KERNEL_CACHE=0 # Building is what is measured.
BENCH_RUNS=${BENCH_RUNS:-1}

# Every fourth line is a branch.
write_kernel() {
  echo '// cldbg: launch --global 64 --local 16 --arg out=zeros:64'
  echo '__kernel void mix(__global uint* out) {'
  echo '  uint id = get_global_id(0), low = id, high = 1, sum = 2;'
  for ((line = 0; line < $1; line += 4)); do
    echo "  low = low * 5 + high + $line;"
    echo '  high ^= low >> 7;'
    echo '  if (high & 2) sum += low;'
    echo '  sum = rotate(sum, 3u) + high;'
  done
  echo '  out[id] = low + high + sum;'
  echo '}'
}

for lines in 200 2000; do
  write_kernel "$lines" >mix.cl
  measure "run, $lines lines" "$cldbg" run mix.cl "$@"
  measure "record, $lines lines" "$cldbg" record mix.cl -o mix.rec "$@"
  measure "check, $lines lines" "$cldbg" run mix.cl --check "$@"
  show {run,record,check}", $lines lines"
done
ratio "run, 2000 / 200" "${seconds[run, 2000 lines]}" "${seconds[run, 200 lines]}"
for command in record check; do
  ratio "$command, 2000 / 200" "${seconds[$command, 2000 lines]}" "${seconds[$command, 200 lines]}" '<=' 12
done
finish
