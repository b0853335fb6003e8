# shellcheck shell=bash
# Sourced by the benchmarks. A target is a ratio of two measurements of one run.
# BENCH_RUNS is how often each command runs (5).

export LC_ALL=C
bench_missed=0
bench_scratch=$(mktemp -d)
trap 'rm -rf "$bench_scratch"' EXIT

# measure NAME COMMAND...: sets seconds[NAME] and kibibytes[NAME] (the peak resident memory of the
# largest process) to the least that the runs needed, as noise only adds. Stops if COMMAND fails.
declare -A seconds kibibytes
measure() {
  local name=$1 run start
  shift
  for ((run = 0; run < ${BENCH_RUNS:-5}; ++run)); do
    start=$EPOCHREALTIME
    if ! command time -f %M -o "$bench_scratch/memory" "$@" >"$bench_scratch/output" 2>&1; then
      tail -n 20 "$bench_scratch/output" >&2
      echo "failed: $*" >&2
      exit 2
    fi
    seconds[$name]=$(least "$(calculate "$EPOCHREALTIME - $start")" "${seconds[$name]-}")
    kibibytes[$name]=$(least "$(<"$bench_scratch/memory")" "${kibibytes[$name]-}")
  done
}

# show NAME...: prints what measure found.
show() {
  local name
  for name; do
    printf '%-56s %8.3f s %8d MiB\n' "$name" "${seconds[$name]}" $((${kibibytes[$name]} / 1024))
  done
}

calculate() { awk "BEGIN { printf \"%.10g\", ($1) }"; }
least() { calculate "$1 < ${2:-$1} ? $1 : ${2:-$1}"; }

# ratio TITLE NUMERATOR DENOMINATOR ['<=' | '>=' TARGET]
ratio() {
  local value verdict=
  value=$(calculate "$2 / $3")
  if (($# > 3)); then
    verdict="met"
    (($(calculate "$value $4 $5"))) || verdict="MISSED" bench_missed=1
    verdict="  target $4 $5: $verdict"
  fi
  printf '%-56s %8.2f x%s\n' "$1" "$value" "$verdict"
}

# The last command of a benchmark: fails if a target was missed.
finish() { exit "$bench_missed"; }
