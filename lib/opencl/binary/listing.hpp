// Code as text, beside the source lines that it came from.
#pragma once

#include "lib/base/support/files.hpp"
#include "lib/opencl/binary/container.hpp"
#include "lib/opencl/binary/ptx.hpp"

namespace cldbg {

// The text of the files that debug information names.
class QuotedSources {
public:
  // KNOWN are the program's files, the main one first. They stand in for the names that a compiler
  // recorded, which may be temporary or another machine's.
  explicit QuotedSources(std::vector<fs::path> known) : known_(std::move(known)) {}

  fs::path resolve(const fs::path& recorded) const;
  // "blur.cl:14: sum += x;", or only "blur.cl:14" if the file cannot be read.
  std::string quote(const fs::path& recorded, std::size_t line);

private:
  std::vector<fs::path> known_;
  std::map<fs::path, std::vector<std::string>> lines_;
};

// These three throw Error if no installed program can do it, and say what would.
std::string disassemble_elf(const fs::path& object, QuotedSources& source);
std::string disassemble_bitcode(const fs::path& file);
std::string disassemble_spirv(const fs::path& file);

// The text of each of FILES. LIBRARY is the LLVM that wrote them, if that is known. Throws Error.
std::vector<std::string> disassemble_bitcodes(const std::vector<fs::path>& files,
                                              const fs::path& library);

std::string annotate_ptx(std::string_view text, const PtxModule& module, QuotedSources& source);

} // namespace cldbg
