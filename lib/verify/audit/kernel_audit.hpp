#pragma once

#include "lib/harness/driver/scheduler.hpp"
#include "lib/verify/audit/baseline.hpp"
#include "lib/verify/audit/evidence.hpp"
#include "lib/verify/audit/signatures.hpp"
#include "lib/verify/audit/stages.hpp"

#include <memory>

namespace cldbg::audit {

// One recorded launch under one debugger. It runs the debugger once to compare, and once more if
// the evidence needs it. The callbacks of those children keep it alive.
class KernelAudit : public std::enable_shared_from_this<KernelAudit> {
public:
  struct Setup {
    std::string name;
    ask::Inquiry inquiry; // With no stops yet.
    bool is_optimised;
    JobSettings settings;
    std::filesystem::path folder;
    Stages& stages;
    const Signatures& signatures;
    std::optional<Baseline>& baseline;
    ProcessPool& pool;
    OnOutcome on_outcome;
  };

  KernelAudit(Setup setup, Recording recording);
  void start();

private:
  using Step = void (KernelAudit::*)(ask::Replies);

  void ask_debugger(std::vector<ask::Stop> stops, const char* folder, Step next);
  void compare(ask::Replies replies);
  void settle(ask::Replies replies);
  void finish();

  Setup setup_;
  Recording recording_;
  std::vector<Line> lines_;
  ask::Replies replies_;
  std::optional<LoadedObject> object_;
  std::optional<Accounts> accounts_;
  std::vector<Check> checks_;
  std::optional<EvidenceSearch> search_;
  std::optional<Result> failure_;
  Seconds time_{0};
};

// The result that says at which stage a job broke.
Result stage_failure(const std::string& stage, const std::string& cause);

} // namespace cldbg::audit
