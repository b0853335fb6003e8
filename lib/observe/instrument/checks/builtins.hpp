#pragma once

#include "lib/observe/instrument/checks/expressions.hpp"

namespace cldbg::instrument::checker {

// Throws Error for a function that takes a pointer and is not known.
Value checked_builtin(CXCursor call, Expressions& expressions);

// The text for KnownArgument::note of an image or a sampler.
std::string note_of_handle(CXCursor handle, CheckedProgram& program);

// One call. Its arguments have been evaluated, and each number is a constant or a temporary.
class BuiltinCall {
public:
  BuiltinCall(CXCursor call, Expressions& expressions);
  Value check();

private:
  // builtins.cpp: functions of values, and barriers.
  Value computation();
  std::string selection_mask();
  std::string shuffle_mask();
  std::string shuffled_lane() const;
  Value collective();
  std::string agreed(const std::string& own);
  void require_uniform(std::size_t argument);
  void require_broadcaster(std::size_t argument);
  void meet();

  // memory_builtins.cpp
  Value vector_access(bool stores);
  checks::Site::Scope scope_of_atomic(AddressSpace space);
  Value atomic();
  Value second_result();
  Value wait();
  Value async_copy();
  Target pointed_to(std::size_t argument, const std::string& offset = "0");

  // image_builtins.cpp
  struct Coordinate {
    std::string text, size;
    bool is_clamped; // Whatever the sampler.
  };
  Value image_access(bool writes);
  std::vector<Coordinate> coordinates(std::size_t argument, const std::string& sampler_note);
  void require_right_to_image(bool writes, const std::string& sampler_note);
  std::string note_pixel(const std::vector<Coordinate>& place, bool writes, std::size_t site);

  bool is_one_of(std::initializer_list<std::string_view> names) const;
  std::size_t invalid_read_site(const std::string& deed);
  std::size_t unwritten_argument_site();
  void require_written_arguments();
  std::string call_text() const;
  // Makes the call if VALID holds, between the steps of BEFORE and AFTER. Else the result is 0.
  Value call_if(const std::string& valid, const std::function<void()>& before = {},
                const std::function<void()>& after = {});

  CXCursor call_;
  std::string name_;
  SourceType result_type_;
  Expressions& expressions_;
  CheckedProgram& program_;
  FunctionCode& code_;
  MemoryCode& memory_;
  std::vector<CXCursor> cursors_;
  std::vector<SourceType> types_;
  std::vector<Value> arguments_;
};

} // namespace cldbg::instrument::checker
