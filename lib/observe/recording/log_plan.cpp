#include "lib/observe/recording/log_plan.hpp"

#include "lib/observe/recording/archive.hpp"

namespace cldbg::recording {

// clang-format off
constexpr auto last_value(Point::Kind) { return Point::Kind::constant_match; }
constexpr auto last_value(Search::Kind) { return Search::Kind::fault; }
constexpr auto last_value(Point::Form) { return Point::Form::bytes; }
constexpr auto last_value(UnionMembers) { return UnionMembers::unknown; }
// clang-format on

void fields(auto& archive, Like<Extent> auto& it) {
  archive(it.begin, it.end);
}
void fields(auto& archive, Like<Point> auto& it) {
  archive(it.kind, it.form, it.site, it.region, it.space, it.type, it.lanes, it.members,
          it.operands, it.receiver.point, it.receiver.argument, it.argument, it.condition,
          it.is_result_used, it.is_sum, it.line);
}
void fields(auto& archive, Like<KernelParameter> auto& it) {
  archive(it.region, it.element);
}
void fields(auto& archive, Like<Breakpoint> auto& it) {
  archive(it.offset, it.condition);
}
void fields(auto& archive, Like<LogRequest> auto& it) {
  archive(it.kernel, it.search.kind, it.search.text, it.search.breakpoints, it.parameter,
          it.checks);
}

std::string request_to_bytes(const LogRequest& request) {
  Encoder encoder;
  encoder(request);
  return encoder.bytes;
}

LogRequest request_from_bytes(std::string_view bytes) {
  LogRequest request;
  Decoder decoder(bytes);
  decoder(request);
  return request;
}

std::string plan_to_bytes(const LogPlan& plan) {
  Encoder encoder;
  encoder(plan.program, plan.points, plan.parameters, plan.checks);
  return encoder.bytes;
}

LogPlan plan_from_bytes(std::string_view bytes) {
  LogPlan plan;
  Decoder decoder(bytes);
  decoder(plan.program, plan.points, plan.parameters, plan.checks);
  return plan;
}

} // namespace cldbg::recording
