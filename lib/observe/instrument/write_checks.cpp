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

  // Pointers into different address spaces may have the same bits. A generic one is listed as
  // private, and has the bits of the global one that it was made from.
  std::string definitions() const override {
    return "#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_generic_address_space)\n"
           "#define __cldbg_wrote_generic __cldbg_wrote\n"
           "#else\n"
           "#define __cldbg_wrote_generic(log, where, size) (void)0\n"
           "#endif\n";
  }

  std::string base() const override {
    return pointee_of(parameter_) && !name_of(parameter_).empty() ? "(ulong)" + name_of(parameter_)
                                                                  : "0";
  }

  std::string before_entry(const Point& point, const std::string& where,
                           std::size_t size) override {
    if (!pointee_of(parameter_))
      return point.kind == Point::Kind::pixel && is_sought(point.region) ? call("", where, 1) : "";
    const bool is_write = point.kind == Point::Kind::write || point.kind == Point::Kind::update ||
                          point.kind == Point::Kind::atomic;
    if (!is_write || point.region != recording::none || point.space == AddressSpace::local)
      return "";
    const char* suffix = point.space == AddressSpace::global ? "" : "_generic";
    const std::size_t value_size = calls_.plan.program.types[point.type].size;
    if (point.lanes.empty())
      return call(suffix, where, point.kind == Point::Kind::atomic ? value_size : size);
    std::string text;
    for (const Id lane : point.lanes)
      if (lane != recording::none)
        text += call(suffix, fmt::format("{} + {}", where, lane * value_size), value_size);
    return text;
  }

private:
  static std::string call(const char* suffix, const std::string& where, std::size_t size) {
    return fmt::format("__cldbg_wrote{}(__cldbg_log, {}, {}), ", suffix, where, size);
  }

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
