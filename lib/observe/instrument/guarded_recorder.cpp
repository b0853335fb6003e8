#include "lib/observe/instrument/guarded_recorder.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/observe/instrument/checks/emitter.hpp"

#include <fmt/core.h>

namespace cldbg::instrument {
namespace {

constexpr std::string_view place_of_log_functions = "/* The recorder's functions. */\n";

// The checks see each use of the log as one call, which they leave as it is written.
std::string opaque_log() {
  std::string text = "typedef ulong __cldbg_log_t;\n"
                     "__constant __cldbg_log_t __cldbg_log = 0;\n"
                     "void __cldbg_unchecked(void);\n"
                     "#define __cldbg_begin_log(...)\n";
  for (const char* name : {"end", "mark", "value", "match", "wrote", "wrote_generic", "watch",
                           "changes", "changes_generic", "bytes", "bytes_global", "bytes_constant",
                           "bytes_local", "copy_global", "copy_local"})
    text += fmt::format("#define __cldbg_{}(...) __cldbg_unchecked()\n", name);
  return text;
}

Point point_for(const checks::Site& site) {
  if (site.kind != checks::Kind::invalid_access)
    return {.kind = Point::Kind::other_finding};
  const bool reads = site.role == checks::Site::Role::read;
  return {.kind = reads ? Point::Kind::invalid_read : Point::Kind::invalid_write,
          .line = static_cast<std::uint32_t>(site.place.line)};
}

} // namespace

std::string add_checks(const RecorderText& recorder, const RecorderSettings& settings,
                       recording::LogPlan& plan) {
  Dialect dialect = settings.dialect;
  dialect.macros += opaque_log();
  const TranslationUnit unit(std::string(place_of_log_functions) + recorder.program, dialect);
  if (const std::vector<std::string> errors = unit.errors(); !errors.empty())
    throw Error("the recorder's code cannot be checked: " + errors[0]);
  Emitted checked =
      emit_checks(unit, checks::decoded<checks::PlanRequest>(settings.request.checks));

  const std::string log_functions =
      fmt::format("{}#define __cldbg_first_fault_point {}\n#define __cldbg_seeks_fault {:d}\n{}",
                  recorder.before, plan.points.size(),
                  settings.request.search.kind == recording::Search::Kind::fault,
                  read_text(data_folder() / "lib/observe/instrument/guarded.cl"));
  for (const checks::Site& site : checks::decoded<checks::Plan>(checked.index).sites)
    plan.points.push_back(point_for(site));
  plan.checks = checked.index;
  return checked.text.insert(checked.text.find(place_of_log_functions), log_functions) +
         recorder.after;
}

} // namespace cldbg::instrument
