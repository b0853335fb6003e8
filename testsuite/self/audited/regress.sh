#!/usr/bin/env bash
# Plants a regression in the bitcode that PoCL 7 hands to POCL_BITCODE_FINALIZER. PoCL reads the
# text that this leaves as it would read bitcode.
# Usage: regress.sh READER LIBLLVM REGRESSION FILE, or regress.sh --list
set -euo pipefail

declare -A edits=(
  [no-locations]='/^ *#dbg_/d'
  [integers]='s/(#dbg_value\(i32) [^,]+/\1 poison/'
  [floats]='s/(#dbg_value\(float) [^,]+/\1 poison/'
  [pointers]='s/(#dbg_value\(ptr) [^,]+/\1 poison/'
  [vectors]='s/(#dbg_value\(<[^>]+>) %[^,]+/\1 poison/; /#dbg_declare/d'
  [a-fifth]='/#dbg_value\(.*, ![0-9]*[05], !DIExpression/d'
  [zeros]='s/(#dbg_value\(i(32|64)) %[^,]+/\1 0/'
  [float-ones]='s/(#dbg_value\(float) %[^,]+/\1 1.0/'
  [null-pointers]='s/(#dbg_value\(ptr) %[^,]+/\1 null/'
  [deleted-values]='s/(#dbg_value\((ptr|float|double|i[0-9]+)) [^,]+/\1 poison/; /#dbg_declare/d'
  [suffixed-names]='s/(!DILocalVariable\(name: "[^"]+)/\1.i/'
  [odd-lines]='s/(!DILocation\(line:) [0-9]*[13579],/\1 0,/'
  [plain-lines]='/^ *(store|br) | = (load|f?add|f?sub|f?mul|[if]cmp) /s/, !dbg ![0-9]+//'
  [parameter-names]='s/(!DILocalVariable\(name: "[^"]+)(", arg:)/\1.addr\2/'
  # These misplace values, and so have no stage. --list leaves them out.
  [moved-pointers]='s/(#dbg_value\(ptr [^,]+, ![0-9]+, !DIExpression\()\)/\1DW_OP_plus_uconst, 4, DW_OP_stack_value)/'
  [unwritten-slots]='s/^ *#dbg_declare\(ptr (%[^,]+)(.*)/\1.other = alloca i64\ncall void asm sideeffect "", "r"(ptr \1.other)\n#dbg_declare(ptr \1.other\2/'
)

if [[ $1 == --list ]]; then
  printf '%s\n' "${!edits[@]}" | grep -v -e moved-pointers -e unwritten-slots | sort
  exit
fi
text=$("$1" "$2" "$4")
sed -E "${edits[$3]}" <<<"$text" >"$4"
