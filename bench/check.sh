#!/usr/bin/env bash
# What the checks of "cldbg run --check" cost, beside a plain run and beside Oclgrind's checks.
# Usage: check.sh BUILD_FOLDER [DEVICE_OPTION]...
# BENCH_SIZE is the side of the matrices (512). Oclgrind gets a side of 64.
set -euo pipefail
cldbg=$(realpath "$1")/cldbg
shift
device=("$@")
kernels=$(realpath "$(dirname "$0")")
# shellcheck source=bench/timing.sh
. "$kernels/timing.sh"
cd "$bench_scratch"
export POCL_CACHE_DIR=$PWD/kernel-cache
size=${BENCH_SIZE:-512}
only_accesses=()
for kind in race uninitialised divergence endless-loop division-by-zero overflow conversion; do
  only_accesses+=(--allow "$kind")
done

# launch KERNEL SIDE OPTION...: sets the array "command".
launch() {
  local count=$(($2 * $2))
  command=("$cldbg" run "$kernels/$1.cl" --global "$2,$2" --local "16,16" --arg "n=$2"
    --arg "a=fill:$count:1" --arg "c=zeros:$count")
  if [[ $1 == product ]]; then
    command+=(--arg "b=fill:$count:1" --expect "c=fill:$count:$2")
  else
    command+=(--expect "c=fill:$count:1" --ulp 3)
  fi
  command+=("${@:3}")
}

# The least time of the kernel alone, in milliseconds. It takes the arguments of "launch".
kernel_time() {
  launch "$@"
  "${command[@]}" --json >result.json
  python3 -c 'import json; print(min(json.load(open("result.json"))["launches"][0]["milliseconds"]))'
}

for kernel in product stencil; do
  plain=$(kernel_time "$kernel" "$size" "${device[@]}" --repeat 3)
  grep -m1 '"name"' result.json
  accesses=$(kernel_time "$kernel" "$size" "${device[@]}" --repeat 3 --check "${only_accesses[@]}")
  all=$(kernel_time "$kernel" "$size" "${device[@]}" --repeat 3 --check)
  echo "$kernel of $size x $size: $plain ms plain, $accesses ms with accesses checked, $all ms with all checks"
  ratio "$kernel: accesses checked / plain" "$accesses" "$plain"
  ratio "$kernel: all checks / plain" "$all" "$plain"
  if command -v oclgrind >/dev/null; then
    simulated=$(OCLGRIND_DATA_RACES=1 OCLGRIND_UNINITIALIZED=1 kernel_time "$kernel" 64 --runtime oclgrind)
    all=$(kernel_time "$kernel" 64 "${device[@]}" --repeat 3 --check)
    ratio "$kernel of 64 x 64: Oclgrind's checks / all checks" "$simulated" "$all" '>=' 100
  fi
done

for side in 1024 3248; do
  launch stencil "$side" "${device[@]}" --check
  BENCH_RUNS=1 measure "stencil of $side x $side" "${command[@]}"
done
show stencil\ of\ {1024\ x\ 1024,3248\ x\ 3248}
ratio "checking 10 times the elements: memory" \
  "${kibibytes[stencil of 3248 x 3248]}" "${kibibytes[stencil of 1024 x 1024]}" '<=' 12
finish
