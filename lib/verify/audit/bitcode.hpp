// What a module of LLVM's says about the source's lines and variables, read from its text.
#pragma once

#include "lib/observe/recording/index.hpp"

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace cldbg::audit {

struct SourceLine {
  recording::Id file = recording::none;
  std::size_t number = 0;
  auto operator<=>(const SourceLine&) const = default;
};

class Bitcode {
public:
  enum class Location { none, constant, in_code };
  // What a line has. Code generation may rightly fold a trace, such as a cast or an address, into
  // the instruction that uses it.
  enum class Code { none, traces, work };

  // It reads both spellings: calls of llvm.dbg.value, and the records of LLVM 19.
  Bitcode(std::string_view text, const std::vector<recording::File>& files);

  Code code_of(const SourceLine& line) const;

  // Of the variable that is DECLARED there under NAME, before the first instruction of LINE.
  Location location_at(const SourceLine& line, const std::string& name,
                       const SourceLine& declared) const;

private:
  using Variable = std::pair<std::string, SourceLine>;
  class Metadata;

  // From here on, the variable's FRAGMENT is OPERAND.
  struct Binding {
    Variable variable;
    std::string fragment, operand;
  };
  struct Block {
    std::vector<Binding> bindings;
    std::set<std::string> predecessors;
  };
  using Function = std::map<std::string, Block>; // By label. The first block has none.
  struct Position {
    std::size_t function;
    std::string block;
    std::size_t bindings_before;
  };

  void read_instruction(std::string_view text, const std::string& block, const Metadata& metadata);
  std::set<std::string> operands_at(const Position& position, const Variable& variable,
                                    const std::string& fragment) const;

  std::vector<Function> functions_;
  std::map<SourceLine, Position> first_instructions_;
  std::set<SourceLine> lines_with_work_;
  std::set<Variable> in_memory_; // For their whole lives.
  std::map<Variable, std::set<std::string>> fragments_;
};

} // namespace cldbg::audit
