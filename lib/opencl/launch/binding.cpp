#include "lib/opencl/launch/binding.hpp"

#include "lib/base/support/excerpt.hpp"

#include <fmt/core.h>
#include <set>

namespace cldbg {
namespace {

void check_sharing(const SourceFunction& signature, const std::vector<Argument>& arguments,
                   std::size_t index, const MemoryByName<MemoryLayout>& earlier) {
  const auto* same = std::get_if<SameAs>(&arguments[index]);
  if (!same)
    return;
  const auto owner = owner_here(signature, arguments, *same);
  if (!owner && !earlier.contains(same->name))
    throw Error(fmt::format("neither this launch nor an earlier one made a buffer or image '{}'",
                            excerpt(same->name)));
  const bool is_image = owner ? std::get<NewMemory>(arguments[*owner]).image.has_value()
                              : earlier.at(same->name)->is_image();
  if (is_image == signature.parameters[index].is_pointer)
    throw Error("a buffer and an image cannot be the same");
}

// testkernel(__global int*) needs no words at all.
bool takes_default_buffer(const SourceFunction& signature) {
  return signature.name == default_kernel && signature.parameters.size() == 1 &&
         signature.parameters[0].space == AddressSpace::global &&
         signature.parameters[0].type.name == "int";
}

} // namespace

ElementType MemoryLayout::type_for(const SourceParameter& parameter) const {
  if (image_)
    return image_->pixel();
  const auto declared = element_type(parameter.type);
  return declared && bytes_ % declared->size == 0 ? *declared : given_type_;
}

Sizes MemoryLayout::shape_for(const ElementType& type) const {
  return image_ ? Sizes(image_->sizes.rbegin(), image_->sizes.rend()) : Sizes{bytes_ / type.size};
}

std::optional<std::size_t> owner_here(const SourceFunction& signature,
                                      const std::vector<Argument>& arguments, const SameAs& same) {
  const auto index = find_parameter(signature, same.name);
  return index && std::holds_alternative<NewMemory>(arguments[*index]) ? index : std::nullopt;
}

std::size_t named_parameter(const SourceFunction& signature, const std::string& name,
                            const std::string& option) {
  if (const auto index = find_parameter(signature, name))
    return *index;
  throw Error(fmt::format("{}: there is no parameter '{}' in {}", option, excerpt(name),
                          format_signature(signature)));
}

MatchedArguments
match_arguments(const SourceFunction& signature, const std::vector<Assignment>& given,
                const Sizes& global, const MemoryByName<MemoryLayout>& earlier,
                const std::function<void(const NewMemory&, const SourceParameter&)>& check) {
  GivenValues values(signature.parameters.size());
  if (takes_default_buffer(signature))
    values[0] = example_value(signature.parameters[0], global, {});
  std::set<std::size_t> on_command_line;
  for (const Assignment& assignment : given) {
    const std::size_t at = named_parameter(signature, assignment.name, "--arg");
    if (assignment.from_command_line && !on_command_line.insert(at).second)
      throw Error("--arg " + signature.parameters[at].name + " is given twice");
    values[at] = assignment.value;
  }

  std::vector<Argument> arguments(values.size());
  std::string faults;
  std::string missing;
  const auto attempt = [&](std::size_t at, const auto& step) {
    try {
      step();
    } catch (const Error& failure) {
      faults += fmt::format("{}--arg {}={}: {}", faults.empty() ? "" : "; ",
                            signature.parameters[at].name, excerpt(*values[at]), failure.what());
      values[at].reset();
      arguments[at] = NullPointer{};
    }
  };
  for (std::size_t at = 0; at < values.size(); ++at) {
    const SourceParameter& parameter = signature.parameters[at];
    if (!values[at])
      missing += (missing.empty() ? "no --arg for " : ", ") + parameter.name;
    else
      attempt(at, [&] {
        arguments[at] = parse_argument(*values[at], parameter);
        if (const auto* memory = std::get_if<NewMemory>(&arguments[at]))
          check(*memory, parameter);
      });
  }
  for (std::size_t at = 0; at < values.size(); ++at)
    attempt(at, [&] { check_sharing(signature, arguments, at, earlier); });
  faults += (faults.empty() || missing.empty() ? "" : "; ") + missing;
  return {std::move(arguments), std::move(values), std::move(faults)};
}

Expectation read_expectation(const Assignment& expected, const ElementType& type, std::size_t bytes,
                             const Tolerance& tolerance) {
  try {
    Expectation expectation = parse_expectation(expected.value, type, tolerance);
    if (const Values& values = expectation.values; values.bytes() != bytes)
      throw Error(fmt::format("that is {} {}, but {} holds {} {}", values.count, values.type.name,
                              expected.name, bytes / type.size, type.name));
    return expectation;
  } catch (const Error& failure) {
    throw Error(
        fmt::format("--expect {}={}: {}", expected.name, excerpt(expected.value), failure.what()));
  }
}

} // namespace cldbg
