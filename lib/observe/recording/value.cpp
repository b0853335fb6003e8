#include "lib/observe/recording/value.hpp"

namespace cldbg::recording {

Value Value::filled(std::size_t size, ByteState state) {
  return {std::string(size, '\0'), std::vector<ByteState>(size, state)};
}

ByteState Value::state_of(std::size_t offset, std::size_t size) const {
  for (std::size_t at = offset; at < offset + size; ++at)
    if (states[at] != ByteState::defined)
      return states[at];
  return ByteState::defined;
}

Value Value::part(std::size_t offset, std::size_t size) const {
  return {bytes.substr(offset, size), {states.data() + offset, states.data() + offset + size}};
}

Value data_of(const History& history, const Event& event) {
  Value value{history.bytes.substr(event.data, event.size), std::vector<ByteState>(event.size)};
  for (std::size_t at = 0; at < event.size; ++at)
    value.states[at] =
        history.is_defined[event.data + at] ? ByteState::defined : ByteState::unwritten;
  return value;
}

} // namespace cldbg::recording
