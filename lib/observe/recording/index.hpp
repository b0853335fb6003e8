// The index of a program: its functions, the sites at which a work-item can be, and its variables.
// The walk of lib/observe/instrument makes it for each emitter, so a live session and a recording
// agree on all three. An offset counts the bytes of the program's preprocessed text.
//
// Each Id in an index names an entry that exists. Region::outer and the parts of a DeclaredType
// name an earlier entry of their own list, so no chain is a circle. check.hpp asserts both.
#pragma once

#include "lib/opencl/source/info.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cldbg::recording {

// A place in one of Index's lists.
using Id = std::uint32_t;
constexpr Id none = UINT32_MAX;

constexpr std::size_t pointer_size = 8;

struct File {
  std::string name; // Absolute, on the machine that made the index.
  std::string text; // Only a recording has it, and only if the file could be read.
  bool operator==(const File&) const = default;
};

struct Place {
  Id file = 0;
  std::uint32_t line = 0;
  std::uint32_t offset = 0;
  bool operator==(const Place&) const = default;
};

// The offsets from BEGIN up to END, which is not among them.
struct Extent {
  std::uint32_t begin = 0, end = 0;
  bool contains(std::uint32_t offset) const { return begin <= offset && offset < end; }
};

// A type as the source declares it, for a debugger to show. A SourceType has only the layout.
struct DeclaredType {
  enum class Kind {
    built_in,    // NAME is "unsigned int" or "float4". Any other name stands for SIZE bytes.
    pointer,     // To TARGET.
    array,       // Of SIZE elements of TARGET.
    constant,    // "const TARGET".
    changing,    // "volatile TARGET".
    alias,       // A typedef of TARGET.
    enumeration, // TARGET is its integer type, and MEMBERS are its enumerators.
    structure,   // The tag alone, which pointers can lead to before the definition.
    union_type,  // Likewise.
    definition,  // It gives TARGET, which is such a tag, its MEMBERS and its SIZE.
    restricted,  // "TARGET restrict".
  };
  struct Member {
    std::string name;
    std::uint64_t value = 0; // An enumerator's bits, or a member's offset.
    Id type = none;          // An enumerator has neither this nor a size.
    std::uint64_t size = 0;
  };

  Kind kind = Kind::built_in;
  std::string name;
  Id target = none;
  std::uint64_t size = 0;
  // If a function declares it: from there to the end of its block. Otherwise it is empty.
  Extent scope;
  std::vector<Member> members;
};

// One that an emitter has passed over has only the sites of its start and its end, and no variable.
struct Function {
  std::string name;
  Place place; // Of its start.
  std::uint32_t last_line = 0;
  bool is_kernel = false;
  // Whether a work-item stops at the closing brace. If a helper's last statement is its only
  // "return", compilers give that brace no code.
  bool stops_at_end = false;
  Id result = none; // Among the declared types.
};

// A variable, or other memory that a pointer can lead to. OpenCL C has no recursion, so a work-item
// has at most one instance of each.
struct Region {
  enum class Role { parameter, variable, program_variable, argument_memory, compound_literal };

  Role role = Role::variable;
  std::string name;     // Memory has the name of the first parameter that it was passed as.
  std::string spelling; // Its type as written.
  Id type = 0;          // For argument_memory, that of one element.
  // Zero for an image, a sampler, an event or a pipe, whose values are not recorded.
  std::uint64_t size = 0;
  AddressSpace space = AddressSpace::private_memory;
  Id function = none;
  Place place;
  // The function's variable that was declared last before this one, and is still in scope.
  Id outer = none;
  // The block that holds it. A variable's scope starts at its name, but the variable keeps its
  // value in the whole block, where a "goto" may lead back above the name.
  Extent lifetime;
  Id declared_type = none;
  bool is_unused = false; // The kernel never names this program_variable, so compilers drop it.

  // The rest is what a recording knows of memory that is not private.
  std::optional<std::uint64_t> address; // On the device, if the kernel had a pointer to it.
  // The bytes of a buffer or a __constant variable before the launch. Empty past the size limit.
  std::string first_contents;
  // For each of those bytes, whether another work-group changed it. Empty if none did.
  std::vector<bool> changed_by_others;
  // How a run without recording left a buffer, if there was such a run. The bytes are empty past
  // the size limit, and if they are the first ones.
  std::optional<std::uint32_t> last_checksum;
  std::string last_contents;

  bool is_private() const { return space == AddressSpace::private_memory; }
};

// A place in the code where a work-item can be.
struct Site {
  enum class Kind {
    statement,      // Before a statement that makes code.
    loop_condition, // Before each test of a loop, the first too, even if a "for" leaves it out.
    loop_step,      // Before the third part of a "for".
    call,           // At a call of one of the program's functions, or at a barrier.
    function_start,
    function_end, // The closing brace, to which each "return" leads.
  };

  Kind kind = Kind::statement;
  Id function = 0;
  Place place;
  std::uint32_t last_line = 0; // Of the statement, without the statements inside it.
  Id innermost = none;         // The last variable in scope; Region::outer leads to the others.
  Extent loop;                 // For a loop's test or step, the whole loop.
};

struct Index {
  std::vector<File> files;
  std::vector<SourceType> types;
  std::vector<DeclaredType> declared_types;
  std::vector<Function> functions;
  std::vector<Region> regions;
  std::vector<Site> sites;

  // Whether a step or a breakpoint can stop at the site.
  bool is_stop(const Site& site) const {
    return site.kind < Site::Kind::call ||
           (site.kind == Site::Kind::function_end && functions[site.function].stops_at_end);
  }
};

// The variables that can be named at SITE, innermost first, without those of the program's scope.
std::vector<Id> variables_at(const Index& index, Id site);

} // namespace cldbg::recording
