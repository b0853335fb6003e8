// What an object's debug information says at one address of a running program.
#pragma once

#include "lib/opencl/source/info.hpp"

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace cldbg {

class DwarfModule;

// Some bytes of a variable. An expression is in C, with registers named as in "$rsp".
struct StoragePiece {
  enum class Kind {
    absent,
    constant,        // TEXT is the bytes themselves.
    memory,          // TEXT is an expression for their address.
    value,           // TEXT is an expression whose low bytes they are.
    vector_register, // TEXT is its name, such as "xmm3" or "v3".
  };
  Kind kind = Kind::absent;
  std::string text;
  std::size_t size = 0;
};

// Where the DWARF says that a variable lies, at one address of the code.
struct Storage {
  enum class Kind {
    none,
    pieces,
    at_entry,       // It is made from a register as that was when the function began.
    invalid,        // It reads a number that is larger than an address.
    not_understood, // libdw cannot read it, or cldbg does not follow an operation or a register.
  };
  Kind kind = Kind::none;
  std::vector<StoragePiece> pieces;
  std::string operations; // Such as "DW_OP_breg7 24, DW_OP_deref". Empty for a constant.
};

// A variable as the DWARF describes it at one address of the code.
struct DescribedVariable {
  std::size_t line = 0;
  std::string type_name;
  SourceType layout; // An enumeration is a scalar with no name.
  Storage storage;
};

struct DescribedFrame {
  std::string function;
  std::size_t line = 0;
};

// All addresses are those of the running program.
class LoadedObject {
public:
  // The program has FUNCTION at ADDRESS. Throws Error if FILE cannot be read or lacks it.
  LoadedObject(const std::filesystem::path& file, const std::string& function,
               std::uint64_t address);
  ~LoadedObject();

  // The paths that the line table has.
  std::set<std::string> source_files() const;
  // Where statements of the line begin. FILE is one of those paths.
  std::set<std::uint64_t> addresses_of(const std::string& file, std::size_t line) const;
  // The function at PC, and those that it was inlined into. None outside the object's DWARF.
  std::vector<DescribedFrame> frames_at(std::uint64_t pc) const;
  // What NAME means in one of these frames, counted from 0.
  std::optional<DescribedVariable> find_variable(std::uint64_t pc, std::size_t frame,
                                                 const std::string& name) const;
  const std::map<std::string, std::int64_t>& enumerators() const { return enumerators_; }

private:
  std::unique_ptr<DwarfModule> module_;
  std::uint64_t bias_ = 0; // From an address in the DWARF to one in the program.
  std::map<std::pair<std::string, std::size_t>, std::set<std::uint64_t>> line_starts_;
  std::map<std::string, std::int64_t> enumerators_;
};

} // namespace cldbg
