// The steps that read, write and point to an lvalue.
#pragma once

#include "lib/observe/instrument/checks/values.hpp"

namespace cldbg::instrument::checker {

// The flags of an access, as stamps.cl names them.
constexpr const char* plain_access = "0";

class MemoryCode {
public:
  MemoryCode(CheckedProgram& program, FunctionCode& code) : program_(program), code_(code) {}

  Target variable(CXCursor declaration, CXCursor use);
  // What lies OFFSET elements from where POINTER, the value of CURSOR, points.
  Target pointed_to(const Value& pointer, CXCursor cursor, const std::string& offset = "0");
  Value address_of(const Target& target, const std::string& text);
  // A pointer to a root that is no variable. START is its first mark.
  Value new_root(const std::string& pointer, AddressSpace space, const std::string& size,
                 const std::string& start, const std::string& shift, std::size_t name);
  // The same for a kernel's parameter. KNOWN is its KnownArgument.
  Value argument_root(const std::string& pointer, const std::string& known,
                      const checks::Shadowed& memory);

  // Finds TARGET's object and offset again, if its pointer has lost them. A guard does so too.
  void regain_object(Target& target);
  // Reports an invalid access. The result says whether it is valid, and is empty if it always is.
  std::string guard(Target& target, SiteRole role, const std::string& size = "");
  // Reports an access that a buffer's flags forbid. A guard does so for its own role.
  void require_right(const Target& target, SiteRole role);
  // Each does nothing unless VALID holds. A load then gives zeros.
  Value load(const Target& target, const std::string& valid);
  Value store(const Target& target, const std::string& valid, const Value& value);
  void when(const std::string& valid, const std::function<void()>& make);

  // These tell the marks or cells of an access that is made otherwise, and return the mask of what
  // was there. BYTES names a private copy of what is written, if there is one.
  std::string note_read(const Target& target, const std::string& how = plain_access);
  std::string note_write(const Target& target, const Value& value, const std::string& bytes,
                         const std::string& how = plain_access);
  // The steps that go with giving a private variable a value.
  void note_value(const Target& variable, const Value& value);
  std::size_t site_of(const Target& target, SiteRole role);

  // Reports a value that is unwritten. TYPE is its own.
  void require_written(const Value& value, const SourceType& type, CXCursor cursor,
                       const std::string& deed);
  void require_written_in_global(const Target& target, const Value& value);
  void copy_marks(const std::string& to, const Value& from, std::size_t size);

private:
  // Steps for an access to private memory, and for one to shared memory. It is told which it is.
  void by_space(const Target& target, const std::function<void()>& in_private,
                const std::function<void()>& in_shared);
  std::vector<Target> each_lane(const Target& target) const;
  std::string cells_of(const Target& target) const;
  std::string access_of(const Target& target, SiteRole role, const std::string& how);
  // Gives ROOT the number that the marks of a pointer have, if it lies in private memory.
  void read_root(const Target& pointer, const std::string& root);
  std::string read_aggregate(const Target& target);
  Value load_aggregate(const Target& target, const std::string& valid);
  Value store_in_variables(const Target& target, const std::string& valid, const Value& value);
  bool is_listed(AddressSpace space) const;
  void list_root(std::size_t root, const std::string& pointer, AddressSpace space,
                 const std::string& object);

  CheckedProgram& program_;
  FunctionCode& code_;
};

// The bit of a note that forbids this role.
int ban_on(SiteRole role);

// What is read or written: the lanes' type if there are some.
SourceType accessed_type(const Target& target);

} // namespace cldbg::instrument::checker
