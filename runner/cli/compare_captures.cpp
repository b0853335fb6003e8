// Memory that nothing has written differs from run to run. So two runs part at the first launch
// that changes an element in different ways, and a difference in its inputs is given as the cause.
// A difference in inputs alone is named only if no launch's results differ.

#include "runner/cli/compare_captures.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/heartbeat.hpp"
#include "lib/base/support/text.hpp"
#include "lib/observe/layer/saved_capture.hpp"
#include "lib/opencl/dump/saved_program.hpp"
#include "lib/opencl/launch/argument.hpp"
#include "lib/opencl/launch/provenance.hpp"
#include "lib/opencl/launch/rounding.hpp"
#include "runner/cli/capture.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <map>

namespace cldbg {
namespace {

// What an argument holds. One without contents, such as a sampler, has only its spelling.
struct Contents {
  std::string spelling;
  ElementType type;
  std::string bytes;
  Stretches unwritten; // The bytes that nothing in the program has written yet.
};

Contents contents_of(const std::string& value, const SourceParameter& parameter) {
  const Argument argument = parse_argument(value, parameter);
  if (const auto* memory = std::get_if<NewMemory>(&argument)) {
    Contents contents = {"", memory->content.type, std::string(memory->content.bytes(), '\0')};
    memory->content.write_all(contents.bytes.data());
    const std::size_t unit = memory->image ? memory->image->pixel().size : 1;
    for (const auto& [begin, end] : memory->facts.unwritten)
      contents.unwritten[begin * unit] = end * unit;
    return contents;
  }
  const auto* by_value = std::get_if<ByValue>(&argument);
  if (!by_value)
    return {value};
  return {"", element_type(parameter.type).value_or(builtin_element("uchar")), by_value->bytes};
}

class Side {
public:
  explicit Side(const CapturedLaunch& captured) : launch(captured.read()) {
    const bool is_module = captured.file.extension() == ".spv";
    const KernelFile file = is_module ? KernelFile{} : read_kernel_file(captured.file);
    // Reading a source is slow, and most launches share theirs.
    static std::map<std::string, std::vector<SourceFunction>> functions_by_program;
    const std::string program = shell_join(compiler_words(launch.build)) +
                                (is_module ? read_bytes(captured.file, max_source_bytes)
                                           : std::string(before_provenance(file.source)));
    const auto [functions, is_new] = functions_by_program.try_emplace(program);
    if (is_new)
      functions->second = is_module ? SavedProgram(captured.file).dump().signatures
                                    : view_without_runtime(file, launch.build).info.functions;
    const auto found = std::ranges::find(functions->second, launch.kernel, &SourceFunction::name);
    if (found == functions->second.end())
      throw Error(captured.file.string() + ": cldbg cannot find the kernel " + launch.kernel);
    signature_ = &*found;
  }

  // Nothing if the list lacks NAME.
  std::optional<Contents> contents(const std::vector<Assignment>& list,
                                   const std::string& name) const {
    const auto given = std::ranges::find(list, name, &Assignment::name);
    const auto at = find_parameter(*signature_, name);
    if (given == list.end() || !at)
      return std::nullopt;
    return contents_of(given->value, signature_->parameters[*at]);
  }

  bool may_change(const std::string& name) const {
    const auto at = find_parameter(*signature_, name);
    return at && takes_memory(signature_->parameters[*at]) &&
           may_write(signature_->parameters[*at]) &&
           contents(launch.arguments, name)->spelling.empty();
  }

  const Launch launch;

private:
  const SourceFunction* signature_;
};

struct Parting {
  std::string description; // Empty for none.
  std::string element;     // One that the launch writes, if the parting is in its results.
  bool is_rounding = false;
};

Parting parting_of(const std::string& name, const std::optional<Contents>& a,
                   const std::optional<Contents>& b, const Tolerance& tolerance) {
  if (!a || !b)
    return {fmt::format("only {} has {}", a ? "A" : "B", name)};
  if (a->spelling != b->spelling)
    return {fmt::format("{} is '{}' in A and '{}' in B", name, a->spelling, b->spelling)};
  if (a->bytes.size() != b->bytes.size())
    return {
        fmt::format("{} has {} bytes in A and {} in B", name, a->bytes.size(), b->bytes.size())};
  if (a->bytes == b->bytes)
    return {};
  const auto [comparison, has_others] = compare_results(a->type, a->bytes, b->bytes, tolerance);
  if (comparison.mismatches == 0)
    return has_others && tolerance == Tolerance{}
               ? Parting{name + " differs, by no more than rounding", "", true}
               : Parting{};
  const Mismatch& first = comparison.first[0];
  const std::string element = first_differing(name, comparison);
  const std::string values = fmt::format("{} in A and {} in B", first.expected, first.seen);
  if (comparison.count == 1)
    return {fmt::format("{}{} is {}", name, first.path, values), element};
  return {fmt::format("{} is {} ({} of {} elements differ)", element, values, comparison.mismatches,
                      comparison.count),
          element};
}

// Gives B the value that A has in each element which the launch has changed in neither.
void pass_over_unchanged(const Contents& before_a, const Contents& before_b, const Contents& a,
                         Contents& b) {
  const std::size_t bytes = a.bytes.size(), size = a.type.size;
  if (bytes == 0 || before_a.bytes.size() != bytes || before_b.bytes.size() != bytes ||
      b.bytes.size() != bytes)
    return;
  for (std::size_t at = 0; at < bytes; at += size)
    if (a.bytes.compare(at, size, before_a.bytes, at, size) == 0 &&
        b.bytes.compare(at, size, before_b.bytes, at, size) == 0)
      b.bytes.replace(at, size, a.bytes, at, size);
}

// What buffers held in the two runs before anything was written there. A capture knows those bytes
// only until a kernel may have written the buffer, so later they are recognised by their values.
class Garbage {
public:
  void pass_over(const std::string& name, const Contents& a, Contents& b) {
    if (!a.unwritten.empty() && a.bytes.size() == b.bytes.size() && a.bytes != b.bytes) {
      Contents in_b = a;
      for (const auto& [begin, end] : a.unwritten)
        for (const auto& [first, last] : part_of(b.unwritten, begin, end))
          in_b.bytes.replace(begin + first, last - first, b.bytes, begin + first, last - first);
      by_parameter_[name] = {a, in_b};
    }
    for (const auto& [parameter, garbage] : by_parameter_)
      pass_over_unchanged(garbage.first, garbage.second, a, b);
  }

private:
  std::map<std::string, std::pair<Contents, Contents>> by_parameter_;
};

// Keeps the first of the more serious kind.
void keep_worse(Parting& kept, const Parting& found) {
  if (!found.description.empty() &&
      (kept.description.empty() || (kept.is_rounding && !found.is_rounding)))
    kept = found;
}

struct LaunchPartings {
  Parting in_results, in_inputs;
  bool lacks_results = false; // In both runs, as when a program ends during a launch.
  // For each buffer, whether elements that the launch has not changed differ all the same.
  std::map<std::string, bool> has_unexplained;
};

LaunchPartings compare_launches(const Side& a, const Side& b, const Tolerance& tolerance,
                                Garbage& garbage) {
  const auto shape = [](const Launch& it) {
    return shell_join(launch_words({it.kernel, it.global, it.local, it.offset}));
  };
  if (shape(a.launch) != shape(b.launch))
    return {{fmt::format("A has {}, and B has {}", shape(a.launch), shape(b.launch))}};
  LaunchPartings partings;
  for (const Assignment& argument : a.launch.arguments) {
    const std::string& name = argument.name;
    const auto before_a = a.contents(a.launch.arguments, name);
    const auto before_b = b.contents(b.launch.arguments, name);
    std::optional<Contents> input_b = before_b;
    if (before_a && input_b)
      garbage.pass_over(a.launch.kernel + " " + name, *before_a, *input_b);
    keep_worse(partings.in_inputs, parting_of(name, before_a, input_b, tolerance));
    const auto after_a = a.contents(a.launch.expectations, name);
    auto after_b = b.contents(b.launch.expectations, name);
    if (after_a && after_b && before_a && before_b) {
      const std::string whole_b = after_b->bytes;
      pass_over_unchanged(*before_a, *before_b, *after_a, *after_b);
      partings.has_unexplained[name + " of " + a.launch.kernel] =
          input_b->bytes != before_b->bytes && whole_b != after_b->bytes;
      keep_worse(partings.in_results, parting_of(name, after_a, after_b, tolerance));
    } else if (after_a || after_b) {
      keep_worse(partings.in_results,
                 {fmt::format("{} has no results of it, as when a program ends during a launch",
                              after_a ? "B" : "A")});
    } else if (a.launch.expectations.empty() && a.may_change(name)) {
      partings.lacks_results = true;
    }
  }
  return partings;
}

void suggest_recording(const ComparedRun& run, const CapturedLaunch& launch,
                       const std::string& element) {
  Words words = {"cldbg", "record"};
  if (run.program.empty())
    words.push_back(launch.file.parent_path());
  else
    words.insert(words.end(), {"--launch", std::to_string(launch.number)});
  words.insert(words.end(), {"--wrote", element, "--print"});
  words.insert(words.end(), run.program.begin(), run.program.end());
  fmt::print("  {}\n", shell_join(words));
}

} // namespace

int compare_captures(const ComparedRun& a, const ComparedRun& b, const Tolerance& tolerance) {
  report_omissions(CaptureLog(a.capture), {});
  report_omissions(CaptureLog(b.capture), {});
  const std::vector<CapturedLaunch> launches_of_a = launches_in(a.capture);
  std::map<std::string, CapturedLaunch> only_in_b;
  for (const CapturedLaunch& launch : launches_in(b.capture))
    only_in_b.emplace(launch.name, launch);
  // The lesser partings. Each is the first of its kind.
  std::string rounded, in_inputs, unpaired;
  std::string unknown;                     // Why "no difference" cannot be said.
  std::map<std::string, bool> unexplained; // After the last launch of each kernel.
  std::size_t compared = 0;
  Heartbeat heartbeat;
  Garbage garbage;
  for (const CapturedLaunch& launch : launches_of_a) {
    heartbeat.report("launch", launch.number);
    const auto twin = only_in_b.extract(launch.name);
    if (!twin) {
      unpaired = unpaired.empty() ? "Only A has " + launch.title() + ".\n" : unpaired;
      continue;
    }
    ++compared;
    const auto [results, inputs, lacks_results, has_unexplained] =
        compare_launches(Side(launch), Side(twin.mapped()), tolerance, garbage);
    if (lacks_results)
      unknown = "neither run has the results of " + launch.title();
    for (const auto& [buffer, differs] : has_unexplained)
      unexplained[buffer] = differs;
    const auto sentence = [&](const char* start, const Parting& parting) {
      return fmt::format("{} {}: {}.\n", start, launch.title(), parting.description);
    };
    if (results.is_rounding && rounded.empty())
      rounded = sentence("The results first differ in", results);
    if (!inputs.description.empty() && in_inputs.empty() &&
        (!inputs.is_rounding || rounded.empty()))
      in_inputs =
          sentence("No result differs by more than rounding, but an input differs in", inputs);
    if (results.description.empty() || results.is_rounding)
      continue;
    fmt::print("{}{}{}", unpaired, rounded, sentence("The runs part in", results));
    if (!inputs.description.empty())
      fmt::print("Its inputs differ already: {}.\n", inputs.description);
    else if (!results.element.empty())
      fmt::print("Its inputs agree.\n");
    if (!results.element.empty() && launch.file.extension() == ".cl") {
      fmt::print("To see how that element is written in A, and in B:\n");
      suggest_recording(a, launch, results.element);
      suggest_recording(b, twin.mapped(), results.element);
    }
    return exit_failed;
  }
  if (unpaired.empty() && !only_in_b.empty()) {
    const auto number = [](const auto& entry) { return entry.second.number; };
    unpaired =
        "Only B has " + std::ranges::min_element(only_in_b, {}, number)->second.title() + ".\n";
  }
  const std::string lesser = rounded + in_inputs + unpaired;
  for (const auto& [buffer, differs] : unexplained)
    if (differs)
      unknown = buffer +
                " differs where no launch has changed it. Those elements were never written, "
                "or one run has written what they held by chance";
  if (lacks_launches(a.capture) || lacks_launches(b.capture))
    unknown = "the runs may differ in a launch that was not captured";
  fmt::print("{}", lesser.empty() && unknown.empty() ? "No difference was found. " : lesser);
  fmt::print("{} launch{} compared.\n", compared, compared == 1 ? " was" : "es were");
  if (lesser.empty() && !unknown.empty())
    throw Error(unknown);
  return lesser.empty() ? exit_ok : exit_failed;
}

} // namespace cldbg
