#include <stdexcept>
#include <string>

#include "kernels/gather/gather.hpp"

namespace kernels {
namespace {

std::size_t checked_index(const Gather& task, std::size_t j) {
  const auto index = static_cast<std::size_t>(task.indices[j]);
  if (index < task.length) return index;
  throw std::out_of_range("the index " + std::to_string(task.indices[j]) +
                          " is out of range for a length of " + std::to_string(task.length));
}

void gather_simple(const Gather& task) {
  for (std::size_t m = 0; m < task.rows; ++m) {
    for (std::size_t j = 0; j < task.index_count; ++j) {
      for (std::size_t k = 0; k < task.width; ++k) {
        task.output[(m * task.index_count + j) * task.width + k] =
            task.input[(m * task.length + checked_index(task, j)) * task.width + k];
      }
    }
  }
}

/// `Width` is 0 for any.
template <std::size_t Width>
void gather_checked(const Gather task) {
  const std::size_t width = Width == 0 ? task.width : Width;
  float* output = task.output;
  for (std::size_t m = 0; m < task.rows; ++m) {
    const float* const row = task.input + m * task.length * width;
#pragma GCC unroll 4
    for (std::size_t j = 0; j < task.index_count; ++j, output += width) {
      std::memcpy(output, row + static_cast<std::size_t>(task.indices[j]) * width,
                  width * sizeof(float));
    }
  }
}

}  // namespace

void gather(GatherVariant variant, const Gather& task) {
  if (variant == GatherVariant::simple && task.rows * task.width != 0) {
    gather_simple(task);
    return;
  }
  for (std::size_t j = 0; j < task.index_count; ++j) checked_index(task, j);
  if (task.width != 1 && task.width != 2) {
    gather_checked<0>(task);
    return;
  }
  if constexpr (is_x86) {
    if (variant == GatherVariant::tuned && has_avx2()) {
      gather_avx2(task);
      return;
    }
  }
  (task.width == 1 ? gather_checked<1> : gather_checked<2>)(task);
}

}  // namespace kernels
