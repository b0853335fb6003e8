#!/usr/bin/env bash
# Recording one group of a million work-items takes at most three times as long as only running them.
# Usage: record-launch.sh BUILD_FOLDER
set -euo pipefail
tools=$(realpath "$1")
# shellcheck source=bench/timing.sh
. "$(dirname "$0")/timing.sh"
cd "$bench_scratch"
export POCL_CACHE_DIR=$PWD/kernel-cache
BENCH_RUNS=${BENCH_RUNS:-3}

# Only work-item 700,000 makes a NaN.
cat >decay.cl <<'END'
// cldbg: launch --global 1Mi --local 64 --arg in=range:1Mi --arg out=zeros:1Mi
__kernel void decay(__global const float* in, __global float* out, int rounds) {
  int id = get_global_id(0);
  float value = in[id];
  for (int round = 0; round < rounds; ++round)
    value = value * 0.5f + round;
  float weight = id != 700000;
  out[id] = value * weight / weight;
}
END

# The first run of each command fills the kernel cache.
measure_warm() {
  "${@:2}" >/dev/null
  measure "$@"
  show "$1"
}

# With one round the commands' starts take most of the time, and with 200 the kernel does.
for rounds in 1 200; do
  launch=(decay.cl --arg "rounds=$rounds")
  measure_warm "rounds=$rounds: run" "$tools/cldbg" run "${launch[@]}"
  for choice in --work-item=700000 --first=nan --if=weight==0 '--wrote=out[700000]'; do
    measure_warm "rounds=$rounds: $choice" "$tools/cldbg" record "${launch[@]}" "$choice" -o decay.rec
    grep -q 'that has work-item 700000' "$bench_scratch/output"
    target=()
    [[ $choice != --work-item=* ]] || target=('<=' 3)
    ratio "  compared with the run" "${seconds[rounds=$rounds: $choice]}" \
      "${seconds[rounds=$rounds: run]}" "${target[@]}"
  done
done
finish
