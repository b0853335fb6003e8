#!/bin/bash
# Stands in for runtest in audit.sh. After each job, it leaves in $FLOOR_SCRIPTS a script in which a
# plain gdb makes the job's visits and asks its questions. That gdb is tuned as the job's is.
set -eu
for word; do
  [[ $word != JOB=* ]] || inquiry=${word#JOB=}
done
runtest "$@"
script=$(mktemp "$FLOOR_SCRIPTS/XXXXXX")

awk -F '\t' -v runner="$CLDBG_TOOLS/cldbg-runner" '
  BEGIN { stops = 0; prefix["value"] = "print -- "; prefix["address"] = "print/x "; prefix["command"] = "" }
  FNR == NR && $1 == "run" {
    depth = $3
    for (at = 6; at <= NF; ++at) words = words " \"" $at "\""
    print "file -readnever \"" runner "\"\nset args" words
    print "set breakpoint pending on\nset print elements unlimited\nset max-value-size unlimited\nset print repeats unlimited"
    print "set displaced-stepping off\nset auto-solib-add off\nrun\ntcatch load /[A-Z][A-Z]/[A-Z]*/.*[.]so$\ncontinue"
    print "sharedlibrary /[A-Z][A-Z]/[A-Z]*/.*[.]so$"
    print "set breakpoint always-inserted on\nset print frame-arguments none"
  }
  FNR == NR && $1 == "stop" { stop = stops++; place[stop] = "\"" $2 "\":" $3; for (at = 5; at < NF; ++at) after[stop, $at] = $(at + 1) }
  FNR == NR && $1 in prefix {
    gsub(/\\\\/, "\\", $2)
    questions[stop] = questions[stop] prefix[$1] $2 "\n"
  }
  FNR != NR && $1 == "address" && !($2 in number) { number[$2] = 1 + ++made; print "break " place[$2] }
  FNR != NR && $1 == "visit" {
    printf "continue\nbacktrace %d\n%s", depth, questions[$2]
    print "ignore " number[$2] " " (($2, $3) in after ? after[$2, $3] - $3 - 1 : 1000000000)
  }
' "$inquiry" replies >"$script.gdb"

# From standard input, as an error would end a script that gdb sources.
{
  export -p | sed -nE 's/^declare -x ((POCL|OCL|CLDBG)_)/export \1/p'
  echo "gdb -nx -q -iex 'set debug-file-directory' -iex 'set demangle-style none' <'$script.gdb' >'$script.out' 2>&1"
  echo "[ \$(grep -c 'Breakpoint [0-9.]*, ' '$script.out') -eq $(grep -c ^visit replies) ]"
} >"$script.sh"
