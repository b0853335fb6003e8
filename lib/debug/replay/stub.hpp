// The stub that gdb starts with "target extended-remote | cldbg-stub".
//
// Besides gdb's own packets it takes "qcldbg:QUERY", which lib/debug/gdb/cldbg_gdb/replay/stub.py
// sends. A query is a record and its answer some records (lib/base/support/records.hpp), both in
// hexadecimal. The first is "open FILE FOLDER". queries.hpp has the others. A failure's answer is
// "error CAUSE".
#pragma once

namespace cldbg::replay {

// Serves gdb on standard input and output, until it goes.
void serve_gdb();

} // namespace cldbg::replay
