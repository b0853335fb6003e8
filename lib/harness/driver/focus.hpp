#pragma once

#include "lib/harness/driver/selection.hpp"
#include "lib/harness/known/failures.hpp"

namespace cldbg {

// The checks that --cause or --failed asks for. A test that has one of them runs whole, as a check
// may depend on the steps before it, and its other results are then left out.
class Focus {
public:
  Focus() = default; // On every check.

  // The checks that entries of these causes name, for any version. Throws Error.
  static Focus on_causes(const known::Failures& failures, const std::vector<std::string>& causes);
  // The checks that made the run in FOLDER red. Throws Error if there is none.
  static Focus on_failures(const std::string& folder);

  // For Run::partial.
  const std::string& description() const { return description_; }

  // Like select_tests, but only the tests that have a wanted check.
  std::vector<Test> select(Selection selection) const;

  // Leaves the wanted results, and whatever may have kept a wanted check from being made.
  void narrow(Job& job) const;

private:
  struct Wish {
    known::Texts tests, checks;
    bool is_from_run = false;   // If so, it has one test, and each of its checks must be made.
    std::filesystem::path file; // That test's, if the run says it.
  };

  static std::string path_of(const Wish& wish);
  bool wants(const Job& job, const Result& result) const;

  std::string description_;
  std::vector<Wish> wishes_;
};

} // namespace cldbg
