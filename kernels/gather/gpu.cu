#include "kernels/common/device_code.cuh"
#include "kernels/gather/gather.hpp"

namespace kernels {
namespace {

constexpr std::size_t rows_per_thread = 4;
constexpr std::size_t most_blocks_in_y = 65'535;

/// A thread for each element, which divides to find its place.
__global__ void gather_simple(Gather task, int* failed) {
  const std::size_t count = task.rows * task.index_count * task.width;
  for (std::size_t i = thread_in_grid(); i < count; i += threads_in_grid()) {
    const std::size_t m = i / (task.index_count * task.width);
    const auto index = static_cast<std::size_t>(task.indices[i / task.width % task.index_count]);
    if (index < task.length) {
      task.output[i] = task.input[(m * task.length + index) * task.width + i % task.width];
    } else {
      *failed = 1;
    }
  }
}

/// A thread for each index and a few rows. `Item` is all of the width.
template <typename Item>
__global__ void gather_items(Gather task, int* failed) {
  const std::size_t j = thread_in_grid();
  if (j >= task.index_count) return;
  const auto index = static_cast<std::size_t>(task.indices[j]);
  if (index >= task.length) {
    *failed = 1;
    return;
  }
  const auto* __restrict__ const input = reinterpret_cast<const Item*>(task.input);
  auto* __restrict__ const output = reinterpret_cast<Item*>(task.output);
  const std::size_t stride = gridDim.y;
  for (std::size_t m = blockIdx.y; m < task.rows; m += rows_per_thread * stride) {
    // All the loads come before the first store, so that they are in flight together.
    Item items[rows_per_thread];
#pragma unroll
    for (std::size_t k = 0; k < rows_per_thread; ++k) {
      if (m + k * stride < task.rows) items[k] = input[(m + k * stride) * task.length + index];
    }
#pragma unroll
    for (std::size_t k = 0; k < rows_per_thread; ++k) {
      if (m + k * stride < task.rows) output[(m + k * stride) * task.index_count + j] = items[k];
    }
  }
}

}  // namespace

void gather_on_gpu(GatherVariant variant, const Gather& task, int* failed, Stream stream) {
  using Pair = Pack<float, 2>;
  const bool has_pairs =
      task.width == 2 && is_aligned_for<Pair>(task.input) && is_aligned_for<Pair>(task.output);
  // With nothing to move, only the second kernel still looks at the indices.
  if (task.rows * task.width == 0) {
    Gather only_indices = task;
    only_indices.rows = 0;
    launch(gather_items<float>, blocks_for(task.index_count, 1), stream, only_indices, failed);
  } else if (variant == GatherVariant::simple || (task.width != 1 && !has_pairs)) {
    launch(gather_simple, blocks_for(task.rows * task.index_count * task.width, 1), stream, task,
           failed);
  } else {
    const std::size_t row_blocks =
        std::min((task.rows + rows_per_thread - 1) / rows_per_thread, most_blocks_in_y);
    launch(has_pairs ? gather_items<Pair> : gather_items<float>,
           dim3(blocks_for(task.index_count, 1), static_cast<unsigned>(row_blocks)), stream, task,
           failed);
  }
}

}  // namespace kernels
