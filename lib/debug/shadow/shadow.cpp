#include "lib/debug/shadow/shadow.hpp"

#include "lib/debug/skeleton/results.hpp"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstring>
#include <mutex>
#include <pthread.h>
#include <thread>
#include <utility>

namespace cldbg::shadow {
namespace {

using skeleton::Move;
using namespace std::chrono_literals;

// On the shadow's stack: a return address and a frame pointer.
constexpr Address call_size = 2 * sizeof(Address);

// A call of a function in a work-item.
struct Call {
  const LoadedProgram* program;
  Id function, site;
  std::uint64_t serial;
  skeleton::Position position;

  Address piece() const { return program->base + position.piece(); }
};

// The running work-item's, outermost first.
std::vector<Call> running_calls() {
  volatile __cldbg_state& now = state();
  std::vector<Call> calls;
  for (std::uint64_t site = now.rows[now.row].site; site != __cldbg_no_site;) {
    const LoadedProgram& program = program_with_site(site);
    const Id own = site - program.first_site, function = program.index.sites[own].function;
    const std::uint64_t number = program.first_function + function;
    const volatile __cldbg_call& call =
        now.calls[(number * now.row_count + now.row) % __cldbg_most_calls];
    if (!calls.empty() && call.serial >= calls.back().serial)
      break; // It is no caller, as the function has been entered again since.
    calls.push_back({&program, function, own, call.serial,
                     skeleton::Position(program.skeleton.functions[function].head)});
    const std::uint64_t open_call = call.open_calls % (1U << __cldbg_call_bits);
    site = open_call != 0 ? open_call - 1 : call.caller_site;
  }
  std::ranges::reverse(calls);
  return calls;
}

void point_at_variables(const Call& call) {
  volatile __cldbg_state& now = state();
  const LoadedProgram& program = *call.program;
  for (const Id id : program.variables[call.function])
    now.addresses[program.first_variable + id] = 0;
  for (const Id id : variables_at(program.index, call.site)) {
    const std::uint64_t number = program.first_variable + id;
    const volatile __cldbg_variable& published =
        now.variables[(number * now.row_count + now.row) % __cldbg_most_variables];
    // The entry may be left from an earlier work-item, or belong to another variable.
    if (published.serial == now.rows[now.row].serial && published.number == number)
      now.addresses[number] = published.address;
  }
}

// The second word goes to both registers that it may belong in, and so does a value of one word.
void put_result(const SourceType& type, Move& move) {
  const Address address = state().result_address;
  const skeleton::Passing passing = skeleton::passing_of(type);
  if (passing == skeleton::Passing::in_memory) {
    move.rax = address;
    return;
  }
  std::uint64_t words[2] = {};
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  std::memcpy(words, reinterpret_cast<const void*>(address), type.size);
  const std::uint64_t second = type.size > sizeof words[0] ? words[1] : words[0];
  const bool is_integer = passing == skeleton::Passing::integer_first;
  move.rax = is_integer ? words[0] : second;
  move.xmm0[0] = is_integer ? second : words[0];
  move.rdx = move.xmm1[0] = second;
}

class Shadow {
public:
  Shadow(skeleton::Skeleton::Function launcher, Announce announce)
      : launcher_(launcher), announce_(announce) {}

  void launch() const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    reinterpret_cast<void (*)()>(launcher_.entry)();
  }

  // STACK_ADDRESS tells how deep the call is.
  const Move* next_move(Address stack_address) {
    const Address top = stack_address + calls_.size() * call_size;
    if (top_ == 0)
      top_ = top;
    // Any deeper, gdb has called a function of the skeleton, which has no result to give.
    if (top < top_)
      __builtin_trap();
    if (top > top_)
      undo_returns((top - top_) / call_size);
    move_ = {};
    while (!move_.destination) {
      if (state().asks_shadow_to_show) {
        state().asks_shadow_to_show = 0;
        take(__cldbg_to_show);
      }
      if (event_ != 0)
        advance();
      else
        wait_for_marker();
    }
    return &move_;
  }

private:
  // The work-item whose calls the shadow has.
  struct Shown {
    std::uint64_t serial, global_id[3];
  };

  Address piece() const { return calls_.empty() ? launcher_.head : calls_.back().piece(); }

  // No hook sees GDB/MI's -exec-return, which pops the shadow's frames and none of the kernel's.
  void undo_returns(std::size_t count) {
    calls_.erase(calls_.end() - static_cast<std::ptrdiff_t>(count), calls_.end());
    announce_("popped", 0);
    take(__cldbg_to_show);
  }

  // A marker cannot make a system call, so it cannot wake a thread that waits for it. It spins, and
  // on one core only a thread that has slept gets ahead of it.
  void wait_for_marker() {
    if (std::exchange(holds_marker_, false))
      state().event = 0;
    for (auto pause = 20us; !state().event; pause = std::min(pause + pause / 8, 2000us)) {
      if (state().asks_shadow_to_show)
        return;
      std::this_thread::sleep_for(pause);
    }
    holds_marker_ = true;
    take(state().event);
  }

  void take(std::uint64_t event) {
    event_ = event;
    wanted_ = running_calls();
    if (event == __cldbg_finishes) {
      wanted_.clear();
      is_finish_untold_ = state().awaits_finish;
    }
    for (const Call& call : wanted_)
      point_at_variables(call);
    state().shown_serial = wanted_.empty() ? 0 : state().rows[state().row].serial;
  }

  // Makes one move towards the wanted stack, or ends the event.
  void advance() {
    const std::size_t shared =
        std::ranges::mismatch(calls_, wanted_, {}, &Call::serial, &Call::serial).in1 -
        calls_.begin();
    if (is_visit_due())
      visit();
    else if (is_visit_over() && calls_.empty())
      move_.destination = launcher_.head + skeleton::piece_size;
    else if (is_visit_over())
      leave(false);
    else if (std::exchange(is_finish_untold_, false))
      go_within_line("finish");
    else if (calls_.size() > shared)
      leave(event_ == __cldbg_returns && calls_.size() == wanted_.size() + 1);
    else if (event_ == __cldbg_returns || wanted_.empty())
      event_ = 0;
    else if (calls_.size() < wanted_.size())
      enter(wanted_[calls_.size()]);
    else
      arrive();
  }

  bool shows_running_work_item() const {
    return !calls_.empty() && shown_.serial == state().rows[state().row].serial;
  }

  bool is_visit_due() const {
    return !state().is_followed && !calls_.empty() && !shows_running_work_item() &&
           std::equal(shown_.global_id, shown_.global_id + 3, state().followed);
  }

  bool is_visit_over() const {
    return visits_ > 0 && state().is_followed && !shows_running_work_item();
  }

  // Another work-item has written to watched memory. If the shadow left the frames of the followed
  // one, gdb would end a step there. So it launches the other on top of them.
  void visit() {
    const std::vector<Call> calls = std::exchange(calls_, {});
    const Address top = std::exchange(top_, 0);
    const Shown shown = shown_;
    ++visits_;
    launch();
    --visits_;
    calls_ = calls;
    top_ = top;
    shown_ = shown;
    move_ = {};
  }

  void go_within_line(const char* reason) {
    move_.destination = piece() + skeleton::within_line;
    announce_(reason, move_.destination);
  }

  Address go_to_wanted_site() {
    Call& call = calls_.back();
    return call.position.go_to(call.program->skeleton, wanted_[calls_.size() - 1].site);
  }

  void leave(bool has_result) {
    if (state().awaits_return && !is_visit_over() && !shows_running_work_item())
      announce_("left", 0);
    const SourceType& result = calls_.back().program->results[calls_.back().function];
    if (has_result && result.size > 0 && result.size == state().result_size)
      put_result(result, move_);
    move_.destination = piece() + skeleton::at_return;
    calls_.pop_back();
  }

  void enter(const Call& callee) {
    const volatile __cldbg_work_item& row = state().rows[state().row];
    if (calls_.empty())
      shown_ = {row.serial, {row.global_id[0], row.global_id[1], row.global_id[2]}};
    else
      go_to_wanted_site();
    move_.destination = piece() + skeleton::at_call;
    move_.operand =
        callee.program->base + callee.program->skeleton.functions[callee.function].entry;
    calls_.push_back(callee);
  }

  void arrive() {
    const Address offset = go_to_wanted_site();
    if (event_ == __cldbg_at_site) {
      move_.destination = piece() + offset;
      if (state().awaits_site)
        announce_("site", move_.destination);
    } else {
      go_within_line("show");
      if ((move_.operand = state().touched)) {
        move_.destination = piece() + (state().only_looks ? skeleton::at_look : skeleton::at_touch);
        announce_("touch", move_.destination);
      }
      state().touched = 0;
    }
    event_ = 0;
  }

  const skeleton::Skeleton::Function launcher_;
  const Announce announce_;
  Address top_ = 0;
  std::vector<Call> calls_, wanted_;
  Shown shown_ = {};
  unsigned visits_ = 0;
  std::uint64_t event_ = 0; // The one that it is working on.
  bool holds_marker_ = false, is_finish_untold_ = false;
  Move move_;
};

Shadow* the_shadow = nullptr;

const Move* guide() {
  return the_shadow->next_move(reinterpret_cast<Address>(__builtin_frame_address(0)));
}

// The program's signals are not for this thread.
void block_signals(sigset_t& earlier) {
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int own : {SIGTRAP, SIGSEGV, SIGBUS, SIGFPE, SIGILL})
    sigdelset(&blocked, own);
  pthread_sigmask(SIG_SETMASK, &blocked, &earlier);
}

// A forked child has no shadow to wait for.
void follow_nothing() {
  state().follows_all = 0;
  state().shown_serial = 0;
  state().followed[0] = UINT64_MAX;
}

} // namespace

void start_shadow(const LoadedProgram& program, Announce announce) {
  static std::once_flag once;
  std::call_once(once, [&] {
    const auto [entry, head] = program.skeleton.launcher;
    the_shadow = new Shadow({program.base + entry, program.base + head}, announce);
    state().guide = reinterpret_cast<Address>(skeleton::Guide{guide});
    pthread_atfork(nullptr, nullptr, follow_nothing);
    sigset_t earlier;
    block_signals(earlier);
    std::thread thread(&Shadow::launch, the_shadow);
    pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
    pthread_setname_np(thread.native_handle(), "work-item");
    thread.detach();
  });
}

} // namespace cldbg::shadow
