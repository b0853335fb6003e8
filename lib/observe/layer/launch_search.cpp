// Searches each launch as "cldbg record" searches one, and saves only the launch that it finds.

#include "lib/observe/check/faults.hpp"
#include "lib/observe/layer/image_queries.hpp"
#include "lib/observe/layer/instrumented_launch.hpp"
#include "lib/observe/layer/launch_checks.hpp"
#include "lib/observe/recording/breakpoints.hpp"
#include "lib/observe/recording/log_buffer.hpp"
#include "lib/observe/recording/log_plan.hpp"
#include "lib/observe/recording/sought_element.hpp"

#include <algorithm>

namespace cldbg::layer {
namespace {

using recording::Search;
using recording::SearchBuffer;

struct SearchingKernel {
  std::shared_ptr<_cl_kernel> kernel; // Null if the search cannot be about this kernel.
  std::shared_ptr<_cl_mem> buffer;
  SearchBuffer content; // What the buffer holds.
};

struct Progress {
  fs::path saved;
  bool is_over = false, has_fault = false;
};
Progress& progress = immortal<Progress>();

// The new launch is whole before the old one goes, as the program may be killed at any time.
void keep(SavedLaunch& saved, const LaunchCall& call) {
  saved.save_input();
  if (progress.saved.empty())
    note_device_of(call.queue);
  else
    fs::remove_all(progress.saved);
  progress.saved = saved.folder();
}

void tell_of_find(const SavedLaunch& saved) {
  std::fprintf(stderr, "cldbg: a launch of %s is found, and is recorded when the program ends\n",
               saved.launch().kernel.c_str());
}

// Throws Error if this launch has no such element.
recording::SoughtElement element_in(const SavedLaunch& saved, const std::string& text) {
  return recording::find_element(
      text, saved.signature(), [&](std::size_t at) -> std::optional<recording::SoughtMemory> {
        const SourceParameter& parameter = saved.signature().parameters[at];
        const CapturedArgument& argument = saved.arguments()[saved.arguments()[at].owner];
        if (!argument.memory)
          return std::nullopt;
        if (parameter.type.kind != SourceType::Kind::image)
          return {{element_type(parameter.type).value_or(builtin_element("uchar")), argument.size}};
        const ImageShape shape = shape_of(argument.memory);
        return {{shape.pixel(), argument.size, shape.sizes}};
      });
}

// Throws Error if the kernel's program has none of the places.
std::vector<recording::Breakpoint> breakpoints_in(const SourceView& plain,
                                                  const std::string& kernel) {
  const recording::LogPlan plan = recording::plan_from_bytes(plain.index);
  std::vector<recording::Breakpoint> breakpoints;
  for (const std::string& stop : capture_settings().stops)
    std::ranges::copy(
        breakpoints_at(plan.program, kernel, stop.starts_with(' ') ? kernel + stop : stop),
        std::back_inserter(breakpoints));
  if (breakpoints.empty())
    throw Error("it has no such place");
  return breakpoints;
}

SearchingKernel prepare_search(const InstrumentedKernel& kernel, recording::LogRequest request) {
  // If a kernel can be recorded but not searched, it only lacks the search's names or places.
  const SourceView plain = kernel.view({"record", recording::request_to_bytes({request.kernel})});
  SourceView view;
  try {
    if (!capture_settings().stops.empty())
      request.search.breakpoints = breakpoints_in(plain, request.kernel);
    view = kernel.view({"record", request_to_bytes(request)});
  } catch (const Error& failure) {
    if (request.search.kind != Search::Kind::condition)
      throw;
    note_unfit(request.kernel, failure.what());
    return {};
  }
  const std::string text = "#define __cldbg_unlogged\n" + view.text;
  const bool tests_numbers =
      request.search.kind == Search::Kind::condition && capture_settings().stops.empty();
  SearchingKernel searching = {tests_numbers ? kernel.build_for_any_number(text)
                                             : kernel.build(text),
                               new_buffer(kernel.context(), sizeof(SearchBuffer))};
  searching.content.groups.end = 0; // Unlike any that is wanted, so the first launch writes it.
  note_examined(request.kernel);
  return searching;
}

void require_no_gap(const checks::Results& results) {
  for (const checks::Gap& gap : results.gaps)
    if (std::ranges::count(checks::fault_kinds, gap.kind) > 0 && !gap.is_allowed)
      throw Error(names_of(gap.kind).title + (" were not checked: " + gap.reason));
}

// The launches after the first fault are still checked, so that the program neither crashes nor
// hangs.
bool search_for_fault(const LaunchCall& call) {
  const bool is_wanted = !progress.has_fault;
  std::optional<CheckedCall> checked;
  try {
    checked = check_launch(call, is_wanted);
  } catch (const Error&) {
    if (is_wanted)
      throw;
    return false;
  }
  if (!checked || !is_wanted)
    return true;
  try {
    progress.has_fault = !checked->results.findings.empty();
    if (!progress.has_fault) {
      require_no_gap(checked->results);
    } else if (checked->saved) {
      keep(*checked->saved, call);
      tell_of_find(*checked->saved);
    } else {
      throw Error("launch " + std::to_string(launch_number()) +
                  " has a fault, which 'cldbg run --check' names, but " + checked->obstacle);
    }
  } catch (const std::exception& failure) {
    miss(name_in_source(call.kernel), failure);
  }
  return true;
}

} // namespace

bool search_is_over() {
  return progress.is_over;
}

bool search_launch(const LaunchCall& call) {
  const Search& search = capture_settings().search;
  if (search.kind == Search::Kind::fault)
    return search_for_fault(call);
  SavedLaunch saved(call);
  if (search.kind == Search::Kind::by_id) {
    keep(saved, call);
    return false;
  }
  recording::SoughtElement element;
  try {
    if (search.kind == Search::Kind::write)
      element = element_in(saved, search.text);
  } catch (const Error& failure) {
    note_unfit(saved.launch().kernel, failure.what());
    return false;
  }
  auto& searching = prepared_once<SearchingKernel>(call, saved.source(), [&](const auto& kernel) {
    return prepare_search(
        kernel, {saved.launch().kernel, search, static_cast<std::uint32_t>(element.parameter)});
  });
  if (!searching.kernel)
    return false;

  const SearchBuffer wanted = {.offset = element.offset, .size = element.size};
  SearchBuffer& found = searching.content;
  if (std::memcmp(&found, &wanted, sizeof wanted) != 0)
    check(next.clEnqueueWriteBuffer(call.queue, searching.buffer.get(), CL_TRUE, 0, sizeof wanted,
                                    &wanted, 0, nullptr, nullptr),
          "clEnqueueWriteBuffer");
  saved.back_up();
  enqueue_instead(call, searching.kernel.get(), searching.buffer.get());
  try {
    check(next.clEnqueueReadBuffer(call.queue, searching.buffer.get(), CL_TRUE, 0, sizeof found,
                                   &found, 0, nullptr, nullptr),
          "the kernel failed");
    // A NaN that is only written down counts if no launch computes one.
    const bool matches = found.matches.work_items > 0;
    if (matches || (found.constant_matches.work_items > 0 && progress.saved.empty()))
      keep(saved, call);
    progress.is_over = matches && search.kind != Search::Kind::write;
    if (progress.is_over)
      tell_of_find(saved);
  } catch (const std::exception& failure) {
    miss(saved.launch().kernel, failure);
  }
  return true;
}

} // namespace cldbg::layer
