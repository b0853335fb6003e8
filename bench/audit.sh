#!/bin/bash
# What "cldbg audit" costs with a warm kernel cache, against gdb reading the same stops and questions
# from a file.
# Usage: audit.sh BUILD_FOLDER [KERNEL...]. By default it audits four of the ordinary kernels.
set -eu
# shellcheck source=bench/timing.sh
source "$(dirname "$0")/timing.sh"
bench=$(cd "$(dirname "$0")" && pwd)
cldbg=$(cd "$1" && pwd)/cldbg
shift
(($# > 0)) || set -- "$bench"/../kernels/ordinary/{bitonic-sort,fft,kmeans,matmul-tiled}.cl
audit=("$cldbg" audit -j1 -o "$bench_scratch/results" "$@")

# This run fills the cache, and leaves a script for each start of the debugger.
mkdir "$bench_scratch/scripts"
FLOOR_SCRIPTS=$bench_scratch/scripts RUNTEST=$bench/audit-floor.sh "${audit[@]}" >"$bench_scratch/output" ||
  { cat "$bench_scratch/output" >&2 && exit 2; }

# shellcheck disable=SC2016
measure gdb sh -c 'for script; do sh "$script" || exit; done' sh "$bench_scratch"/scripts/*.sh
measure audit "${audit[@]}"
show gdb audit
ratio "audit / gdb" "${seconds[audit]}" "${seconds[gdb]}" '<=' 2
finish
