// Any VALUE, for any kind of parameter, is refused or gives data that equals itself.
#include "lib/base/support/error.hpp"
#include "lib/opencl/launch/argument.hpp"
#include "lib/opencl/launch/compare.hpp"
#include "lib/opencl/launch/number_list.hpp"
#include "testsuite/self/unit/launch_types.hpp"

#include <cstdlib>

using namespace cldbg;

namespace {

// An Error here would be a fault, so it must not reach the caller.
void check_values(Values values) noexcept {
  values.count = std::min<std::size_t>(values.count, 40);
  std::string bytes(values.bytes(), '\x55');
  values.write_all(bytes.data());
  const std::string printed = format_element(values.type, bytes.data());
  if (compare(values, bytes.data(), {}).mismatches != 0 ||
      compare(parse_values(printed, values.type), bytes.data(), {}).mismatches != 0)
    std::abort();
}

SourceParameter parameter_for(std::uint8_t kind, const SourceType& type) {
  SourceParameter parameter;
  parameter.is_pointer = kind < 4;
  parameter.space = kind == 0 ? AddressSpace::local : AddressSpace::global;
  parameter.type = kind == 4   ? SourceType{SourceType::Kind::image, "image2d_t"}
                   : kind == 5 ? SourceType{SourceType::Kind::sampler, "sampler_t"}
                               : type;
  return parameter;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto types = sample_types();
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  if (size < 2 || input.find('@', 2) != input.npos) // It must not open files.
    return 0;
  const SourceType& type = types[data[0] % types.size()];
  const std::uint8_t kind = data[1] % 9;
  const auto text = input.substr(2);
  try {
    if (kind == 7)
      parse_number_list(text, *element_type(type), "numbers.txt");
    else if (kind == 8)
      check_values(parse_expectation(text, *element_type(type), {}).values);
    else if (const auto argument = parse_argument(text, parameter_for(kind, type));
             const auto* memory = std::get_if<NewMemory>(&argument))
      check_values(memory->content);
  } catch (const Error&) {
  }
  return 0;
}
