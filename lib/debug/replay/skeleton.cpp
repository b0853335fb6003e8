#include "lib/debug/replay/skeleton.hpp"

#include "lib/base/process/process.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"
#include "lib/debug/replay/skeleton_source.hpp"
#include "lib/observe/recording/archive.hpp"
#include "lib/opencl/binary/dwarf_module.hpp"
#include "lib/opencl/clc/scalar.hpp"

#include <algorithm>
#include <cstring>
#include <dwarf.h>
#include <gelf.h>
#include <set>

namespace cldbg::replay {
namespace {

using recording::Event;
using recording::Recording;

constexpr Address page = 4096;
// The code lies lower. Buffers keep the device's addresses where they can, and those are higher.
constexpr Address stack_top = 0x7000'0000, lowest_device_address = Address{1} << 32;
constexpr Address moved_memory = 0x6000'0000'0000'0000;
constexpr std::uintmax_t largest_skeleton = std::uintmax_t{1} << 30;

Address whole_pages(Address size) {
  return (size + page - 1) / page * page;
}

ProcessResult run_clang(const fs::path& folder) {
  const auto clang = find_program("clang");
  if (!clang)
    throw Error("a replay needs Clang, and there is no 'clang' in PATH");
  // With a stack as aligned as this, every variable has a fixed place from its frame's address.
  return run_process({.words = {*clang,
                                "-x",
                                "cl",
                                "-cl-std=CL2.0",
                                "--target=x86_64-linux-gnu",
                                "-O0",
                                "-w",
                                "-gdwarf-4",
                                "-gno-column-info",
                                "-fno-eliminate-unused-debug-types",
                                "-fdebug-compilation-dir=/",
                                "-fno-omit-frame-pointer",
                                "-mstack-alignment=" + std::to_string(page),
                                "-fbracket-depth=1000000",
                                "-fno-crash-diagnostics",
                                "-fno-caret-diagnostics",
                                "-fno-pic",
                                "-static",
                                "-nostdlib",
                                "-Wl,-e,0,--build-id=none",
                                "-o",
                                "skeleton",
                                "skeleton.cl"},
                      .environment = {{"TMPDIR", folder}},
                      .folder = folder,
                      .timeout = Seconds(300)});
}

void compile(const std::string& source, const fs::path& folder) {
  write_file(folder / "skeleton.cl", source);
  if (const ProcessResult result = run_clang(folder); !result.ok())
    throw Error("Clang cannot compile the recording's declarations; it " + result.describe() +
                ": " + std::string(split(result.err, '\n').front()));
}

// The functions, each before all that it calls.
std::vector<Id> callers_first(const Recording& recording) {
  const recording::Program& program = recording.program;
  std::vector<std::set<Id>> callees(program.functions.size());
  std::vector<std::size_t> callers(program.functions.size());
  for (const recording::History& history : recording.histories)
    for (std::size_t at = 1; at < history.events.size(); ++at)
      if (history.events[at].kind == Event::Kind::enter) {
        const Id callee = program.sites[history.events[at].id].function;
        const Id caller = program.sites[history.events[at - 1].id].function;
        callers[callee] += callees[caller].insert(callee).second;
      }
  std::vector<Id> order;
  for (Id function = 0; function < callers.size(); ++function)
    if (callers[function] == 0)
      order.push_back(function);
  for (std::size_t at = 0; at < order.size(); ++at)
    for (const Id callee : callees[order[at]])
      if (--callers[callee] == 0)
        order.push_back(callee);
  if (order.size() < callers.size())
    throw recording::damaged_recording("its functions call each other in a circle");
  return order;
}

class SkeletonReader {
public:
  SkeletonReader(const Recording& recording, Skeleton& skeleton)
      : recording_(recording), regions_(recording.program.regions), skeleton_(skeleton),
        module_(skeleton.file), bytes_(read_bytes(skeleton.file, largest_skeleton)),
        offsets_(recording.program.functions.size()) {
    skeleton.pieces.resize(skeleton.table.lines.size());
    skeleton.functions.resize(offsets_.size());
    skeleton.regions.resize(regions_.size());
  }

  // Returns the file as gdb is to see it.
  std::string read() {
    Dwarf_Addr bias = 0;
    for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module_.get(), unit, &bias));)
      read_declarations(*unit);
    read_code();
    place_frames();
    place_other_memory();
    erase_suffixes(".debug_str");
    erase_suffixes(".strtab");
    // A backtrace ends at the function that has the file's entry point.
    const Id start = recording_.histories[recording_.chosen].events[0].id;
    const Address entry = skeleton_.functions[recording_.program.sites[start].function].entry;
    std::memcpy(&bytes_[offsetof(Elf64_Ehdr, e_entry)], &entry, sizeof entry);
    return bytes_;
  }

private:
  GElf_Shdr section(std::string_view name) const {
    Dwarf_Addr bias = 0;
    Elf* elf = dwfl_module_getelf(module_.get(), &bias);
    std::size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    GElf_Shdr header;
    for (Elf_Scn* next = nullptr; (next = elf_nextscn(elf, next));)
      if (gelf_getshdr(next, &header) && elf_strptr(elf, names, header.sh_name) == name)
        return header;
    return {};
  }

  void read_declarations(Dwarf_Die unit) {
    std::vector<std::pair<Dwarf_Die, Id>> waiting = {{unit, none}};
    while (!waiting.empty()) {
      auto [entry, function] = waiting.back();
      waiting.pop_back();
      const std::string_view name = entry_name(entry);
      const std::size_t suffix = name.rfind(name_suffix);
      const char* mark = suffix == name.npos ? "" : &name[suffix] + name_suffix.size();
      const Id id = *mark ? std::strtoul(mark + 1, nullptr, 10) : none;
      const int tag = dwarf_tag(&entry);
      if (tag == DW_TAG_subprogram && name == launcher_name)
        dwarf_lowpc(&entry, &skeleton_.launcher.entry);
      else if (tag == DW_TAG_subprogram && id < offsets_.size())
        read_function(entry, skeleton_.functions[function = id]);
      else if ((tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) && id < regions_.size())
        read_location(entry, id, function);
      for (const Dwarf_Die& child : children_of(entry))
        waiting.emplace_back(child, function);
    }
  }

  void read_function(Dwarf_Die entry, Skeleton::Function& function) {
    dwarf_lowpc(&entry, &function.entry);
    Dwarf_Attribute convention;
    function.hides_result = dwarf_attr(&entry, DW_AT_calling_convention, &convention);
    if (function.hides_result) // With this one, gdb does not look for a result.
      bytes_[section(".debug_info").sh_offset + dwarf_dieoffset(&entry) +
             (convention.valp - static_cast<unsigned char*>(entry.addr))] = DW_CC_nocall;
  }

  void read_location(Dwarf_Die entry, Id variable, Id function) {
    if (regions_[variable].size == 0)
      return;
    Dwarf_Attribute attribute;
    Dwarf_Op* steps = nullptr;
    std::size_t count = 0;
    dwarf_getlocation(dwarf_attr(&entry, DW_AT_location, &attribute), &steps, &count);
    if (count == 1 && steps->atom == DW_OP_addr)
      skeleton_.regions[variable] = steps->number;
    else if (count == 1 && steps->atom == DW_OP_fbreg && function != none)
      offsets_[function][variable] = static_cast<std::int64_t>(steps->number);
    else
      throw Error("Clang gives the variable '" + regions_[variable].name + "' no fixed place");
  }

  void read_code() {
    const GElf_Shdr code = section(".text"), pieces = section(pieces_section);
    skeleton_.code_start = code.sh_addr;
    skeleton_.code = bytes_.substr(code.sh_offset, code.sh_size);
    for (std::size_t at = 0; at < pieces.sh_size; at += 2 * sizeof(Address)) {
      const char* row = &bytes_[pieces.sh_offset + at];
      const auto number = load<std::uint64_t>(row);
      Skeleton::Pieces& line = skeleton_.pieces.at(number / 2);
      (number % 2 == 0 ? line.first : line.second) = load<Address>(row + sizeof number);
    }
  }

  // gdb takes a stack for corrupt if a caller's frame lies below its callee's.
  void place_frames() {
    skeleton_.launcher.frame = stack_top;
    Address top = stack_top - page;
    for (const Id function : callers_first(recording_)) {
      std::int64_t below = 0, above = 2 * sizeof(Address);
      for (const auto& [variable, offset] : offsets_[function]) {
        below = std::max(below, -offset);
        above = std::max(above, offset + static_cast<std::int64_t>(regions_[variable].size));
      }
      const Address frame = top - whole_pages(above) - 2 * sizeof(Address);
      skeleton_.functions[function].frame = frame;
      for (const auto& [variable, offset] : offsets_[function])
        skeleton_.regions[variable] = frame + offset;
      top -= whole_pages(above) + whole_pages(below) + page;
    }
  }

  // A __local buffer's address says nothing, as it may be that of a __global one too.
  void place_other_memory() {
    std::map<Address, Address> taken; // The end for each start.
    const auto is_free = [&](Address start, Address size) {
      const auto next = taken.lower_bound(start + size);
      return start >= lowest_device_address && start < moved_memory &&
             size < moved_memory - start &&
             (next == taken.begin() || std::prev(next)->second <= start);
    };
    Address moved = moved_memory;
    for (Id id = 0; id < regions_.size(); ++id) {
      const recording::Region& region = regions_[id];
      if (skeleton_.regions[id] != 0 || region.size == 0)
        continue;
      const bool is_buffer = !region.is_private() && region.space != AddressSpace::local;
      if (is_buffer && region.address && is_free(*region.address, region.size)) {
        skeleton_.regions[id] = *region.address;
        taken[*region.address] = *region.address + region.size;
      } else {
        skeleton_.regions[id] = moved;
        moved += whole_pages(region.size) + lowest_device_address;
      }
    }
  }

  void erase_suffixes(std::string_view section_name) {
    const GElf_Shdr strings = section(section_name);
    for (std::size_t at = strings.sh_offset;
         (at = bytes_.find(name_suffix, at)) < strings.sh_offset + strings.sh_size;)
      bytes_[at] = '\0';
  }

  const Recording& recording_;
  const std::vector<recording::Region>& regions_;
  Skeleton& skeleton_;
  DwarfModule module_;
  std::string bytes_;
  std::vector<std::map<Id, std::int64_t>> offsets_; // For each function, of its variables.
};

} // namespace

Skeleton build_skeleton(const Recording& recording, const fs::path& folder) {
  Skeleton skeleton{.file = folder / "skeleton",
                    .sources = save_sources(recording.program, folder / "sources"),
                    .table = make_line_table(recording.program)};
  compile(skeleton_source(recording, skeleton.table, skeleton.sources.names), folder);
  write_file(skeleton.file, SkeletonReader(recording, skeleton).read());
  return skeleton;
}

} // namespace cldbg::replay
