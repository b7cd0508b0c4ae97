#pragma once

#include <cstddef>
#include <vector>

#include "kernels/common/platform.hpp"

namespace kernels {

/// Memory on either device. It ends exactly where asked, so that a sanitizer sees an overrun.
class Buffer {
 public:
  /// It starts `misalignment` bytes after a well-aligned address.
  Buffer(Device device, std::size_t bytes, std::size_t misalignment = 0);
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  template <typename T = std::byte>
  T* data() const {
    return reinterpret_cast<T*>(static_cast<std::byte*>(memory_) + misalignment_);
  }

  /// Fills the buffer with `pattern`, again and again.
  template <typename T>
  void fill(const std::vector<T>& pattern) const {
    fill(pattern.data(), pattern.size() * sizeof(T));
  }

  template <typename T = std::byte>
  std::vector<T> read() const {
    std::vector<T> items(bytes_ / sizeof(T));
    transfer(items.data(), data(), bytes_);
    return items;
  }

 private:
  void fill(const void* pattern, std::size_t pattern_bytes) const;
  void transfer(void* to, const void* from, std::size_t bytes) const;

  Device device_;
  std::size_t bytes_;
  std::size_t misalignment_;
  void* memory_ = nullptr;
};

}  // namespace kernels
