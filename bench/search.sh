#!/usr/bin/env bash
# Searching 10,000 small launches takes at most five times as long as the program alone, and at most
# twelve times as long as searching 1,000. Usage: search.sh BUILD_FOLDER
set -euo pipefail
tools=$(realpath "$1")
# shellcheck source=bench/timing.sh
. "$(dirname "$0")/timing.sh"
cd "$bench_scratch"
export POCL_CACHE_DIR=$PWD/kernel-cache
BENCH_RUNS=${BENCH_RUNS:-3}

# Each step has two launches, and only the last launch makes a NaN.
cat >cells.cl <<'END'
__kernel void first(__global float* cells, int step) {
  cells[get_global_id(0)] += 0.5f * step;
}
__kernel void second(__global float* cells, int step) {
  cells[get_global_id(0)] *= sqrt(STEPS - 1.5f - step) / STEPS;
}
END

for launches in 2 1000 10000; do
  program=("$tools/steps-host" cells.cl $((launches / 2)) "-DSTEPS=$((launches / 2))")
  "$tools/cldbg" record --first nan -o nan.rec -- "${program[@]}" >/dev/null 2>&1 # It fills the caches.
  measure "$launches launches alone" "${program[@]}"
  measure "$launches launches searched" "$tools/cldbg" record --first nan -o nan.rec -- "${program[@]}"
  grep -q "launch $launches (second)" "$bench_scratch/output"
  show "$launches launches alone" "$launches launches searched"
done

# The run of two launches has all the builds, and the recording.
without_builds() { calculate "${seconds[$1 launches $2]} - ${seconds[2 launches $2]}"; }
ratio "10,000 launches, searched and alone, without builds" "$(without_builds 10000 searched)" \
  "$(without_builds 10000 alone)" '<=' 5
ratio "10,000 launches and 1,000, searched" "${seconds[10000 launches searched]}" \
  "${seconds[1000 launches searched]}" '<=' 12
ratio "the same: memory" "${kibibytes[10000 launches searched]}" "${kibibytes[1000 launches searched]}" '<=' 1.25
finish
