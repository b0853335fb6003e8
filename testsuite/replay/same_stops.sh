#!/usr/bin/env bash
# Breaks on every line of each kernel, live and in a replay, and compares the stops and the values.
# Usage: same_stops.sh BUILD_FOLDER KERNEL...
# RUNTIME and GDB name the two. docs/replay.md says what is compared.
set -euo pipefail
cldbg=$(realpath "$1")/cldbg
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export SAME_STOPS STOPS_FILE=$scratch/stops.json
SAME_STOPS=$(realpath "$(dirname "$0")")/same_stops.py
device=(--runtime "${RUNTIME:-pocl}")

passed=0 failed=0 stops=0 values=0
for kernel in "${@:2}"; do
  session=(--gdb "${GDB:-gdb} -nx" --work-item "${WORK_ITEM:-0}" --batch
    -ex 'python import os, runpy; runpy.run_path(os.environ["SAME_STOPS"])')
  for line in $(seq "$(grep -c '' "$kernel")"); do session+=(--break "$line"); done
  rm -f "$STOPS_FILE"
  # --debug builds as the live session does, so both round alike.
  if "$cldbg" record "$kernel" "${device[@]}" --debug --work-item "${WORK_ITEM:-0}" \
    -o "$scratch/recording" >"$scratch/log" 2>&1 &&
    "$cldbg" replay "$scratch/recording" "${session[@]}" >"$scratch/log" 2>&1; then
    "$cldbg" debug "$kernel" "${device[@]}" "${session[@]}" >"$scratch/log" 2>&1 || true
  fi
  verdict=$(grep -E '^(EQUAL|DIFFERENT)' "$scratch/log" || tail -n 8 "$scratch/log")
  echo "${kernel##*/}: ${verdict:0:1000}"
  if [[ $verdict =~ ^EQUAL:\ ([0-9]+)\ stops,\ ([0-9]+) ]]; then
    ((++passed, stops += BASH_REMATCH[1], values += BASH_REMATCH[2]))
  else
    ((++failed))
  fi
done
echo "$passed kernels stop alike, with $stops stops and $values values; $failed differ"
((passed > 0 && failed == 0))
