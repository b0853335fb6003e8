// Buffers in files. The name's ending gives the format: .npy, .bin or .raw (the device's bytes),
// and otherwise numbers as text.
#pragma once

#include "lib/opencl/launch/values.hpp"

#include <filesystem>

namespace cldbg {

enum class DataFormat { npy, raw, csv, text };
DataFormat data_format_of(const std::filesystem::path& file);

Values read_data_file(const std::filesystem::path& file, const ElementType& type);

// SHAPE counts elements, with the slowest dimension first. The file appears whole or not at all.
void write_data_file(const std::filesystem::path& file, const ElementType& type,
                     const std::vector<std::size_t>& shape, std::string_view bytes);

} // namespace cldbg
