// Inline assembler works on temporaries, so its operands are read and written as any others are:
//
//   asm("..." : "=r"(a[i]) : "r"(x));   becomes   t0 = x; asm("..." : "=r"(t1) : "r"(t0)); a[i] =
//   t1;
#include "lib/observe/instrument/assembler.hpp"
#include "lib/observe/instrument/checks/statements.hpp"

#include <fmt/core.h>

namespace cldbg::instrument::checker {

void CheckedFunction::check_assembler(OpenStatement& open) {
  const Statement& statement = *open.statement;
  MemoryCode& memory = expressions_.memory;
  if (takes_address(unit_, statement.cursor))
    for (const FaultKind kind : {FaultKind::invalid_access, FaultKind::race})
      program_.add_gap(kind, fmt::format("the inline assembler at line {} takes an address",
                                         statement.first_line));
  std::string unwritten; // Of all inputs.
  std::vector<std::function<void()>> stores;
  for (const AssemblerOperand& operand : assembler_operands(unit_, statement.cursor)) {
    const CXCursor cursor = operand.cursor;
    const SourceType type = layout_of_value(cursor);
    if (expressions_.is_constant(cursor))
      continue;
    if (is_aggregate(type) || (operand.is_written && type.kind == SourceType::Kind::pointer))
      throw program_.refusal(cursor, "this operand of inline assembler, which is no number");
    Value value;
    *open.before += as_statement([&] {
      if (!operand.is_written) {
        value = expressions_.held(expressions_.value(cursor), cursor);
        return;
      }
      Target place = expressions_.target(cursor);
      const std::string valid = memory.guard(place, SiteRole::write);
      value = operand.is_read ? expressions_.held(memory.load(place, valid), cursor)
                              : Value{code_.temporary(type.name)};
      stores.emplace_back([&, place, valid, text = value.text] {
        memory.store(place, valid,
                     {text, unwritten.empty() ? "" : "__cldbg_any(" + unwritten + ")"});
      });
    });
    unwritten = either(unwritten, lanes_of(value.unwritten, type));
    edit(span_of(cursor), value.text);
  }
  for (const auto& store : stores)
    open.after += as_statement(store);
}

} // namespace cldbg::instrument::checker
