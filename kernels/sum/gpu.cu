#include "kernels/common/device_code.cuh"
#include "kernels/sum/sum.hpp"

namespace kernels {
namespace {

constexpr unsigned warp_threads = 32;
constexpr int accumulators = 4;
constexpr std::size_t items_per_thread = 16;

template <typename T>
constexpr int pack_size = 16 / sizeof(T);

__device__ float sum_of_warp(float value) {
  for (unsigned distance = warp_threads / 2; distance != 0; distance /= 2) {
    value += __shfl_down_sync(0xffffffffU, value, distance);
  }
  return value;
}

/// Every thread of the block must come here.
__device__ void add_block_to(float* total, float value) {
  constexpr unsigned warps = block_threads / warp_threads;
  __shared__ float of_warp[warps];
  value = sum_of_warp(value);
  if (threadIdx.x % warp_threads == 0) of_warp[threadIdx.x / warp_threads] = value;
  __syncthreads();
  if (threadIdx.x >= warp_threads) return;
  value = sum_of_warp(threadIdx.x < warps ? of_warp[threadIdx.x] : 0);
  if (threadIdx.x == 0) atomicAdd(total, value);
}

template <typename T>
__device__ float sum_of(T number) {
  return as_float(number);
}

template <typename T, int Count>
__device__ float sum_of(Pack<T, Count> pack) {
  float total = as_float(pack.items[0]);
#pragma unroll
  for (int i = 1; i < Count; ++i) total += as_float(pack.items[i]);
  return total;
}

/// This thread's share of the items, which are numbers or packs of them.
template <typename Item>
__device__ float unrolled_share(const Item* __restrict__ items, std::size_t count) {
  const std::size_t stride = threads_in_grid();
  float totals[accumulators] = {};
  std::size_t i = thread_in_grid();
  for (; i + (accumulators - 1) * stride < count; i += accumulators * stride) {
#pragma unroll
    for (unsigned k = 0; k < accumulators; ++k) totals[k] += sum_of(items[i + k * stride]);
  }
  for (; i < count; i += stride) totals[0] += sum_of(items[i]);
  return (totals[0] + totals[1]) + (totals[2] + totals[3]);
}

template <typename T>
__global__ void sum_simple(const T* __restrict__ input, std::size_t count, float* total) {
  float own = 0;
#pragma unroll 1
  for (std::size_t i = thread_in_grid(); i < count; i += threads_in_grid()) {
    own += as_float(input[i]);
  }
  add_block_to(total, own);
}

template <typename T>
__global__ void sum_unrolled(const T* __restrict__ input, std::size_t count, float* total) {
  add_block_to(total, unrolled_share(input, count));
}

template <typename T>
__global__ void sum_vector(const T* __restrict__ input, std::size_t count, float* total) {
  using Wide = Pack<T, pack_size<T>>;
  const std::size_t to_aligned =
      (0 - reinterpret_cast<std::uintptr_t>(input)) % sizeof(Wide) / sizeof(T);
  const std::size_t head = to_aligned < count ? to_aligned : count;
  const std::size_t packs = (count - head) / pack_size<T>;
  float own = unrolled_share(reinterpret_cast<const Wide*>(input + head), packs);
  const std::size_t in_tail = head + packs * pack_size<T> + thread_in_grid();
  if (thread_in_grid() < head) own += as_float(input[thread_in_grid()]);
  if (in_tail < count) own += as_float(input[in_tail]);
  add_block_to(total, own);
}

template <typename T>
void launch_sum(SumVariant variant, const Summands& summands, float* total, Stream stream,
                unsigned most_blocks) {
  auto* kernel = variant == SumVariant::simple ? sum_simple<T> : sum_unrolled<T>;
  std::size_t per_thread = items_per_thread;
  if (variant == SumVariant::vector) {
    kernel = sum_vector<T>;
    per_thread = std::size_t{accumulators} * pack_size<T>;
  }
  require_success(cudaMemsetAsync(total, 0, sizeof *total, stream));
  launch(kernel, blocks_for(summands.count, per_thread, most_blocks), stream,
         static_cast<const T*>(summands.data), summands.count, total);
}

}  // namespace

void sum_on_gpu(SumVariant variant, const Summands& summands, float* total, Stream stream,
                unsigned most_blocks) {
  (summands.is_half ? launch_sum<__half> : launch_sum<float>)(variant, summands, total, stream,
                                                              most_blocks);
}

}  // namespace kernels
