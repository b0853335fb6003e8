#include "lib/debug/replay/stub.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/records.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/debug/replay/packets.hpp"
#include "lib/debug/replay/queries.hpp"

namespace cldbg::replay {
namespace {

constexpr std::string_view query_prefix = "qcldbg:";

class Stub {
public:
  void serve() {
    while (const auto packet = packets_.receive())
      if (*packet != "k") // It has no answer.
        packets_.send(answer(*packet));
  }

private:
  std::string answer(std::string_view packet) {
    if (packet.starts_with("qSupported"))
      return "PacketSize=10000;QStartNoAckMode+;swbreak+;ReverseStep+;ReverseContinue+";
    if (packet == "QStartNoAckMode" || packet == "!")
      return "OK";
    if (packet.starts_with(query_prefix))
      return to_hex(answer_query(from_hex(packet.substr(query_prefix.size()))));
    if (!target_)
      return packet == "?" ? "W00" : "";
    // Each run is short. What takes long is gdb's testing a condition after each of many.
    const bool resumes = packet == "c" || packet == "bc" || packet == "s" || packet == "bs";
    if (resumes && packets_.take_interrupt())
      return "T02thread:1;";
    return target_->answer(packet);
  }

  std::string answer_query(const std::string& record) {
    const std::vector<std::string> words = parse_record(record);
    try {
      if (words[0] == "open")
        target_.emplace(words.at(1), words.at(2));
      if (!target_)
        throw Error("no recording is open");
      return format_record({"ok"}) + replay::answer_query(*target_, words);
    } catch (const std::exception& failure) {
      return format_record({"error", printable(failure.what())});
    }
  }

  Packets packets_;
  std::optional<Target> target_;
};

} // namespace

void serve_gdb() {
  Stub().serve();
}

} // namespace cldbg::replay
