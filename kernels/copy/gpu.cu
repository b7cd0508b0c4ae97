#include "kernels/common/device_code.cuh"
#include "kernels/copy/copy.hpp"

namespace kernels {
namespace {

/// So many loads are in flight before a thread's first store.
constexpr int packs_per_thread = 4;

/// The wider of the two types moves 16 bytes at a time; but of an int64 that becomes a narrower
/// integer, the compiler loads only the bytes that are kept.
template <typename To, typename From>
constexpr int pack_size = 16 / (sizeof(To) > sizeof(From) ? sizeof(To) : sizeof(From));

__global__ void copy_any_pair(Copy copy) {
  for (std::size_t i = thread_in_grid(); i < copy.count; i += threads_in_grid()) {
    convert_dynamically<__half, __nv_bfloat16>(copy.to, copy.output, copy.from, copy.input, i);
  }
}

/// Moves `packs` packs, and what is left of `count` one by one.
template <typename To, typename From>
__global__ void copy_pair(To* __restrict__ output, const From* __restrict__ input,
                          std::size_t count, std::size_t packs) {
  constexpr int size = pack_size<To, From>;
  const std::size_t first =
      std::size_t{blockIdx.x} * block_threads * packs_per_thread + threadIdx.x;
  Pack<From, size> loaded[packs_per_thread];
#pragma unroll
  for (unsigned step = 0; step < packs_per_thread; ++step) {
    const std::size_t i = first + std::size_t{step} * block_threads;
    if (i < packs) loaded[step] = reinterpret_cast<const Pack<From, size>*>(input)[i];
  }
#pragma unroll
  for (unsigned step = 0; step < packs_per_thread; ++step) {
    const std::size_t i = first + std::size_t{step} * block_threads;
    if (i >= packs) break;
    Pack<To, size> converted;
#pragma unroll
    for (int item = 0; item < size; ++item) {
      converted.items[item] = convert<To>(loaded[step].items[item]);
    }
    reinterpret_cast<Pack<To, size>*>(output)[i] = converted;
  }
  for (std::size_t i = packs * size + thread_in_grid(); i < count; i += threads_in_grid()) {
    output[i] = convert<To>(input[i]);
  }
}

template <typename To, typename From>
void launch_pair(const Copy& copy, Stream stream) {
  constexpr std::size_t size = pack_size<To, From>;
  const bool is_aligned =
      is_aligned_for<Pack<To, size>>(copy.output) && is_aligned_for<Pack<From, size>>(copy.input);
  launch(copy_pair<To, From>, blocks_for(copy.count, size * packs_per_thread), stream,
         static_cast<To*>(copy.output), static_cast<const From*>(copy.input), copy.count,
         is_aligned ? copy.count / size : 0);
}

}  // namespace

void copy_dynamic_on_gpu(const Copy& copy, Stream stream) {
  launch(copy_any_pair, blocks_for(copy.count, 4), stream, copy);
}

void copy_specialised_on_gpu(const Copy& copy, Stream stream) {
  with_type<__half, __nv_bfloat16>(copy.to, [&](auto to) {
    with_type<__half, __nv_bfloat16>(
        copy.from, [&](auto from) { launch_pair<decltype(to), decltype(from)>(copy, stream); });
  });
}

}  // namespace kernels
