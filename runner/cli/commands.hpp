#pragma once

#include <string>
#include <vector>

namespace cldbg {

// Each command takes the words after its name, and returns the exit status or throws Error.
using Words = std::vector<std::string>;

int doctor_command(const Words& words);
int run_command(const Words& words);
int dump_command(const Words& words);
int capture_command(const Words& words);
int debug_command(const Words& words);
int record_command(const Words& words);
int replay_command(const Words& words);
int audit_command(const Words& words);
int test_command(const Words& words);
int compare_command(const Words& words);
int report_command(const Words& words);
int crosscheck_command(const Words& words);
int export_command(const Words& words);

} // namespace cldbg
