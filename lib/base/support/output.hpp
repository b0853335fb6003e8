// Output that was lost must not pass for a success.
#pragma once

namespace cldbg {

// Makes each standard stream that is closed fail when it is used. Otherwise the next file to be
// opened would get its number, and with that what is printed.
void occupy_closed_streams();

// Throws Error if anything that was printed has not reached standard output.
void require_output_written();

} // namespace cldbg
