// The program's OpenCL calls, seen after they have returned, and the host's mistakes in them.
#pragma once

#include "lib/observe/check/kinds.hpp"
#include "lib/observe/layer/layer.hpp"

#include <cstdint>
#include <span>

namespace cldbg::layer {

// An argument of any OpenCL function.
struct CallArgument {
  enum class Kind { number, pointer, text, queue, kernel, memory, wait_list, event_place };
  Kind kind = Kind::number;
  std::uint64_t bits = 0;

  template <typename Pointer>
  Pointer as() const {
    return reinterpret_cast<Pointer>(bits); // NOLINT(performance-no-int-to-ptr)
  }
};

struct Call {
  std::string_view name;
  std::span<const CallArgument> arguments;
  CallArgument result;
  cl_int code = CL_SUCCESS;
};

// Makes TABLE count launches and look for mistakes, around the calls that it has.
void watch_calls(cl_icd_dispatch& table);

// The number of the launch that this thread is making. A process counts its launches from 1.
std::uint64_t launch_number();
void number_next_launch(std::uint64_t number);

struct Mistake {
  const char* kind;  // A key of the JSON: docs/programs.md.
  std::string place; // Mistakes of one kind and place are the same mistake.
  std::string description;
  std::uint64_t launch = 0; // The last one that the process had begun.
  // If it has some, it is no mistake, but the reason why these kinds cannot be found any more.
  std::vector<checks::Kind> unchecked;
};

// Each layer defines this. It hears of every repetition.
void report_mistake(const Mistake& mistake);

// Whether no mistake that is the same was given to this function before.
bool is_new(const Mistake& mistake);

struct ParameterUse {
  enum class Access { reads, may_write, unknown };
  std::string name;
  Access access = Access::unknown;
};

// Each layer defines this, from what it knows of the source. The list may be too short.
std::vector<ParameterUse> parameter_uses(cl_kernel kernel);

} // namespace cldbg::layer
