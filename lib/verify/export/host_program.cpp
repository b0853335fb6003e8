#include "lib/verify/export/host_program.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/harness/known/page.hpp"
#include "lib/opencl/clc/value.hpp"
#include "lib/opencl/launch/binding.hpp"
#include "lib/verify/export/quoting.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <fmt/ranges.h>
#include <span>

namespace cldbg::exported {
namespace {

constexpr std::size_t max_data_mib = 4;

std::string bytes_of(const Values& values) {
  if (values.bytes() > max_data_mib << 20)
    throw Error(fmt::format("an exported buffer may have {} MiB", max_data_mib));
  std::string bytes(values.bytes(), '\0');
  values.write_all(bytes.data());
  return bytes;
}

bool has_nan(const ElementType& type, const std::string& bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += type.size)
    for (const Leaf& leaf : type.leaves)
      if (std::isnan(load_number(leaf.scalar, &bytes[at + leaf.offset])))
        return true;
  return false;
}

// An array of ints or floats where C can spell the bytes so, and else of bytes.
std::string c_array(const std::string& name, const std::string& bytes, Scalar scalar) {
  if ((scalar != Scalar::i32 && scalar != Scalar::f32) || bytes.size() % size_of(scalar) != 0)
    scalar = Scalar::u8;
  std::vector<std::string> numbers;
  for (std::size_t at = 0; at < bytes.size(); at += size_of(scalar)) {
    if (!std::isfinite(load_number(scalar, &bytes[at])))
      return c_array(name, bytes, Scalar::u8);
    numbers.push_back(to_source(clc::load_value({scalar}, &bytes[at])));
  }
  constexpr std::size_t width = 76;
  const std::string lines = known::wrapped(fmt::format("{}", fmt::join(numbers, ", ")), width);
  return fmt::format("static const cl_{} {}[] = {{\n  {}\n}};\n", name_of(scalar), name,
                     fmt::join(split(trim(lines), '\n'), "\n  "));
}

Scalar common_scalar(const ElementType& type) {
  return type.has_one_scalar_type() ? type.leaves[0].scalar : Scalar::u8;
}

std::string c_sizes(const Sizes& sizes) {
  return sizes.empty() ? "NULL" : fmt::format("(size_t[]) {{{}}}", fmt::join(sizes, ", "));
}

// "image2d_array_t" is CL_MEM_OBJECT_IMAGE2D_ARRAY.
std::string image_kind(const SourceType& type) {
  std::string name = type.name.substr(0, std::string_view("image2d").size());
  if (type.name.find("_buffer") != type.name.npos)
    throw Error("an image in a buffer cannot be exported");
  if (type.name.find("_array") != type.name.npos)
    name += "_array";
  std::ranges::transform(name, name.begin(), [](char letter) { return std::toupper(letter); });
  return "CL_MEM_OBJECT_" + name;
}

std::string serial_settings() {
  std::size_t count = 0;
  const cldbg_profile* profiles = cldbg_profiles(&count);
  std::string lines;
  for (const cldbg_profile& profile : std::span(profiles, count))
    for (const std::string& word : split_words(profile.serial_environment))
      lines += fmt::format("  setenv ({}, {}, 0);\n", c_string(word.substr(0, word.find('='))),
                           c_string(word.substr(word.find('=') + 1)));
  return lines;
}

// Runtimes do not agree on quotes in options, so macros are defined in the source.
std::string prelude_of(const BuildSettings& build) {
  std::string prelude;
  for (const std::string& define : build.defines) {
    const auto equals = define.find('=');
    prelude += fmt::format("#define {} {}\n", define.substr(0, equals),
                           equals == define.npos ? "1" : define.substr(equals + 1));
  }
  return prelude;
}

class HostWriter {
public:
  HostProgram write(const HostRequest& request) {
    body_ = "  /* Work-items run in order, on one thread.  */\n" + serial_settings() + "\n";
    say("host_open (argc, argv);");
    for (const auto& feature : request.features)
      say_extra("host_require ({});", c_string(feature));
    std::string options = request.is_optimised ? "-g" : "-g -cl-opt-disable";
    for (const auto& folder : request.build.include_folders)
      options += " -I " + folder;
    say("host_build ({}, {}, {});", c_string(request.kernel), c_string(prelude_of(request.build)),
        c_string(trim(options + " " + request.build.options)));
    for (const auto& [launch, signature] : request.launches) {
      try {
        add_launch(launch, signature);
      } catch (const Error& failure) {
        throw error_at(request.file, std::max<std::size_t>(launch.line, 1), failure.what());
      }
    }
    return {fmt::format("/* Runs {}.  Its argument is the folder of this file.  */\n\n"
                        "#include \"{}\"\n\n{}{}int\nmain (int argc, char **argv)\n"
                        "{{\n{}  return 0;\n}}\n",
                        request.kernel, needs_extras_ ? "cl-extras.h" : "cl-host.h", data_,
                        data_.empty() ? "" : "\n", body_),
            checks_all_, needs_extras_};
  }

private:
  // A buffer or an image of the C program.
  struct Variable : MemoryLayout {
    std::string name;
  };

  template <typename... Words>
  void say(fmt::format_string<Words...> format, Words&&... words) {
    body_ += "  " + fmt::format(format, std::forward<Words>(words)...) + "\n";
  }

  // For a call that cl-extras.h has.
  template <typename... Words>
  void say_extra(fmt::format_string<Words...> format, Words&&... words) {
    needs_extras_ = true;
    say(format, std::forward<Words>(words)...);
  }

  std::string new_name(std::string_view stem) { return fmt::format("{}_{}", stem, ++names_); }

  std::string add_data(const std::string& bytes, Scalar scalar) {
    const std::string name = new_name("values");
    data_ += c_array(name, bytes, scalar);
    return name;
  }

  void add_launch(const Launch& launch, const SourceFunction& signature) {
    for (const Sizes& sizes : {launch.local, launch.offset})
      if (!sizes.empty() && sizes.size() != launch.global.size())
        throw Error("--global, --local and --offset differ in their number of dimensions");
    const auto [arguments, values, faults] = match_arguments(
        signature, launch.arguments, launch.global, layouts_of(earlier_), [](auto&, auto&) {});
    if (!faults.empty())
      throw Error(faults);
    body_ += "\n";
    say("host_choose_kernel ({});", c_string(signature.name));
    const auto memory =
        memory_for(signature, arguments, earlier_, [this](auto& wanted, auto& parameter) {
          return std::make_shared<Variable>(add_memory(wanted, parameter));
        });
    for (std::size_t at = 0; at < arguments.size(); ++at)
      if (memory[at])
        say("host_argument ({}, sizeof (cl_mem), &{}.handle);", at, memory[at]->name);
      else
        add_plain_argument(at, arguments[at], signature.parameters[at]);
    say("host_launch ({}, {}, {}, {});", launch.global.size(), c_sizes(launch.offset),
        c_sizes(launch.global), c_sizes(launch.local));
    for (const Assignment& each : launch.expectations) {
      const std::size_t at = parameter_with_memory(signature, memory, each.name, "--expect");
      add_expectation(signature.parameters[at], each.value, launch, *memory[at]);
    }
    keep_memory(signature, memory, earlier_);
  }

  Variable add_memory(const NewMemory& memory, const SourceParameter& parameter) {
    const std::string bytes = bytes_of(memory.content);
    const bool is_zeros = bytes.find_first_not_of('\0') == bytes.npos;
    const std::string content =
        is_zeros ? "NULL" : add_data(bytes, common_scalar(memory.content.type));
    Variable variable{MemoryLayout(memory), new_name("memory")};
    if (!memory.image) {
      say("struct host_memory {} = host_buffer ({}, {});", variable.name, bytes.size(), content);
      return variable;
    }
    Sizes region = memory.image->sizes;
    region.resize(3, 1);
    say_extra("struct host_memory {} = host_image ({}, {}, {}, {}, {:#x}, {:#x});", variable.name,
              bytes.size(), content, image_kind(parameter.type), c_sizes(region),
              memory.image->format.image_channel_order,
              memory.image->format.image_channel_data_type);
    return variable;
  }

  void add_plain_argument(std::size_t at, const Argument& argument,
                          const SourceParameter& parameter) {
    if (const auto* value = std::get_if<ByValue>(&argument)) {
      const auto type = element_type(parameter.type);
      say("host_argument ({}, {}, {});", at, value->bytes.size(),
          add_data(value->bytes, type ? common_scalar(*type) : Scalar::u8));
    } else if (const auto* local = std::get_if<LocalMemory>(&argument)) {
      say("host_argument ({}, {}, NULL);", at, local->bytes);
    } else if (const auto* sampler = std::get_if<SamplerSettings>(&argument)) {
      say_extra("host_sampler_argument ({}, {:d}, {:#x}, {:#x});", at, sampler->normalized,
                sampler->addressing, sampler->filter);
    } else {
      say("host_argument ({}, sizeof (cl_mem), NULL);", at);
    }
  }

  void add_expectation(const SourceParameter& parameter, const std::string& text,
                       const Launch& launch, const Variable& memory) {
    const auto [values, tolerance] = read_expectation(
        {parameter.name, text}, memory.type_for(parameter), memory.bytes(), launch.tolerance);
    const std::string bytes = bytes_of(values);
    if (tolerance != Tolerance() || has_nan(values.type, bytes)) {
      checks_all_ = false;
      return;
    }
    std::string is_padding(values.type.size, 1);
    for (const Leaf& leaf : values.type.leaves)
      is_padding.replace(leaf.offset, size_of(leaf.scalar), size_of(leaf.scalar), '\0');
    const std::string expected = add_data(bytes, common_scalar(values.type));
    say_extra("host_expect ({}, {}, {}, {}, {});", c_string(parameter.name), memory.name, expected,
              values.type.size,
              values.type.has_padding() ? add_data(is_padding, Scalar::u8) : "NULL");
  }

  std::string data_, body_;
  MemoryByName<Variable> earlier_;
  std::size_t names_ = 0;
  bool checks_all_ = true, needs_extras_ = false;
};

} // namespace

HostProgram write_host_program(const HostRequest& request) {
  return HostWriter().write(request);
}

} // namespace cldbg::exported
