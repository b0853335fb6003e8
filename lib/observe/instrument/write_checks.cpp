#include "lib/observe/instrument/search_checks.hpp"
#include "lib/opencl/source/inspect/type_names.hpp"
#include "lib/opencl/source/inspect/types.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::instrument {
namespace {

bool is_writable_image(CXCursor parameter) {
  const CXType type = clang_getCanonicalType(clang_getCursorType(parameter));
  return parameter.kind == CXCursor_ParmDecl && !is_addressable(parameter) &&
         take(clang_getTypeSpelling(type)).find("write") != std::string::npos;
}

class WriteChecks final : public SearchChecks {
public:
  WriteChecks(CXCursor kernel, unsigned parameter, LogCalls& calls)
      : kernel_(kernel), parameter_(clang_Cursor_getArgument(kernel, parameter)), calls_(calls) {}

  std::string base() const override {
    return pointee_of(parameter_) && !name_of(parameter_).empty() ? "(ulong)" + name_of(parameter_)
                                                                  : "0";
  }

  std::string before_entry(const Point& point, const std::string& where,
                           std::size_t size) override {
    if (pointee_of(parameter_))
      return calls_.for_buffer_write("wrote", point, where, size);
    return point.kind == Point::Kind::pixel && is_sought(point.region)
               ? fmt::format("__cldbg_wrote(__cldbg_log, {}, 1), ", where)
               : "";
  }

private:
  // An image has no address by which another function's parameter could be recognised.
  bool is_sought(Id image) const {
    const recording::Program& program = calls_.plan.program;
    const recording::Region& region = program.regions[image];
    if (program.functions[region.function].place.offset == span_of(kernel_).begin)
      return region.place.offset == name_offset(parameter_);
    if (std::ranges::count_if(children_of(kernel_), is_writable_image) > 1)
      throw calls_.error_at(region.place.offset, "--wrote cannot tell which of the kernel's images "
                                                 "this function's '" +
                                                     region.name + "' is");
    return is_writable_image(parameter_);
  }

  CXCursor kernel_, parameter_;
  LogCalls& calls_;
};

} // namespace

std::unique_ptr<SearchChecks> write_checks(CXCursor kernel, unsigned parameter, LogCalls& calls) {
  return std::make_unique<WriteChecks>(kernel, parameter, calls);
}

} // namespace cldbg::instrument
