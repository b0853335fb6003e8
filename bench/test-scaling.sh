#!/usr/bin/env bash
# What "cldbg test" adds to one small test, and how it and "cldbg compare" grow with their input.
# Usage: test-scaling.sh BUILD_FOLDER
set -euo pipefail
tools=$(realpath "$1")
# shellcheck source=bench/timing.sh
. "$(dirname "$0")/timing.sh"
cd "$bench_scratch"
export POCL_CACHE_DIR=$PWD/kernel-cache

kernel_with_checks() {
  awk -v checks="$1" 'BEGIN {
    print "__kernel void testkernel(__global int *data)\n{\n  volatile int one = 1;"
    print "  data[get_global_id(0)] = one; // cldbg: break"
    for (at = 0; at < checks; ++at) printf "  // cldbg: print one + %d => %d\n", at, at + 1
    print "}"
  }' >"checks-$1.cl"
  "$tools/cldbg-runner" --debug "$PWD/checks-$1.cl" >/dev/null 2>&1 # Warms the kernel cache.
}

# A run of 100 scripts. With a STRIDE above 1, the checks come in another order and some fail.
run_with_results() {
  awk -v results="$1" -v stride="$2" 'BEGIN {
    for (at = 0; at < results; ++at) {
      check = at * stride % results
      printf "%s: gdb.base/%d.exp: print value_%d\n", (stride > 1 && check % 997 == 0 ? "FAIL" : "PASS"),
        check % 100, check
    }
    print "\n\t\t=== gdb Summary ===\n"
  }' >"$1-$2.sum"
  "$tools/cldbg" report "$1-$2.sum" -o "$1-$2" >/dev/null || (($2 > 1))
}

for checks in 3 10000 100000; do
  kernel_with_checks $checks
done
bare="gdb with its defaults, to the breakpoint"
measure "$bare" gdb -nx -batch -ex 'set breakpoint pending on' -ex 'break checks-3.cl:4' -ex run \
  -ex 'print one' --args "$tools/cldbg-runner" --debug "$PWD/checks-3.cl"
measure "cldbg test, 3 checks" "$tools/cldbg" test checks-3.cl -o small
for checks in 10000 100000; do
  BENCH_RUNS=${BENCH_RUNS:-2} measure "cldbg test, $checks checks" \
    "$tools/cldbg" test checks-$checks.cl -o large-$checks
done
show "$bare" "cldbg test, "{3,10000,100000}" checks"
ratio "one small test / gdb with its defaults" "${seconds["cldbg test, 3 checks"]}" "${seconds[$bare]}" '<=' 0.5
ratio "100,000 checks / 10,000" "${seconds["cldbg test, 100000 checks"]}" \
  "${seconds["cldbg test, 10000 checks"]}" '<=' 12

for results in 100000 1000000; do
  run_with_results $results 1
  run_with_results $results 7919
  measure "compare .sum files, $results results" "$tools/cldbg" compare $results-{7919,1}.sum
  measure "compare folders, $results results" "$tools/cldbg" compare $results-{7919,1}
done
for form in ".sum files" folders; do
  show "compare $form, "{100000,1000000}" results"
  ratio "compare $form, 1,000,000 results / 100,000" "${seconds["compare $form, 1000000 results"]}" \
    "${seconds["compare $form, 100000 results"]}" '<=' 12
done
finish
