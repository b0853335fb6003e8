#include "lib/verify/generate/generator.hpp"

#include "lib/verify/generate/shapes.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::generate {
namespace {

constexpr int group_size = 4;
constexpr int max_nesting = 2;
constexpr clc::Type word_type{Scalar::u32, 1};

// Where a statement stands.
struct Context {
  int nesting = 0;
  bool is_uniform = false; // Every work-item of the group comes here, so a barrier may.
  bool can_leave_loop = false;
};

struct Helper {
  std::string name;
  clc::Type result;
  std::vector<Shape> parameters;
  std::optional<clc::Type> written; // What a last parameter points to.
};

class ProgramMaker : SeededChoices {
public:
  using SeededChoices::SeededChoices;

  Program make() && {
    for (std::size_t count = 1 + below(2); count > 0; --count)
      add_record();
    records_.push_back(union_shape(program_));
    for (std::size_t count = 1 + below(2); count > 0; --count)
      add_helper();
    add_kernel();
    return std::move(program_);
  }

private:
  std::string new_name(char letter) { return letter + std::to_string(++names_); }

  void show(const std::vector<Access>& parts) {
    visible_.insert(visible_.end(), parts.begin(), parts.end());
  }

  Shape any_shape() {
    if (!records_.empty() && one_in(5))
      return pick(records_);
    const Shape plain = plain_shape(expressions_.any_type());
    if (!one_in(6))
      return plain;
    const Shape row = array_shape(plain, 2 + below(2));
    return one_in(4) ? array_shape(row, 2) : row;
  }

  void add_record() {
    std::vector<Shape> members(2 + below(2));
    for (Shape& member : members)
      member = any_shape();
    records_.push_back(struct_shape(members, program_));
  }

  // An aggregate gets simple values, or else its initialiser would fill a page.
  std::vector<Expression> initial_values(const Shape& shape) {
    std::vector<Expression> values;
    for (const clc::Type type : shape.initialised)
      values.push_back(expressions_.value(type, shape.initialised.size() == 1 ? 2 : 0));
    return values;
  }

  Statement declaration() {
    const Shape shape = any_shape();
    const std::string name = new_name('v');
    const bool is_written_later =
        shape.initialised.size() == 1 && shape.initialiser == "$" && one_in(5);
    const std::string assignment = is_written_later ? ";\n" + name + " = " : " = ";
    Statement statement{.form = shape.declaration(name) + assignment + shape.initialiser + ";",
                        .expressions = initial_values(shape),
                        .declares = name};
    show(shape.parts_of(name));
    return statement;
  }

  template <typename Wanted>
  std::optional<Access> any_writable(Wanted is_wanted) {
    std::vector<Access> fitting;
    for (const Access& access : visible_)
      if (access.is_writable && is_wanted(access))
        fitting.push_back(access);
    return fitting.empty() ? std::nullopt : std::optional(pick(fitting));
  }

  Statement assignment() {
    const auto target = any_writable([](const Access&) { return true; });
    if (!target)
      return declaration();
    const char* compound = target->type.is_float() ? "$ += $;" : "$ ^= $;";
    return {.form = one_in(3) ? compound : "$ = $;",
            .expressions = {expressions_.place(*target), expressions_.value(target->type)}};
  }

  Statement pointer_declaration() {
    const auto target = any_writable([](const Access& access) { return access.is_addressable; });
    if (!target)
      return declaration();
    const std::string name = new_name('p');
    Statement statement{.form = fmt::format("{} *{} = &$;", target->type.name(), name),
                        .expressions = {expressions_.place(*target)},
                        .declares = name};
    show({{.form = "(*" + name + ")", .type = target->type, .variable = name}});
    return statement;
  }

  // A helper may write through its pointer, so its call is a statement of its own.
  Statement call() {
    if (helpers_.empty())
      return declaration();
    const Helper helper = pick(helpers_);
    const std::string name = new_name('r');
    Statement statement{.declares = name};
    std::string arguments;
    for (const Shape& parameter : helper.parameters) {
      const std::string literal = parameter.initialiser == "$" ? "" : "(" + parameter.type + ")";
      arguments += (arguments.empty() ? "" : ", ") + literal + parameter.initialiser;
      for (Expression& value : initial_values(parameter))
        statement.expressions.push_back(std::move(value));
    }
    if (helper.written) {
      const std::string target = new_name('w');
      statement.form = fmt::format("{} {} = 0;\n", helper.written->name(), target);
      arguments += ", &" + target;
    }
    statement.form +=
        fmt::format("{} {} = {}({});", helper.result.name(), name, helper.name, arguments);
    show(plain_shape(helper.result).parts_of(name));
    return statement;
  }

  Statement branch(Context context) {
    const Context inner{context.nesting + 1, false, context.can_leave_loop};
    if (one_in(4))
      return {.form =
                  "switch ($) {\ncase 0: {\n@\n  break;\n}\ncase 1: {\n@\n}\ndefault:\n  break;\n}",
              .expressions = {expressions_.index(3)},
              .blocks = {block(inner), block(inner)}};
    if (one_in(2))
      return {.form = "if ($) {\n@\n}",
              .expressions = {expressions_.condition()},
              .blocks = {block(inner)}};
    return {.form = "if ($) {\n@\n} else {\n@\n}",
            .expressions = {expressions_.condition()},
            .blocks = {block(inner), block(inner)}};
  }

  Statement loop(Context context) {
    constexpr const char* forms[] = {"for (int {0} = 0; {0} < {1}; {0}++) {{\n@\n}}",
                                     "for (int {0} = {1}; {0} > 0; --{0}) {{\n@\n}}",
                                     "int {0} = {1};\nwhile ({0}-- > 0) {{\n@\n}}",
                                     "int {0} = 0;\ndo {{\n@\n}} while (++{0} < {1});"};
    const std::string counter = new_name('i');
    const std::size_t trips = 2 + below(3);
    const bool is_uniform = context.is_uniform && one_in(2);
    Statement statement{.form = fmt::format(fmt::runtime(pick(forms)), counter, trips),
                        .declares_inside = {counter}};
    if (!is_uniform)
      statement.declares_inside.push_back(loop_to_leave);
    show({{.form = counter, .type = clc::int_type, .variable = counter, .is_writable = false}});
    statement.blocks = {block({context.nesting + 1, is_uniform, !is_uniform})};
    visible_.pop_back();
    return statement;
  }

  Statement jump() {
    return {.form = one_in(2) ? "if ($)\n  break;" : "if ($)\n  continue;",
            .expressions = {expressions_.condition()},
            .needs = {loop_to_leave}};
  }

  // The second barrier keeps the next exchange from racing with this one.
  Statement exchange() {
    has_exchange_ = true;
    const std::string name = new_name('n');
    const std::size_t distance = 1 + below(group_size - 1);
    Statement statement{.form = fmt::format("shared[lid] = $;\nbarrier(CLK_LOCAL_MEM_FENCE);\n"
                                            "uint {} = shared[(lid + {}) % {}];\n"
                                            "barrier(CLK_LOCAL_MEM_FENCE);",
                                            name, distance, group_size),
                        .expressions = {expressions_.value(word_type)},
                        .needs = {"shared", "lid"},
                        .declares = name};
    show(plain_shape(word_type).parts_of(name));
    return statement;
  }

  Statement any_statement(Context context) {
    if (context.is_uniform && one_in(7))
      return one_in(3) ? Statement{.form = "barrier(CLK_LOCAL_MEM_FENCE);"} : exchange();
    if (context.can_leave_loop && one_in(8))
      return jump();
    if (context.nesting < max_nesting && one_in(4))
      return one_in(2) ? loop(context) : branch(context);
    if (one_in(7))
      return call();
    if (one_in(9))
      return pointer_declaration();
    return one_in(2) ? declaration() : assignment();
  }

  void add_statements(Block& body, std::size_t count, Context context) {
    while (count-- > 0)
      body.push_back(any_statement(context));
  }

  Block block(Context context) {
    const std::size_t outer = visible_.size();
    Block body;
    add_statements(body, 1 + below(3), context);
    visible_.resize(outer);
    return body;
  }

  void add_helper() {
    visible_.clear();
    Helper helper{.name = fmt::format("helper{}", helpers_.size() + 1),
                  .result = expressions_.any_type()};
    Function function{.name = helper.name};
    std::string list;
    for (std::size_t count = 1 + below(2); count > 0; --count) {
      const Shape shape = one_in(4) ? pick(records_) : plain_shape(expressions_.any_type());
      const std::string name = function.parameters.emplace_back(new_name('a'));
      list += (list.empty() ? "" : ", ") + shape.declaration(name);
      helper.parameters.push_back(shape);
      show(shape.parts_of(name));
    }
    if (one_in(3)) {
      helper.written = expressions_.any_type();
      list += fmt::format(", {} *target", helper.written->name());
      function.parameters.emplace_back("target");
      show({{.form = "(*target)", .type = *helper.written, .variable = "target"}});
    }
    function.signature = fmt::format("{} {}({})", helper.result.name(), helper.name, list);
    add_statements(function.body, 1 + below(3), {.nesting = 1});
    function.result = {expressions_.value(helper.result)};
    program_.functions.push_back(std::move(function));
    helpers_.push_back(std::move(helper));
  }

  void add_kernel() {
    Function kernel{
        .name = "generated",
        .signature =
            "__kernel void generated(__global const uint *in, __global uint *out, int bias)",
        .parameters = {"in", "out", "bias"},
        .body = {
            {.form = fmt::format("__local uint shared[{}];", group_size), .declares = "shared"},
            {.form = "uint lid = get_local_id(0);", .declares = "lid"},
            {.form = "uint own = in[get_global_id(0)];", .declares = "own"}}};
    visible_ = {{.form = "lid", .type = word_type, .variable = "lid", .is_writable = false},
                {.form = "own", .type = word_type, .variable = "own"},
                {.form = "bias", .type = clc::int_type, .variable = "bias"}};
    add_statements(kernel.body, 5 + below(4), {.is_uniform = true});
    // Where PoCL 6 has its assertions, as in Debian 13, an unused __local variable aborts its
    // unoptimised build (isAutomaticLocal in LLVMUtils.cc), and nothing could be audited.
    if (!has_exchange_)
      kernel.body.erase(kernel.body.begin());
    for (int stores = 0; stores < 2; ++stores)
      kernel.body.push_back(
          {.form = "out[get_global_id(0)] += $;", .expressions = {expressions_.value(word_type)}});
    program_.functions.push_back(std::move(kernel));
    program_.launch = fmt::format(
        "--global {0} --local {1} --arg in=random:{0}:{2} --arg out=zeros:{0} --arg bias=-7",
        2 * group_size, group_size, below(1000));
  }

  Program program_;
  bool has_exchange_ = false;
  std::vector<Shape> records_;
  std::vector<Helper> helpers_;
  std::vector<Access> visible_;
  ExpressionMaker expressions_{*this, visible_};
  int names_ = 0;
};

} // namespace

Program generate_program(std::uint64_t seed) {
  return ProgramMaker(seed).make();
}

} // namespace cldbg::generate
