#include "lib/debug/shadow/programs.hpp"

#include "lib/base/support/cache.hpp"
#include "lib/base/support/files.hpp"
#include "lib/observe/recording/archive.hpp"

#include <algorithm>
#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>
#include <mutex>
#include <sys/mman.h>
#include <utility>

namespace cldbg::shadow {
namespace {

// The address is compiled into kernels, so the same one in each run lets a runtime's cache serve.
constexpr Address usual_state_address = 0x6c64'0000'0000;

struct Programs {
  std::mutex mutex; // For by_last_site, which the shadow reads.
  std::map<std::string, LoadedProgram> by_index;
  std::map<std::uint64_t, const LoadedProgram*> by_last_site;
  std::uint64_t sites = 0, variables = 0, functions = 0;
};

// The shadow may still need them while the process exits.
Programs& all_programs() {
  static Programs& programs = *new Programs;
  return programs;
}

Address address_of(const volatile void* object) {
  return reinterpret_cast<Address>(object);
}

skeleton::Plan plan_for(const LoadedProgram& program, const std::string& definitions) {
  skeleton::Plan plan{.definitions = definitions, .guide = address_of(&state().guide)};
  for (const recording::File& file : program.index.files)
    plan.file_names.push_back(file.name);
  for (const SourceType& result : program.results)
    plan.results.push_back(
        {result.size, result.size > 0 && result.kind == SourceType::Kind::other});
  for (Id id = 0; id < program.index.regions.size(); ++id)
    plan.regions.push_back(address_of(&state().addresses[program.first_variable + id]));
  return plan;
}

// gdb reads the file by its name, and warns of a source that is newer. So it is written each time.
Address load_library(const std::string& bytes) {
  static const fs::path& folder = *new fs::path(cache_folder("skeletons"));
  const fs::path file =
      folder / fmt::format("cldbg-skeleton-{:x}.so", std::hash<std::string>{}(bytes));
  write_file(file, bytes);
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  link_map* map = nullptr;
  if (!library || dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map)) != 0)
    throw Error(std::string("its skeleton does not load: ") + dlerror());
  return map->l_addr;
}

} // namespace

volatile __cldbg_state& state() {
  static void* const memory =
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      mmap(reinterpret_cast<void*>(usual_state_address), sizeof(__cldbg_state),
           PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    throw Error("the process has no address space left for the markers' tables");
  return *static_cast<volatile __cldbg_state*>(memory);
}

std::string describe_state() {
  std::vector<std::string> fields;
  const auto add = [&](const char* name, const volatile auto& field, std::size_t stride,
                       std::size_t count) {
    fields.push_back(fmt::format(R"("{}": [{}, {}, {}])", name, address_of(&field), stride, count));
  };
#define ADD(field) add(#field, state().field, 0, 1)
#define ADD_TABLE(table, ...)                                                                      \
  add(#table #__VA_ARGS__, state().table[0] __VA_ARGS__, sizeof state().table[0],                  \
      std::size(state().table))
  ADD(follows_all), ADD(followed), ADD(asks_marker_to_show), ADD(asks_shadow_to_show), ADD(touched);
  ADD(awaits_site), ADD(awaits_finish), ADD(is_followed), ADD(is_running), ADD(compiled), ADD(held);
  ADD(only_looks), ADD(awaits_return), ADD(watches_memory), ADD(polled_count), ADD(polled_digest);
  ADD_TABLE(stand_ins), ADD_TABLE(polled, .address);
  ADD(testing), ADD(stack_address), ADD(group_origin), ADD(group_id), ADD(local_size);
  ADD(global_size), ADD(dimensions), ADD(group_count), ADD(global_offset), ADD(row), ADD(row_count);
  ADD(first_serial_of_group), ADD(launch);
  ADD_TABLE(wanted_sites), ADD_TABLE(addresses), ADD_TABLE(arguments);
  ADD_TABLE(rows, .serial), ADD_TABLE(rows, .site), ADD_TABLE(rows, .has_finished);
  ADD_TABLE(rows, .statement), ADD_TABLE(rows, .sub_group);
  ADD_TABLE(calls, .serial), ADD_TABLE(calls, .caller_site);
  ADD_TABLE(variables, .address), ADD_TABLE(variables, .serial), ADD_TABLE(variables, .number);
#undef ADD_TABLE
#undef ADD
  return fmt::format("{{{}}}", fmt::join(fields, ", "));
}

std::string LoadedProgram::prefix() const {
  return fmt::format("#define __cldbg_numbers {}UL, {}, {}, {}\n", address_of(&state()), first_site,
                     first_variable, first_function);
}

std::string LoadedProgram::description() const {
  std::vector<Address> entries, stops(index.sites.size());
  for (const skeleton::Skeleton::Function& function : skeleton.functions)
    entries.push_back(base + function.entry);
  entries.push_back(base + skeleton.launcher.entry);
  for (Id id = 0; id < skeleton.pieces.size(); ++id)
    if (const skeleton::Line& line = skeleton.table.lines[id]; line.is_stop)
      stops[line.first_site] = base + skeleton.pieces[id].first;
  return fmt::format(R"({{"first_site": {}, "first_variable": {}, "first_function": {}, )"
                     R"("entries": [{}], "stops": [{}]}})",
                     first_site, first_variable, first_function, fmt::join(entries, ", "),
                     fmt::join(stops, ", "));
}

const LoadedProgram& load_program(const std::string& index) {
#ifndef __x86_64__
  throw Error("a skeleton runs only on x86-64");
#endif
  static std::mutex one_at_a_time;
  const std::lock_guard loading(one_at_a_time);
  Programs& programs = all_programs();
  if (const auto known = programs.by_index.find(index); known != programs.by_index.end())
    return known->second;

  LoadedProgram program{.first_site = programs.sites,
                        .first_variable = programs.variables,
                        .first_function = programs.functions};
  recording::Index& own = program.index;
  std::string definitions;
  recording::Decoder decoder(index);
  decoder(own.files, own.types, own.declared_types, own.functions, own.regions, own.sites,
          program.results, definitions);
  if (std::max(programs.sites + own.sites.size(), programs.variables + own.regions.size()) >
      __cldbg_most_numbers)
    throw Error(fmt::format("the process has built more than {} statements or variables",
                            __cldbg_most_numbers));
  program.variables.resize(own.functions.size());
  for (Id id = 0; id < own.regions.size(); ++id)
    if (own.regions[id].function != none)
      program.variables[own.regions[id].function].push_back(id);
  program.skeleton = make_skeleton(own, plan_for(program, definitions));
  program.base = load_library(std::exchange(program.skeleton.file, {}));

  programs.sites += own.sites.size();
  programs.variables += own.regions.size();
  programs.functions += own.functions.size();
  const LoadedProgram& added = programs.by_index[index] = std::move(program);
  const std::lock_guard lock(programs.mutex);
  if (!added.index.sites.empty())
    programs.by_last_site[programs.sites - 1] = &added;
  return added;
}

const LoadedProgram& program_with_site(std::uint64_t site) {
  Programs& programs = all_programs();
  const std::lock_guard lock(programs.mutex);
  return *programs.by_last_site.lower_bound(site)->second;
}

} // namespace cldbg::shadow
