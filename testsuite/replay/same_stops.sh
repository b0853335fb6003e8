#!/usr/bin/env bash
# Breaks on every line of each kernel, and holds a live session's stops and values to a recording.
# Usage: same_stops.sh BUILD_FOLDER KERNEL...
# RUNTIME, GDB and WORK_ITEM name the three. docs/validation.md says what is compared.
set -euo pipefail
tools=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
ln -s "$tools/recorded-values" "$scratch"
export SAME_STOPS
SAME_STOPS=$(realpath "$(dirname "$0")")/same_stops.py
choice=(--runtime "${RUNTIME:-pocl}" --work-item "${WORK_ITEM:-1}")
session=(--gdb "${GDB:-gdb} -nx" --batch
  -ex 'python import os, runpy; runpy.run_path(os.environ["SAME_STOPS"])')

# Prints EQUAL and the counts, or else what went wrong.
compare() {
  cd "$scratch"
  rm -f stops.json
  # --debug builds as the live session does, so both round alike.
  if "$tools/cldbg" record "$1" "${choice[@]}" --debug -o recording >log 2>&1 &&
    "$tools/cldbg" replay recording "${session[@]}" >log 2>&1; then
    "$tools/cldbg" debug "$1" "${choice[@]}" "${session[@]}" >log 2>&1 || true
  fi
  grep -aE '^(EQUAL|DIFFERENT)' log || tail -n 8 log
}

passed=0 failed=0 stops=0 values=0
for kernel in "${@:2}"; do
  verdict=$(compare "$(realpath "$kernel")")
  echo "${kernel##*/}: ${verdict:0:1000}"
  if [[ $verdict =~ ^EQUAL:\ ([0-9]+)\ stops,\ ([0-9]+) ]]; then
    ((++passed, stops += BASH_REMATCH[1], values += BASH_REMATCH[2]))
  else
    ((++failed))
  fi
done
echo "$passed kernels stop alike, with $stops stops and $values values; $failed differ"
((passed > 0 && failed == 0))
