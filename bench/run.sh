#!/usr/bin/env bash
# "cldbg run" on the vector_add example, against a minimal host program. Run it in the build folder.
set -eu
here=$(dirname "$0")
# shellcheck source=bench/timing.sh
. "$here/timing.sh"
kernel=$here/../kernels/examples/vector_add.cl
export POCL_CACHE_DIR=$bench_scratch/cache

measure_size() {
  measure "cldbg run, $1" ./cldbg run "$kernel" --global "$1" --arg "a=range:$1" \
    --arg "b=range:$1:7:2" --arg "sum=zeros:$1" --expect "sum=range:$1:7:3"
}

# In turns, so that both meet the same noise. The first turn fills the kernel cache.
for ((turn = 0; turn <= 2 * ${BENCH_RUNS:-5}; ++turn)); do
  BENCH_RUNS=1 measure "minimal host, 32Mi" ./vector-add-host "$kernel" $((32 << 20))
  BENCH_RUNS=1 measure "cldbg run, 32Mi" ./cldbg run "$kernel"
done
measure_size 8Mi
measure_size 80Mi

show "minimal host, 32Mi" "cldbg run, 32Mi" "cldbg run, 8Mi" "cldbg run, 80Mi"
ratio "time, against the minimal host" "${seconds[cldbg run, 32Mi]}" "${seconds[minimal host, 32Mi]}" '<=' 1.15
ratio "memory, against the minimal host" "${kibibytes[cldbg run, 32Mi]}" "${kibibytes[minimal host, 32Mi]}" '<=' 1.1
ratio "time for ten times the size" "${seconds[cldbg run, 80Mi]}" "${seconds[cldbg run, 8Mi]}" '<=' 11
ratio "memory for ten times the size" "${kibibytes[cldbg run, 80Mi]}" "${kibibytes[cldbg run, 8Mi]}" '<=' 11
finish
