#pragma once

#include <cstddef>

#include "kernels/common/platform.hpp"

/// The CUDA runtime, for files that nvcc does not compile. Each throws on an error.
namespace kernels {

/// Throws if there is one that cannot be used.
bool has_gpu();
void* allocate_on_gpu(std::size_t bytes);
void free_on_gpu(void* memory) noexcept;
/// In any direction. Waits for all work before it, and for its own end.
void copy_with_gpu(void* to, const void* from, std::size_t bytes);
/// The runtime's own copy, which ours is held against.
void queue_memcpy(void* to, const void* from, std::size_t bytes, Stream stream);

}  // namespace kernels
