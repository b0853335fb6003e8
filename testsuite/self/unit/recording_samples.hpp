// Small recordings that need no device.
#pragma once

#include "lib/observe/recording/recording.hpp"
#include "lib/opencl/launch/element.hpp"

namespace cldbg::recording::samples {

using Kind = Event::Kind;

enum : Id { int_type, array_type, pointer_type };
enum : Id { outer, inner, cursor, tile, buffer };
enum : Id { start, in_body, in_loop, barrier, end };
constexpr std::size_t cells = 4;
constexpr std::uint64_t buffer_address = 0x1000;

// A group whose work-items have entered a kernel that has "int n; __local int tile[4];", and in a
// loop "int n; __global int* cursor;". Its buffer holds four sevens.
inline Recording sample(std::size_t work_items) {
  Recording recording = {.kernel = "k",
                         .global = {2 * work_items},
                         .local = {work_items},
                         .offset = {0},
                         .group_origin = {work_items},
                         .group_size = {work_items}};
  const SourceType number = *builtin_type("int");
  Program& program = recording.program;
  program.files = {{"/k.cl", "kernel void k() {\n"}};
  program.types = {number,
                   {SourceType::Kind::array, "int[4]", 16, 4, cells, {number}},
                   {.kind = SourceType::Kind::pointer,
                    .size = pointer_size,
                    .target_space = AddressSpace::global}};
  program.functions = {{"k"}};
  const Extent body = {0, 3}, loop = {1, 2};
  program.regions = {
      {.name = "n", .type = int_type, .size = 4, .function = 0, .lifetime = body},
      {.name = "n", .type = int_type, .size = 4, .function = 0, .outer = outer, .lifetime = loop},
      {.name = "cursor",
       .type = pointer_type,
       .size = 8,
       .function = 0,
       .outer = inner,
       .lifetime = loop},
      {.name = "tile", .type = array_type, .size = 16, .space = AddressSpace::local},
      {.role = Region::Role::argument_memory,
       .name = "buffer",
       .type = int_type,
       .size = 16,
       .space = AddressSpace::global,
       .address = buffer_address,
       .first_contents = {7, 0, 0, 0, 7, 0, 0, 0, 7, 0, 0, 0, 7, 0, 0, 0}}};
  program.sites = {{Site::Kind::function_start},
                   {.innermost = outer},
                   {.place = {.offset = loop.begin}, .innermost = cursor},
                   {.kind = Site::Kind::call, .innermost = outer},
                   {Site::Kind::function_end}};
  recording.histories.assign(work_items, {{{.kind = Kind::enter, .id = start}}});
  return recording;
}

template <class T>
void add(History& history, Event event, std::initializer_list<T> values) {
  event.size = values.size() * sizeof(T);
  history.events.push_back(event);
  history.bytes.append(reinterpret_cast<const char*>(values.begin()), event.size);
  history.is_defined.resize(history.bytes.size(), true);
}

inline void write(History& history, Id region, std::size_t index, int value) {
  add(history, {.kind = Kind::write, .id = region, .type = int_type, .offset = 4 * index}, {value});
}

inline void atomic(History& history, Id region, std::size_t index, int now, int old) {
  add(history, {.kind = Kind::atomic, .id = region, .type = int_type, .offset = 4 * index},
      {now, old});
}

inline void reach(History& history, Id site) {
  history.events.push_back({.id = site});
}

inline void synchronize(Recording& recording) {
  for (History& history : recording.histories)
    history.events.push_back({.kind = Kind::barrier, .id = barrier});
}

} // namespace cldbg::recording::samples
