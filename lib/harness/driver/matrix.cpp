#include "lib/harness/driver/matrix.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/harness/driver/board.hpp"
#include "lib/harness/results/merge.hpp"

#include <cctype>
#include <fstream>

namespace cldbg {
namespace {

using Words = std::vector<std::string>;

std::string cpu_model() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);)
    if (line.starts_with("model name") || line.starts_with("CPU part"))
      return printable(trim(std::string_view(line).substr(line.find(':') + 1)));
  return "unknown";
}

std::string folder_name(std::string text) {
  for (char& letter : text)
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0 && letter != '.' && letter != '+')
      letter = '-';
  return text;
}

// "/opt/pocl-7/etc/OpenCL/vendors" gives "pocl-7".
std::string runtime_label(const std::string& runtime) {
  if (runtime.empty())
    return "default";
  fs::path path = fs::path(runtime).lexically_normal();
  for (const char* general : {"", "vendors", "OpenCL", "etc"})
    if (path.filename() == general && path.has_parent_path())
      path = path.parent_path();
  return path.extension() == ".icd" ? path.stem() : path.filename();
}

// What every pair has in common.
PairSetup common_setup(const Matrix& matrix) {
  PairSetup setup{.pair = {.cpu = cpu_model(), .settings = runtime_settings()},
                  .settings = {.tuning = !matrix.no_tuning,
                               .reply_timeout = matrix.reply_timeout,
                               .job_timeout = Seconds(matrix.job_timeout),
                               .kernel_cache = matrix.cold ? "" : lasting_kernel_cache()}};
  for (const auto& file : matrix.known_failures) {
    if (fs::absolute(file).string().find(':') != std::string::npos)
      throw Error(file + ": the path of a file of known failures cannot hold ':'");
    setup.settings.known_failures.emplace_back(file);
    setup.words.insert(setup.words.end(), {"--known-failures", file});
  }
  if (matrix.reply_timeout > 0)
    setup.words.insert(setup.words.end(), {"--timeout", std::to_string(matrix.reply_timeout)});
  if (matrix.no_tuning)
    setup.words.emplace_back("--no-tuning");
  if (matrix.cold)
    setup.words.emplace_back("--cold");
  return setup;
}

struct BoardChoice {
  Board board;
  Words words; // The options that choose it.
};

std::vector<BoardChoice> chosen_boards(const Matrix& matrix) {
  std::vector<BoardChoice> choices;
  for (const auto& wanted : matrix.boards)
    choices.push_back({find_board(wanted), {"--board", wanted}});
  if (!matrix.gdbserver.empty())
    choices.push_back(
        {{.name = "gdbserver", .gdbserver = matrix.gdbserver}, {"--gdbserver", matrix.gdbserver}});
  return choices;
}

PairSetup on_board(PairSetup setup, const BoardChoice& choice) {
  setup.settings.board = choice.board;
  setup.settings.board = try_board(setup.settings);
  setup.pair.board = choice.board.name;
  setup.pair.name += "+" + folder_name(choice.board.name);
  setup.words.insert(setup.words.end(), choice.words.begin(), choice.words.end());
  return setup;
}

std::vector<PairSetup> debugger_setups(const Matrix& matrix) {
  const PairSetup common = common_setup(matrix);
  const std::vector<BoardChoice> boards = chosen_boards(matrix);
  std::vector<PairSetup> setups;
  const auto add = [&](const Debugger& debugger) {
    PairSetup setup = common;
    setup.settings.debugger = debugger;
    setup.pair.name = folder_name(debugger.name);
    if (debugger.command != "gdb")
      setup.words.insert(setup.words.end(),
                         {"--" + std::string(debugger.kind->name), debugger.command});
    if (boards.empty() || !debugger.kind->uses_boards)
      return setups.push_back(std::move(setup));
    for (const BoardChoice& board : boards)
      setups.push_back(on_board(setup, board));
  };
  const bool wants_gdb = matrix.lldbs.empty() || !boards.empty();
  for (const auto& command : matrix.gdbs.empty() && wants_gdb ? Words{"gdb"} : matrix.gdbs)
    add(find_debugger(command));
  for (const auto& command : matrix.lldbs)
    add(find_debugger(command, &lldb_kind()));
  return setups;
}

// DECLARATION is CAUSE for every debugger, or CAUSE=GDB for one.
void declare_fixed(std::vector<PairSetup>& setups, const std::string& declaration,
                   const known::Failures& failures) {
  const auto equals = declaration.find('=');
  const bool is_for_all = equals == std::string::npos;
  const std::string cause = failures.require_cause(declaration.substr(0, equals)).id;
  const std::string command = is_for_all ? "" : declaration.substr(equals + 1);
  bool is_used = false;
  for (PairSetup& setup : setups)
    if (is_for_all || setup.settings.debugger.command == command) {
      setup.settings.fixed_causes.push_back(cause);
      setup.words.insert(setup.words.end(), {"--fixed", cause});
      is_used = true;
    }
  if (!is_used)
    throw Error("--fixed: '" + command + "' is not a debugger of this run; spell it as for --gdb");
}

std::string own_command() {
  const fs::path self = fs::read_symlink("/proc/self/exe");
  const auto in_path = find_program("cldbg");
  std::error_code different;
  return in_path && fs::equivalent(*in_path, self, different) ? "cldbg" : self.string();
}

} // namespace

std::vector<PairSetup> make_pairs(const Matrix& matrix, const known::Failures& failures) {
  auto debuggers = debugger_setups(matrix);
  for (const auto& declaration : matrix.fixed)
    declare_fixed(debuggers, declaration, failures);
  std::vector<PairSetup> setups;
  std::vector<Pair> named;
  for (const auto& runtime : matrix.runtimes.empty() ? Words{""} : matrix.runtimes) {
    DeviceChoice device = matrix.device;
    device.runtime = runtime;
    const Words device_words = device.words();
    for (PairSetup setup : debuggers) {
      if (!runtime.empty() && chooses_runtime(setup.settings.board))
        throw Error("--runtime cannot be honoured on the board " + setup.settings.board.name +
                    ", which brings its own runtime; give that board a run of its own");
      setup.settings.environment = device.environment();
      setup.words.insert(setup.words.end(), device_words.begin(), device_words.end());
      setup.pair.name =
          unused_pair_name(named, setup.pair.name + "_" + folder_name(runtime_label(runtime)));
      named.push_back(setup.pair);
      setups.push_back(std::move(setup));
    }
  }
  return setups;
}

std::string repeat_command(const PairSetup& setup, const Test& test) {
  static const std::string program = own_command();
  const fs::path nearby = test.file.lexically_proximate(fs::current_path());
  const bool is_plain = *nearby.begin() != ".." && !nearby.string().starts_with('-');
  Words words = setup.pair.settings;
  if (!words.empty())
    words.insert(words.begin(), "env");
  words.push_back(program);
  words.insert(words.end(), test.command.begin(), test.command.end());
  words.push_back(is_plain ? nearby : test.file);
  words.insert(words.end(), setup.words.begin(), setup.words.end());
  return shell_join(words);
}

} // namespace cldbg
