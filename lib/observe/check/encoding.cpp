// What the driver, the runner and cldbg-inspect tell each other. None of it is stored.
#include "lib/observe/check/tally.hpp"
#include "lib/observe/recording/archive.hpp"

namespace cldbg::checks {

using recording::Like;

constexpr auto last_value(Kind) {
  return Kind::unwritten_buffer;
}
constexpr auto last_value(Site::Role) {
  return Site::Role::fork_to_end;
}

void fields(auto& archive, Like<SourceLine> auto& it) {
  archive(it.file, it.line);
}
void fields(auto& archive, Like<PlanRequest> auto& it) {
  archive(it.kernel, it.allowed, it.has_wide_atomics, it.knows_buffers);
}
void fields(auto& archive, Like<Site> auto& it) {
  archive(it.kind, it.role, it.deed, it.bytes, it.place, it.statement);
}
void fields(auto& archive, Like<ObjectName> auto& it) {
  archive(it.text, it.element_size);
}
void fields(auto& archive, Like<Shadowed> auto& it) {
  archive(it.name, it.space, it.bytes, it.shift, it.needs_cells);
}
void fields(auto& archive, Like<Gap> auto& it) {
  archive(it.kind, it.reason, it.is_allowed);
}
void fields(auto& archive, Like<Plan> auto& it) {
  archive(it.sites, it.names, it.variables, it.parameters, it.shared_memory, it.read_images,
          it.has_group_state, it.knows_sub_groups, it.has_cells, it.follows_buffers,
          it.is_repeatable, it.gaps);
}
void fields(auto& archive, Like<Culprit> auto& it) {
  archive(it.place, it.work_item);
}
void fields(auto& archive, Like<Finding> auto& it) {
  archive(it.kind, it.description, it.writes, it.culprit, it.other, it.stop, it.object, it.index);
}
void fields(auto& archive, Like<CheckedLaunch> auto& it) {
  archive(it.kernel, it.number, it.words, it.results.findings, it.results.gaps,
          it.results.is_spoilt);
}
void fields(auto& archive, Like<LaunchFinding> auto& it) {
  using Base = std::conditional_t<std::is_const_v<std::remove_reference_t<decltype(it)>>,
                                  const Finding, Finding>;
  archive(static_cast<Base&>(it), it.kernel, it.launch, it.launch_words, it.count);
}
void fields(auto& archive, Like<Tally> auto& it) {
  archive(it.findings, it.gaps, it.launch_count);
}

template <class T>
std::string encoded(const T& value) {
  recording::Encoder encoder;
  encoder(value);
  return encoder.bytes;
}

template <class T>
T decoded(std::string_view bytes) {
  T value;
  recording::Decoder decoder(bytes);
  decoder(value);
  return value;
}

template std::string encoded(const PlanRequest&);
template std::string encoded(const Plan&);
template std::string encoded(const CheckedLaunch&);
template std::string encoded(const Tally&);
template PlanRequest decoded(std::string_view);
template Plan decoded(std::string_view);
template CheckedLaunch decoded(std::string_view);
template Tally decoded(std::string_view);

} // namespace cldbg::checks
