#include "lib/verify/crosscheck/device.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/clc/scalar.hpp"
#include "lib/opencl/toolchains/devices.hpp"
#include "lib/verify/crosscheck/kernel_text.hpp"

#include <fmt/core.h>

namespace cldbg::crosscheck {
namespace {

constexpr std::size_t expressions_per_kernel = 2500;
constexpr std::size_t max_failing_kernels = 6;

// Each result has a slot of ulongs: its value, then the number of its type, then its size.
constexpr std::size_t type_field = 16, size_field = 17, slot_fields = 32;
constexpr std::size_t slot_bytes = slot_fields * sizeof(std::uint64_t);

// The compiler picks the overload of put(), and so tells the type.
std::string put_functions(const std::vector<Type>& types) {
  std::string text = fmt::format(
      "#pragma OPENCL FP_CONTRACT OFF\n"
      "#define DEFINE_PUT(number, T) __attribute__((overloadable, noinline)) \\\n"
      "  static void put(__global ulong *out, int at, int size, T *value) {{ \\\n"
      "    out += at * {}; *(__global T *)out = *value; out[{}] = number; out[{}] = size; }}\n"
      "#define PUT(at, ...) \\\n"
      "  {{ __auto_type value = (__VA_ARGS__); put(out, at, sizeof(__VA_ARGS__), &value); }}\n",
      slot_fields, type_field, size_field);
  for (std::size_t at = 0; at < types.size(); ++at) {
    text += fmt::format("DEFINE_PUT({}, {})\n", at + 1, types[at].name());
    if (types[at] == Type{Scalar::i8, 1})
      text += fmt::format("DEFINE_PUT({}, signed char)\n", at + 1);
  }
  return text;
}

std::string oracle_kernel(std::span<const ExpressionPtr> expressions,
                          const std::vector<Type>& types) {
  KernelText kernel{.output = "ulong",
                    .launch = fmt::format("--arg out=zeros:{}", expressions.size() * slot_fields),
                    .prelude = put_functions(types),
                    .keeps_variables = false};
  for (std::size_t at = 0; at < expressions.size(); ++at) {
    for (auto& variable : variables_of(expressions[at]))
      kernel.variables.push_back(std::move(variable));
    kernel.body += fmt::format("  PUT({}, {})\n", at, expressions[at]->text);
  }
  return kernel.text();
}

DeviceAnswer read_slot(const char* slot, const std::vector<Type>& types) {
  const auto field = [&](std::size_t at) {
    return load<std::uint64_t>(slot + at * sizeof(std::uint64_t));
  };
  if (field(type_field) == 0 || field(type_field) > types.size())
    throw Error("the device left a result unwritten");
  const Type type = types[field(type_field) - 1];
  return {load_value(type, slot), static_cast<int>(field(size_field))};
}

std::vector<DeviceAnswer> read_slots(const fs::path& file, std::size_t count,
                                     const std::vector<Type>& types) {
  const auto slots = read_bytes(file, count * slot_bytes);
  if (slots.size() != count * slot_bytes)
    throw Error("the device returned too few results");
  std::vector<DeviceAnswer> answers;
  for (std::size_t at = 0; at < count; ++at)
    answers.push_back(read_slot(&slots[at * slot_bytes], types));
  return answers;
}

// The compiler's first complaint without its place, or else the runner's last words.
std::string failure_of(const ProcessResult& runner) {
  const auto lines = split(trim(runner.err), '\n');
  for (const auto line : lines)
    if (const auto place = line.find(".cl:");
        place != line.npos && line.find("error") != line.npos) {
      const auto words = line.substr(std::min(line.find(": ", place) + 2, line.size()));
      return std::string(words.starts_with("error: ") ? words.substr(7) : words);
    }
  return runner.status > 0 ? std::string(lines.back()) : "the runtime " + runner.describe();
}

} // namespace

Device::Device(Workspace& workspace, Environment environment)
    : workspace_(workspace), environment_(std::move(environment)) {
  const DeviceFacts facts = describe_chosen_device(environment_);
  runtime_ = facts.runtime + " " + facts.version;
  features_.fp16 = facts.has_extension("cl_khr_fp16");
  features_.fp64 = facts.has_extension("cl_khr_fp64");
}

std::vector<DeviceAnswer> Device::compute(const Expressions& expressions) const {
  using Part = std::span<const ExpressionPtr>;
  std::vector<Part> parts;
  for (Part rest(expressions); !rest.empty(); rest = rest.subspan(parts.back().size()))
    parts.push_back(rest.first(std::min(rest.size(), expressions_per_kernel)));

  const auto types = all_types(features_);
  std::vector<DeviceAnswer> answers(expressions.size());
  // A kernel that fails is halved until the expression at fault stands alone.
  while (!parts.empty()) {
    const fs::path folder = workspace_.fresh_folder("device");
    const auto results_file = [&](std::size_t at) { return folder / fmt::format("{}.bin", at); };
    std::vector<Process> runs;
    for (const Part part : parts) {
      const fs::path kernel = folder / fmt::format("expressions-{}.cl", runs.size());
      write_file(kernel, oracle_kernel(part, types));
      runs.push_back(
          workspace_.runner(environment_, {.file = kernel,
                                           .launch = {.build = {.options = "-cl-opt-disable"}},
                                           .saves = {{"out", results_file(runs.size())}}}));
    }
    const auto results = workspace_.run_all(std::move(runs), workspace_.kernel_time);

    std::vector<Part> halves;
    for (std::size_t at = 0; at < parts.size(); ++at) {
      const Part part = parts[at];
      const auto into = answers.begin() + (part.data() - expressions.data());
      if (results[at].ok())
        std::ranges::move(read_slots(results_file(at), part.size(), types), into);
      else if (part.size() == 1)
        into->failure = failure_of(results[at]);
      else if (halves.size() < 2 * max_failing_kernels)
        halves.insert(halves.end(), {part.first(part.size() / 2), part.subspan(part.size() / 2)});
      else
        throw Error(fmt::format("{} cannot compute the expressions: {}", runtime_,
                                failure_of(results[at])));
    }
    parts = std::move(halves);
  }
  return answers;
}

std::vector<Observation> Device::observe(const Expressions& expressions) const {
  const auto answers = compute(expressions);
  std::vector<Observation> observations(answers.size());
  for (std::size_t at = 0; at < answers.size(); ++at) {
    const Expression& expression = *expressions[at];
    const auto& [value, size, failure] = answers[at];
    if (!failure.empty()) {
      observations[at][Aspect::value] = "<error: " + failure + ">";
      continue;
    }
    const bool same_type = value.type == expression.type();
    if (same_type ? !same_value(value, expression.value, expression.ulps)
                  : to_text(value) != to_text(expression.value))
      observations[at][Aspect::value] = to_text(value);
    if (expression.has_fixed_type && !same_type)
      observations[at][Aspect::type] = value.type.name();
    if (same_type && !value.type.is_bool() && size != value.type.size())
      observations[at][Aspect::size] = std::to_string(size);
  }
  return observations;
}

} // namespace cldbg::crosscheck
