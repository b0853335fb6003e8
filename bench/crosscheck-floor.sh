#!/bin/bash
# Stands in for runtest in crosscheck.sh. Before each job of crosscheck's, a plain gdb stops in the
# same kernel and reads the same questions from a file. Each job adds a line to the file $FLOOR_TIMES:
# the number of questions, gdb's seconds from the first to the last, and all the seconds added here.
set -eu
start=$EPOCHREALTIME
for word; do
  [[ $word != JOB=* ]] || inquiry=${word#JOB=}
done
IFS=$'\t' read -r _ kernel line _ < <(grep -m 1 ^stop "$inquiry")
sed -n -e 's/\\\\/\\/g' -e 's/\t[01]$//' -e 's/^value\t/print -- /p' -e 's/^type\t/whatis /p' \
  "$inquiry" >floor.questions

# From standard input, as an error would end a script that gdb sources.
cat >floor.gdb <<END
file -readnever "$CLDBG_TOOLS/cldbg-runner"
set args --debug "$kernel"
maint set internal-error quit no
maint set internal-error corefile no
maint set internal-error backtrace off
set auto-solib-add off
set breakpoint pending on
tcatch load testkernel
run
sharedlibrary testkernel
break ${kernel##*/}:$line
continue
set language opencl
shell date +%s.%N >floor.times
$(<floor.questions)
shell date +%s.%N >>floor.times
END
POCL_MAX_PTHREAD_COUNT=1 POCL_CPU_MAX_CU_COUNT=1 gdb -nx -q -iex "set debug-file-directory" \
  -iex "set demangle-style none" <floor.gdb >floor.output 2>&1
grep -q 'Breakpoint 2, ' floor.output || { echo "gdb did not stop in the kernel" >&2 && exit 2; }

{ read -r first && read -r last; } <floor.times
awk -v count="$(wc -l <floor.questions)" \
  "BEGIN { print count, $last - $first, $EPOCHREALTIME - $start }" >>"$FLOOR_TIMES"
exec runtest "$@"
