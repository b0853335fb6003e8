#!/usr/bin/env bash
# Holds what "cldbg replay" shows to the recording. docs/validation.md says what that covers.
# Usage: check.sh BUILD_FOLDER KERNEL|FILE.rec...
# RUNTIMES and GDBS are lists of names. WORK_ITEMS is first, last or all, of the recorded group;
# without it, it is first on the first runtime and last on the others.
set -euo pipefail
tools=$(realpath "$1")
here=$(realpath "$(dirname "$0")")
read -r -a runtimes <<<"${RUNTIMES:-pocl oclgrind}"
read -r -a gdbs <<<"${GDBS:-gdb gdb-18.1}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
ln -s "$tools/recorded-values" "$scratch"
export CHECK_STOPS=$here/check_stops.py

# Prints EQUAL and the counts, or else what went wrong.
replay() {
  local output
  output=$(cd "$scratch" && "$tools/cldbg" replay recording --gdb "$1 -nx" --batch \
    -ex 'python import os, runpy; runpy.run_path(os.environ["CHECK_STOPS"])' 2>&1) || true
  grep -E '^(EQUAL|DIFFERENT)' <<<"$output" || tail -n 8 <<<"$output"
}

passed=0 failed=0 stops=0 values=0
for kernel in "${@:2}"; do
  for runtime in "${runtimes[@]}"; do
    title="${kernel##*/} on $runtime"
    if [[ $kernel == *.rec ]]; then
      [[ $runtime == "${runtimes[0]}" ]] || continue
      title=${kernel##*/}
      cp -f "$kernel" "$scratch/recording"
    elif ! "$tools/cldbg" record "$kernel" --runtime "$runtime" \
      -o "$scratch/recording" >"$scratch/log" 2>&1; then
      echo "$title: not recorded: $(tail -n 3 "$scratch/log")"
      ((++failed))
      continue
    fi
    which=last
    [[ $runtime != "${runtimes[0]}" ]] || which=first
    for gdb in "${gdbs[@]}"; do
      verdict=$(WORK_ITEMS=${WORK_ITEMS:-$which} replay "$gdb")
      echo "$title, $gdb: ${verdict:0:1000}"
      if [[ $verdict =~ ^EQUAL:\ ([0-9]+)\ stops,\ ([0-9]+) ]]; then
        ((++passed, stops += BASH_REMATCH[1], values += BASH_REMATCH[2]))
      else
        ((++failed))
      fi
    done
  done
done
echo "$passed replays passed, with $stops stops and $values values; $failed failed"
((passed > 0 && failed == 0))
