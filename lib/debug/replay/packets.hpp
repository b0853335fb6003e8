// The framing of gdb's remote protocol, on standard input and output.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cldbg::replay {

class Packets {
public:
  // Nothing when gdb has gone.
  std::optional<std::string> receive();
  // TEXT must hold none of "$#*}".
  void send(std::string_view text);

  // Whether gdb has passed on a Ctrl-C since the last call.
  bool take_interrupt();

private:
  bool acknowledges_ = true;
  bool is_interrupted_ = false;
};

std::string to_hex(std::string_view bytes);
std::string from_hex(std::string_view digits);

} // namespace cldbg::replay
