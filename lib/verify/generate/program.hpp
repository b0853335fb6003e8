// A generated kernel as a tree. It is well defined by construction, and stays so when any statement
// is taken out or any expression becomes a constant, which is what lets it be shrunk.
#pragma once

#include <string>
#include <vector>

namespace cldbg::generate {

struct Expression {
  std::string form; // Its text, with a '$' for each operand.
  std::vector<Expression> operands;
  std::string needs;    // The variable that the form names, if any.
  std::string constant; // A literal of its type. Empty if none can stand for it, as for a pointer.
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  std::string form; // Its lines, with a '$' for each expression and a line "@" for each block.
  std::vector<Expression> expressions;
  std::vector<Block> blocks;
  std::vector<std::string> needs;           // The names that the form uses.
  std::string declares;                     // A name for the statements after it.
  std::vector<std::string> declares_inside; // Names for its blocks.
};

// What "break" and "continue" need. A loop that holds a barrier does not declare it.
inline const std::string loop_to_leave = "a loop to leave";

struct Function {
  std::string name;
  std::string signature;
  std::vector<std::string> parameters;
  Block body;
  std::vector<Expression> result; // One for a helper, and none for the kernel.
};

struct TypeDefinition {
  std::string name;
  std::string text;
};

struct Program {
  std::string launch; // The words of its launch line.
  std::vector<TypeDefinition> types;
  std::vector<Function> functions; // Each calls only those before it, and the kernel is last.
};

// The source, without the types and functions that the kernel does not reach.
std::string source_of(const Program& program);

// Takes out each statement that needs a name which is no longer declared. Where only an expression
// needs it, that becomes a constant.
void drop_undeclared_uses(Program& program);

} // namespace cldbg::generate
