#pragma once

#include <map>
#include <mutex>
#include <utility>

namespace cldbg::layer {

// A record for each OpenCL object, for as long as the application holds a reference to it.
// Records are destroyed outside the lock, so their destructors may call the runtime or a registry.
template <typename Handle, typename Record>
class Registry {
public:
  // With one reference. Returns HANDLE, which may be null.
  Handle add(Handle handle, Record record = {}) {
    const std::lock_guard lock(mutex_);
    if (handle) {
      std::swap(entries_[handle].record, record);
      entries_[handle].references = 1;
    }
    return handle;
  }

  // An empty record for an object that was not added.
  Record find(Handle handle) {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(handle);
    return found == entries_.end() ? Record{} : found->second.record;
  }

  void replace(Handle handle, Record record) {
    const std::lock_guard lock(mutex_);
    if (const auto found = entries_.find(handle); found != entries_.end())
      std::swap(found->second.record, record);
  }

  void retain(Handle handle) {
    const std::lock_guard lock(mutex_);
    if (const auto found = entries_.find(handle); found != entries_.end())
      ++found->second.references;
  }

  // Call it before the runtime's release, after which another thread may get the same handle.
  void release(Handle handle) {
    Record last;
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(handle);
    if (found != entries_.end() && --found->second.references == 0) {
      last = std::move(found->second.record);
      entries_.erase(found);
    }
  }

private:
  struct Entry {
    Record record;
    long references = 0;
  };

  std::mutex mutex_;
  std::map<Handle, Entry> entries_;
};

} // namespace cldbg::layer
