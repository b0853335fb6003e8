#include "lib/verify/export/directive_test.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/harness/plan/plan.hpp"
#include "lib/host/traits.h"
#include "lib/verify/export/kernel_files.hpp"
#include "lib/verify/export/quoting.hpp"

#include <algorithm>
#include <fmt/ranges.h>

namespace cldbg::exported {
namespace {

// The exported checks compare values with the very code that "cldbg test" uses.
std::string checks_library() {
  std::vector<std::string> wrappers;
  for (const cldbg_traits& traits : runtime_traits())
    if (traits.wrapper_prefix)
      wrappers.emplace_back(traits.wrapper_prefix);
  return fmt::format("{}\nset cl_wrapper_prefix {{{}}}\nset cl_body_prefix {}\n\n{}",
                     support_text("cl-checks.tcl"), fmt::join(wrappers, "|"),
                     cldbg_kernel_body_prefix,
                     read_text(data_folder() / "lib/harness/dejagnu/values.exp"));
}

std::string call_of(const PlannedCheck& check) {
  std::vector<std::string> words(check.fields.size());
  std::ranges::transform(check.fields, words.begin(), tcl_string);
  const std::string name = tcl_string(check.name);
  if (check.kind == "backtrace")
    return fmt::format("cl_test_backtrace [list {}] {}", fmt::join(words, " "), name);
  if (check.kind == "print" || check.kind == "type" || check.kind == "gdb")
    return fmt::format("cl_test_{} {} {}", check.kind, fmt::join(words, " "), name);
  return fmt::format("cl_test_move {} {} {}", check.kind, check.fields.at(0), name);
}

// "cl_stop LINE NAME { CHECKS }" for each stop.
std::string format_stops(const Plan& plan) {
  std::vector<std::string> stops;
  for (const PlannedCheck& check : plan) {
    if (check.kind == "break")
      stops.push_back(fmt::format("\ncl_stop {} {} {{\n", check.line, tcl_string(check.name)));
    else if (check.kind != "require" && check.kind != "expect")
      stops.back() += "    " + call_of(check) + "\n";
  }
  std::string text;
  for (const std::string& stop : stops)
    text += stop + "}\n";
  return text;
}

} // namespace

void add_directive_test(Bundle& bundle, const fs::path& file, const DeviceChoice& device) {
  const Plan plan = read_plan(file);
  std::vector<std::string> features;
  for (const PlannedCheck& check : plan) {
    if (check.kind == "break" && !check.fields.at(0).empty())
      throw error_at(file, check.line,
                     "'break work-item' needs cldbg's extension, so it cannot be exported");
    if (check.kind == "require")
      features.push_back(check.fields.at(0));
  }
  const std::string name = plain_name(file.stem());
  HostRequest host = add_kernel_file(bundle, name, file, device);
  host.features = std::move(features);
  const bool checks_all = add_host_program(bundle, name, host);
  bundle.add("cl-checks.tcl", checks_library());

  std::string script = fmt::format(
      "{}\nsource $srcdir/$subdir/cl-checks.tcl\n{}\nclean_restart\nif {{![cl_load]}} {{\n"
      "    return\n}}\n{}\nif {{![cl_visit_stops {}]}} {{\n    return\n}}\n",
      tcl_comment("Tests what GDB shows in the OpenCL kernel " + name + ".cl."), kernel_preamble,
      format_stops(plan), name + ".cl");
  if (std::ranges::count(plan, "expect", &PlannedCheck::kind) > 0)
    script += checks_all ? "cl_test_exit \"expect\"\n" : "untested \"expect\"\n";
  if (!checks_all)
    bundle.notes.push_back(file.string() + ": an --expect has a tolerance or a NaN, so the check "
                                           "'expect' is UNTESTED");
  bundle.add(name + ".exp", script);
}

} // namespace cldbg::exported
