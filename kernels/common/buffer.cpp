#include "kernels/common/buffer.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

#include "kernels/common/gpu.hpp"

namespace kernels {
Buffer::Buffer(Device device, std::size_t bytes, std::size_t misalignment)
    : device_(device), bytes_(bytes), misalignment_(misalignment) {
  const std::size_t whole = std::max<std::size_t>(bytes + misalignment, 1);
  if (device == Device::cpu) {
    if (::posix_memalign(&memory_, 64, whole) != 0) throw std::bad_alloc();
  } else if constexpr (has_toolkit) {
    memory_ = allocate_on_gpu(whole);
  }
}

Buffer::~Buffer() {
  if (device_ == Device::cpu) {
    std::free(memory_);
  } else if constexpr (has_toolkit) {
    free_on_gpu(memory_);
  }
}

void Buffer::fill(const void* pattern, std::size_t pattern_bytes) const {
  std::size_t filled = std::min(pattern_bytes, bytes_);
  transfer(data(), pattern, filled);
  for (; filled != 0 && filled < bytes_; filled *= 2) {
    transfer(data() + filled, data(), std::min(filled, bytes_ - filled));
  }
}

void Buffer::transfer(void* to, const void* from, std::size_t bytes) const {
  if (bytes == 0) return;
  if (device_ == Device::cpu) {
    std::memcpy(to, from, bytes);
  } else if constexpr (has_toolkit) {
    copy_with_gpu(to, from, bytes);
  }
}

}  // namespace kernels
