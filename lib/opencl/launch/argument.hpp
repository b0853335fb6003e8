// What a VALUE means for one parameter of a kernel.
#pragma once

#include "lib/opencl/launch/images.hpp"
#include "lib/opencl/launch/memory_facts.hpp"
#include "lib/opencl/launch/values.hpp"

#include <variant>

namespace cldbg {

struct ByValue {
  std::string bytes;
};

struct LocalMemory {
  std::size_t bytes;
};

struct NullPointer {};

// The buffer or image of another parameter, in this launch or an earlier one.
struct SameAs {
  std::string name;
};

// A new buffer, or an image if it has a shape.
struct NewMemory {
  Values content;
  std::optional<ImageShape> image;
  MemoryFacts facts;
};

using Argument =
    std::variant<ByValue, LocalMemory, NullPointer, SameAs, NewMemory, SamplerSettings>;

struct Expectation {
  Values values;
  Tolerance tolerance;
};

// These throw Error with the cause alone.
Argument parse_argument(std::string_view text, const SourceParameter& parameter);
Expectation parse_expectation(std::string_view text, const ElementType& type, Tolerance tolerance);

// The index of the parameter that NAME names or numbers.
std::optional<std::size_t> find_parameter(const SourceFunction& kernel, std::string_view name);

// Whether the parameter is a __global or __constant buffer, or an image.
bool takes_memory(const SourceParameter& parameter);

// Whether its type lets a kernel write to the buffer or the image.
bool may_write(const SourceParameter& parameter);

// A VALUE that the parameter takes, in a launch of these sizes.
std::string example_value(const SourceParameter& parameter, const Sizes& global,
                          const Sizes& local);

// "add(__global int* a, int n)"
std::string format_signature(const SourceFunction& kernel);

} // namespace cldbg
