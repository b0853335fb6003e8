#pragma once

#include "lib/opencl/launch/binding.hpp"
#include "runner/device/device.hpp"

namespace cldbg {

// A buffer or an image on the device.
class Memory : public MemoryLayout {
public:
  // Throws Error if the device cannot hold this. It allocates nothing.
  static void check_fits(const Device& device, const NewMemory& wanted,
                         const SourceParameter& parameter);

  Memory(const Device& device, const NewMemory& wanted, const SourceParameter& parameter);

  cl_mem handle() const { return handle_.get(); }

  // Lend the contents to the host. Where host and device share memory, a buffer is not copied.
  void read(const std::function<void(std::string_view)>& use) const;
  void write(const std::function<void(char*)>& fill) const;

  // How many bytes past the end a kernel was seen to write; 0 if none.
  std::size_t overrun() const;

  MemoryFacts facts; // A check keeps them up to date.

private:
  void map(cl_map_flags flags, std::size_t offset, std::size_t size,
           const std::function<void(char*)>& use) const;

  Shared<cl_command_queue> queue_;
  Shared<cl_mem> pixels_; // The buffer that holds an image1d_buffer_t.
  Shared<cl_mem> handle_;
  std::size_t guard_bytes_ = 0;
};

} // namespace cldbg
