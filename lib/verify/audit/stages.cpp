#include "lib/verify/audit/stages.hpp"

#include "lib/base/process/interrupt.hpp"
#include "lib/opencl/binary/listing.hpp"
#include "lib/verify/audit/place_checks.hpp"

#include <algorithm>

namespace cldbg::audit {
namespace {

SourceLine source_line(const recording::Place& place) {
  return {place.file, place.line};
}

bool is_false_constant(const Check& check) {
  return check.truth == Truth::wrong && check.location.pieces.size() == 1 &&
         check.location.pieces[0].kind != StoragePiece::Kind::memory &&
         check.location.operations.find("reg") == std::string::npos;
}

// A wrong value is a loss only if the name has lost its variable, or a constant has replaced it.
// The bitcode does not show which stage misplaced any other.
bool is_loss(const Check& check) {
  return check.owner == known::Owner::runtime && check.fault != Fault::missed_stops &&
         (check.truth == Truth::missing || is_false_constant(check) ||
          (check.truth == Truth::wrong && check.fault == Fault::unrelated_global));
}

bool has_variable(const Bitcode& bitcode, const Accounts& accounts, const Check& check) {
  const recording::Region& variable = accounts.recording.program.regions[check.variable];
  const Bitcode::Location location = bitcode.location_at(
      source_line(accounts.site(check.line).place), variable.name, source_line(variable.place));
  return location == Bitcode::Location::in_code ||
         (location == Bitcode::Location::constant && !is_false_constant(check));
}

// The DWARF does not show this if a later stage has lost the variable under its new name too.
bool is_renamed_in(const Bitcode& bitcode, const Accounts& accounts, const Check& check) {
  if (check.fault == Fault::no_stop)
    return false;
  const recording::Region& variable = accounts.recording.program.regions[check.variable];
  return bitcode.location_at(source_line(accounts.site(check.line).place),
                             std::string(renaming_prefix) + variable.name,
                             source_line(variable.place)) != Bitcode::Location::none;
}

// Where the line has code that the group never reaches, a pass has copied the line.
std::string_view stage_of_line(const Bitcode& before, const Bitcode& after,
                               const Accounts& accounts, const Check& check) {
  const SourceLine line = source_line(accounts.site(check.line).place);
  if (before.code_of(line) == Bitcode::Code::none)
    return stage_names[0];
  if (after.code_of(line) < before.code_of(line) || is_copied(accounts, check.line))
    return stage_names[1];
  return stage_names[2];
}

std::string_view stage_of(const Bitcode& before, const Bitcode& after, const Accounts& accounts,
                          const Check& check) {
  if (check.fault == Fault::no_stop)
    return stage_of_line(before, after, accounts, check);
  if (!has_variable(before, accounts, check))
    return stage_names[0];
  return stage_names[has_variable(after, accounts, check) ? 2 : 1];
}

} // namespace

// The object is PROGRAM/KERNEL/SIZE/KERNEL.so in the kernel cache.
void Stages::read(const ask::KernelCode& code, const std::vector<recording::File>& files) {
  if (after_ && object_ == code.origin)
    return;
  after_.reset();
  const fs::path folder = code.origin.parent_path();
  if (!fs::exists(folder / "parallel.bc"))
    throw Error("the kernel cache has no bitcode; try --cold");
  const std::vector<std::string> texts =
      disassemble_bitcodes({folder / "../../program.bc", folder / "parallel.bc"}, code.compiler);
  before_.emplace(texts.at(0), files);
  after_.emplace(texts.at(1), files);
  object_ = code.origin;
}

void Stages::name(const Accounts& accounts, std::vector<Check>& checks) {
  if (!accounts.replies.versions.runtime.starts_with("pocl") ||
      std::ranges::none_of(checks, is_loss))
    return;
  std::string obstacle;
  try {
    read(accounts.replies.code, accounts.recording.program.files);
  } catch (const Interrupted&) {
    throw;
  } catch (const Error& error) {
    obstacle = std::string("unknown: ") + error.what();
  }
  for (Check& check : checks)
    if (is_loss(check)) {
      check.lost = before_ && after_ ? stage_of(*before_, *after_, accounts, check) : obstacle;
      check.is_renamed =
          check.is_renamed || (before_ && after_ && is_renamed_in(*before_, accounts, check));
    }
}

} // namespace cldbg::audit
