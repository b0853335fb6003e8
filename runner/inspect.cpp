// cldbg-inspect FOLDER reads FOLDER/request and writes FOLDER/result
// (lib/opencl/source/exchange.hpp).
#include "lib/base/support/error.hpp"
#include "lib/observe/instrument/checks/emitter.hpp"
#include "lib/observe/instrument/markers.hpp"
#include "lib/observe/instrument/older_index.hpp"
#include "lib/observe/instrument/recorder.hpp"
#include "lib/opencl/source/inspect/linking.hpp"
#include "lib/opencl/source/inspect/parsed_source.hpp"

#include <csignal>
#include <cstdio>
#include <sys/prctl.h>
#include <unistd.h>

namespace cldbg {
namespace {

constexpr unsigned time_limit_seconds = 120;

instrument::Emitted emit_recorder(const ParsedSource& source, const std::string& request) {
  const auto check = [&](const auto& conditions) {
    return instrument::check_conditions(source, conditions);
  };
  return instrument::emit_recorder(source.unit(),
                                   {.request = recording::request_from_bytes(request),
                                    .dialect = source.dialect(),
                                    .definitions = source.definitions(),
                                    .check_conditions = check});
}

// The program comes in the settings, as preprocessing its text again would move the offsets.
instrument::Emitted complete_index(const ParsedSource&, const std::string& settings) {
  recording::LogPlan plan = recording::plan_from_bytes(settings);
  instrument::complete_older_index(plan.program);
  return {"", recording::plan_to_bytes(plan)};
}

using Emit = instrument::Emitted (*)(const ParsedSource& source, const std::string& settings);
const std::map<std::string, Emit> emitters = {
    {"markers", [](const auto& source, const auto&) { return instrument::emit_markers(source); }},
    {"check",
     [](const auto& source, const auto& extra) {
       return instrument::emit_checks(source.unit(), checks::decoded<checks::PlanRequest>(extra));
     }},
    {"conditions", instrument::emit_markers_with_conditions},
    {"older-index", complete_index},
    {"record", emit_recorder},
};

SourceView make_view(const InspectRequest& request, const fs::path& scratch) {
  if (request.units.size() != 1)
    return view_of_linked(request, scratch);
  const ParsedSource source(request.units[0], request, scratch);
  if (request.emitter.name.empty())
    return source.plain_view();
  source.require_understood();
  const auto emitted = emitters.at(request.emitter.name)(source, request.emitter.settings);
  SourceView view = source.view_of(emitted.text);
  view.index = emitted.index;
  return view;
}

InspectResult answer(const fs::path& folder) {
  try {
    return {.view =
                make_view(decode_request(read_bytes(folder / "request", max_text_bytes)), folder)};
  } catch (const Unanswered& open) {
    return {.question = open.question};
  } catch (const std::exception& failure) {
    return {.failure = failure.what()};
  }
}

} // namespace
} // namespace cldbg

int main(int argc, char** argv) {
  using namespace cldbg;
  // Its caller may be a layer, which can neither time it nor clean up after it.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  alarm(time_limit_seconds);
  try {
    if (argc != 2)
      throw Error("usage: cldbg-inspect FOLDER");
    const fs::path folder = fs::absolute(argv[1]).lexically_normal();
    write_file(folder / "result", encode(answer(folder)));
    return exit_ok;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return exit_cannot_run;
  }
}
