// A program that comes from a binary has no source, and so can be neither marked nor captured.
#pragma once

#include "lib/observe/layer/layer.hpp"

#include <map>

namespace cldbg::layer {

// A digest of each binary in VALUE, the runtime's answer to CL_PROGRAM_BINARIES.
std::vector<std::size_t> digests_of_binaries(cl_program program, const void* value);
std::size_t digest_of_binary(const unsigned char* bytes, std::size_t size);

// Whether the user gave --refuse-binaries.
bool refuses_binaries();

// The result of clCreateProgramWithBinary for binaries of another version of the runtime. At that,
// an application with a cache builds from source.
cl_program refuse_binaries(cl_uint count, cl_int* statuses, cl_int* code);

// What the binaries that the application has asked for were built from, in case it loads them
// again.
template <typename Source>
class KnownBinaries {
public:
  void add(cl_program program, const void* value, const std::shared_ptr<const Source>& source) {
    if (!source)
      return;
    const std::vector<std::size_t> digests = digests_of_binaries(program, value);
    const std::lock_guard lock(mutex_);
    for (const std::size_t digest : digests)
      sources_[digest] = source;
  }

  // Null unless all the binaries are known, and have one source.
  std::shared_ptr<const Source> find(cl_uint count, const std::size_t* sizes,
                                     const unsigned char** binaries) {
    std::shared_ptr<const Source> source;
    const std::lock_guard lock(mutex_);
    for (cl_uint at = 0; sizes && binaries && at < count; ++at) {
      const auto found = sources_.find(digest_of_binary(binaries[at], sizes[at]));
      if (found == sources_.end() || (source && source != found->second))
        return nullptr;
      source = found->second;
    }
    return source;
  }

private:
  std::mutex mutex_;
  std::map<std::size_t, std::shared_ptr<const Source>> sources_;
};

} // namespace cldbg::layer
