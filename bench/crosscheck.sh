#!/bin/bash
# What an expression costs "cldbg crosscheck", against gdb printing it from a script, and whether
# a run ten times as long needs more memory.
# Usage: crosscheck.sh BUILD_FOLDER. BENCH_EXPRESSIONS is the length of the short run (10000).
set -eu
# shellcheck source=bench/timing.sh
source "$(dirname "$0")/timing.sh"
build=$(cd "$1" && pwd)
short=${BENCH_EXPRESSIONS:-10000}
long=$((10 * short))
cd "$bench_scratch"

"$build/cldbg" crosscheck --variables >variables.cl
"$build/cldbg" crosscheck --list --count "$short" >expressions
export POCL_CACHE_DIR=$bench_scratch/cache
"$build/cldbg-runner" --debug variables.cl >output 2>&1

cat >stop.gdb <<END
maint set internal-error quit no
maint set internal-error corefile no
maint set internal-error backtrace off
set auto-solib-add off
set breakpoint pending on
tcatch load testkernel
run
sharedlibrary testkernel
break variables.cl:$(grep -n 'cldbg: break' variables.cl | cut -d: -f1)
continue
END
sed 's/^/print -- /' expressions | cat stop.gdb - >print.gdb
sed 's/.*/print -- &\nwhatis &/' expressions | cat stop.gdb - >both.gdb

# From standard input, as an error would end a script that gdb sources.
for script in stop print both; do
  # shellcheck disable=SC2016
  measure "$script" sh -c 'exec gdb -nx -q -iex "set debug-file-directory" \
    --args "$1" --debug variables.cl <"$2"' sh "$build/cldbg-runner" "$script.gdb"
  grep -q 'hit Breakpoint 2' output || { echo "gdb did not stop in the kernel" >&2 && exit 2; }
done
print_time=$(calculate "(${seconds[print]} - ${seconds[stop]}) / $short")
both_time=$(calculate "(${seconds[both]} - ${seconds[stop]}) / $short")

# Sets own_kibibytes[COUNT], the peak of cldbg itself: a compiler's would hide any growth.
declare -A own_kibibytes own_time build_time
run_crosscheck() {
  local count=$1 peak total building
  "$build/cldbg" crosscheck -j1 --count "$count" >report 2>errors &
  while peak=$(grep -s VmHWM "/proc/$!/status"); do
    own_kibibytes[$count]=${peak//[^0-9]/}
    sleep 0.2
  done
  wait $! || (($? == 1)) || { cat errors >&2 && exit 2; }
  read -r total _ _ _ building _ < <(tail -n 1 errors)
  own_time[$count]=$(calculate "($total - $building) / $count")
  build_time[$count]=$(calculate "$building / $count")
}

microseconds() { printf '%-56s %8.0f us\n' "$1" "$(calculate "$2 * 1e6")"; }
microseconds "gdb, print" "$print_time"
microseconds "gdb, print and whatis" "$both_time"
for count in "$short" "$long"; do
  run_crosscheck "$count"
  microseconds "crosscheck of $count, kernel builds aside" "${own_time[$count]}"
  microseconds "crosscheck of $count, kernel builds" "${build_time[$count]}"
  printf '%-56s %8d MiB\n' "crosscheck of $count, own memory" $((own_kibibytes[$count] / 1024))
done
ratio "time per expression / gdb's print" "${own_time[$long]}" "$print_time" '<=' 5
ratio "time per expression / gdb's print and whatis" "${own_time[$long]}" "$both_time"
ratio "memory of $long / of $short" "${own_kibibytes[$long]}" "${own_kibibytes[$short]}" '<=' 1.25
finish
