// Running a kernel with cldbg's code in it, in the place of one of the program's launches.
#pragma once

#include "lib/observe/layer/saved_launch.hpp"

namespace cldbg::layer {

// Throws Error.
std::shared_ptr<_cl_kernel> build_kernel(cl_context context, cl_device_id device,
                                         const Compilation& compilation, const std::string& name);

// One kernel of the program's, on the device of one of its launches.
class InstrumentedKernel {
public:
  InstrumentedKernel(const LaunchCall& call, const ReplaySource& source);

  cl_context context() const { return context_; }
  cl_device_id device() const { return device_; }

  // These throw Error. TEXT is an emitter's, after any definitions that it needs.
  SourceView view(const Emitter& emitter) const;
  std::shared_ptr<_cl_kernel> build(const std::string& text) const;
  // For a text that tests for a NaN or an infinity, which the options may have ruled out.
  std::shared_ptr<_cl_kernel> build_for_any_number(const std::string& text) const;

private:
  cl_context context_;
  cl_device_id device_;
  std::string name_;
  Compilation compilation_;
};

// Enqueues BUILT as CALL would its own kernel, with STATE as one more argument. Throws Error.
void enqueue_instead(LaunchCall call, cl_kernel built, cl_mem state);

// What is known of the kernel of this launch, which PREPARE finds out at its first one. If PREPARE
// throws Error, so does each later call.
template <typename Prepared, typename Prepare>
Prepared& prepared_once(const LaunchCall& call, const std::shared_ptr<const ReplaySource>& source,
                        Prepare prepare) {
  struct Entry {
    std::weak_ptr<const ReplaySource> source;
    std::optional<Prepared> prepared;
    std::string obstacle;
  };
  using Key = std::tuple<const void*, const void*, const void*, std::string>;
  static auto& entries = immortal<std::map<Key, Entry>>();
  const Key key = {source.get(),
                   ask<cl_context>(next.clGetCommandQueueInfo, call.queue, CL_QUEUE_CONTEXT),
                   ask<cl_device_id>(next.clGetCommandQueueInfo, call.queue, CL_QUEUE_DEVICE),
                   name_of(call.kernel)};
  if (entries[key].source.expired()) {
    std::erase_if(entries, [](const auto& entry) { return entry.second.source.expired(); });
    Entry& entry = entries[key] = {source};
    try {
      entry.prepared.emplace(prepare(InstrumentedKernel(call, *source)));
    } catch (const Error& failure) {
      entry.obstacle = failure.what();
    }
  }
  Entry& entry = entries[key];
  if (!entry.prepared)
    throw Error(entry.obstacle);
  return *entry.prepared;
}

} // namespace cldbg::layer
