// For the extension's "save buffer", which writes the files of "cldbg run --save".
#include "lib/opencl/launch/data_files.hpp"

// PARAMETER describes the buffer, as parameters_to_json would. Returns why the file is not written,
// or nothing.
extern "C" [[gnu::visibility("default")]] const char*
cldbg_save(const char* file, const char* parameter, const char* bytes, std::size_t size) {
  using namespace cldbg;
  static std::string cause;
  cause.clear();
  try {
    const ElementType type =
        element_type(parameters_from_json(parameter).at(0).type).value_or(builtin_element("uchar"));
    const std::size_t count = size / type.size;
    write_data_file(file, type, {count}, {bytes, count * type.size});
  } catch (const std::exception& failure) {
    cause = failure.what();
  }
  return cause.c_str();
}
