// NumPy's .npy format, versions 1 to 3.
#pragma once

#include "lib/opencl/launch/values.hpp"

namespace cldbg {

// Copies SIZE bytes from OFFSET of a file.
using ReadBytes = std::function<void(std::size_t offset, std::size_t size, char* place)>;

// The array's numbers in C order, converted to TYPE's scalars. Errors start with NAME.
Values read_npy(const std::string& name, std::size_t file_size, ReadBytes read,
                const ElementType& type);

// The start of a file whose data are elements of TYPE, without their padding. An element with one
// kind of scalar adds a dimension to SHAPE; any other is a record.
std::string npy_header(const ElementType& type, std::vector<std::size_t> shape);

} // namespace cldbg
