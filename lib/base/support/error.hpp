#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace cldbg {

// The exit status of every command.
constexpr int exit_ok = 0;
constexpr int exit_failed = 1;     // A check, a comparison or the user's kernel build failed.
constexpr int exit_cannot_run = 2; // The command could not run, or tested nothing.

// A failure whose message is complete and meant for the user.
class Error : public std::runtime_error {
public:
  explicit Error(const std::string& message, int status = exit_cannot_run)
      : std::runtime_error(message), status_(status) {}
  int status() const { return status_; }

private:
  int status_;
};

inline Error error_at(const std::string& file, std::size_t line, const std::string& cause) {
  return Error(file + ":" + std::to_string(line) + ": " + cause);
}

} // namespace cldbg
