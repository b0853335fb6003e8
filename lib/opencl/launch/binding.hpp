// Which value and which memory each parameter of a kernel gets in a launch. The runner follows this
// with OpenCL calls, and "cldbg export" with lines of C. All of it throws Error.
#pragma once

#include "lib/base/support/error.hpp"
#include "lib/opencl/launch/argument.hpp"

#include <map>
#include <memory>

namespace cldbg {

// A buffer or an image, without its contents.
class MemoryLayout {
public:
  explicit MemoryLayout(const NewMemory& wanted)
      : given_type_(wanted.content.type), bytes_(wanted.content.bytes()), image_(wanted.image) {}

  std::size_t bytes() const { return bytes_; }
  bool is_image() const { return image_.has_value(); }
  // The type of its elements when it is passed as PARAMETER.
  ElementType type_for(const SourceParameter& parameter) const;
  // The number of such elements in each dimension, the slowest first.
  Sizes shape_for(const ElementType& type) const;

protected:
  ElementType given_type_;
  std::size_t bytes_;
  std::optional<ImageShape> image_;
};

// MEMORY derives from MemoryLayout. The list has an entry for each parameter, which is null unless
// that has memory. The map has the memory of earlier launches, by their parameters' names.
template <class Memory>
using MemoryList = std::vector<std::shared_ptr<Memory>>;
template <class Memory>
using MemoryByName = std::map<std::string, std::shared_ptr<Memory>>;

MemoryByName<MemoryLayout> layouts_of(const auto& earlier) {
  return {earlier.begin(), earlier.end()};
}

using GivenValues = std::vector<std::optional<std::string>>;

// Both lists have an entry for each parameter.
struct MatchedArguments {
  std::vector<Argument> arguments;
  GivenValues values; // The text of each argument that is there and right.
  std::string faults; // What is wrong with the others. Unless it is empty, there is no launch.
};

// CHECK may refuse new memory.
MatchedArguments
match_arguments(const SourceFunction& signature, const std::vector<Assignment>& given,
                const Sizes& global, const MemoryByName<MemoryLayout>& earlier,
                const std::function<void(const NewMemory&, const SourceParameter&)>& check);

// The other parameter of this launch that "same:NAME" refers to, if that has memory of its own.
std::optional<std::size_t> owner_here(const SourceFunction& signature,
                                      const std::vector<Argument>& arguments, const SameAs& same);

// MAKE turns a NewMemory and its parameter into memory.
template <class Memory>
MemoryList<Memory> memory_for(const SourceFunction& signature,
                              const std::vector<Argument>& arguments,
                              const MemoryByName<Memory>& earlier, const auto& make) {
  MemoryList<Memory> memory(arguments.size());
  for (std::size_t at = 0; at < arguments.size(); ++at)
    if (const auto* wanted = std::get_if<NewMemory>(&arguments[at]))
      memory[at] = make(*wanted, signature.parameters[at]);
  for (std::size_t at = 0; at < arguments.size(); ++at)
    if (const auto* same = std::get_if<SameAs>(&arguments[at])) {
      const auto owner = owner_here(signature, arguments, *same);
      memory[at] = owner ? memory[*owner] : earlier.at(same->name);
    }
  return memory;
}

template <class Memory>
void keep_memory(const SourceFunction& signature, const MemoryList<Memory>& memory,
                 MemoryByName<Memory>& earlier) {
  for (std::size_t at = 0; at < memory.size(); ++at)
    if (memory[at])
      earlier[signature.parameters[at].name] = memory[at];
}

// The index of the parameter that OPTION names.
std::size_t named_parameter(const SourceFunction& signature, const std::string& name,
                            const std::string& option);

std::size_t parameter_with_memory(const SourceFunction& signature, const auto& memory,
                                  const std::string& name, const std::string& option) {
  const std::size_t at = named_parameter(signature, name, option);
  if (!memory[at])
    throw Error(option + " " + signature.parameters[at].name +
                ": only a __global or __constant buffer or an image can be read after the launch");
  return at;
}

// What --expect wants of memory that has BYTES, in elements of TYPE.
Expectation read_expectation(const Assignment& expected, const ElementType& type, std::size_t bytes,
                             const Tolerance& tolerance);

} // namespace cldbg
