#include "collector/runtime/pinning.hpp"

#include <alloca.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#include <valgrind/valgrind.h>

#include <cstdlib>

#include "collector/runtime/job.hpp"
#include "collector/runtime/processor.hpp"

namespace tallygrind::runtime {
namespace {

constexpr std::size_t megabyte = std::size_t{1} << 20U;

// The geometry of glibc's allocator on 64-bit machines.
constexpr std::size_t chunk_header = 8;
constexpr std::size_t chunk_step = 16;
constexpr std::size_t smallest_chunk = 32;
constexpr std::size_t large_chunk = 4096;
constexpr std::size_t largest_cached_chunk = 1040;

std::size_t top_chunk_size() {
#if __GLIBC_PREREQ(2, 33)
  return mallinfo2().keepcost;
#else
  return static_cast<std::size_t>(mallinfo().keepcost);
#endif
}

void use_up_chunk(std::size_t size) {
  static void* volatile last = nullptr;
  last = std::malloc(size - chunk_header);
  if (last == nullptr) fail("out of memory");
}

/// Takes chunks of one size until they come off the top of the heap: no free one is left then.
bool use_up_free_chunks(std::size_t size) {
  const std::size_t top = top_chunk_size();
  for (std::size_t batch = 1; batch * size <= 256 * megabyte; batch *= 2) {
    for (std::size_t i = 0; i < batch; ++i) use_up_chunk(size);
    if (top_chunk_size() != top) return true;
  }
  return false;
}

bool use_up_heap() {
  use_up_chunk(smallest_chunk);
  if (top_chunk_size() == 0) return false;  // Another allocator has replaced glibc's.
  // Valgrind caps the break at 8 MiB, after which malloc turns to mmap. Get there now.
  for (auto step = static_cast<std::intptr_t>(8 * megabyte); step >= 16; step /= 2) {
    for (int tries = 0; tries < 2 && reinterpret_cast<std::intptr_t>(::sbrk(step)) != -1; ++tries) {
    }
  }
  if (!use_up_free_chunks(large_chunk)) return false;
  for (std::size_t size = largest_cached_chunk; size >= smallest_chunk; size -= chunk_step) {
    if (!use_up_free_chunks(size)) return false;
  }
  const std::size_t top = top_chunk_size();
  if (top >= 2 * smallest_chunk) use_up_chunk(top - smallest_chunk);
  return true;
}

/// Valgrind places each mapping in the lowest gap that fits.
bool use_up_addresses(std::uintptr_t limit) {
  std::uintptr_t next = 0;
  for (std::size_t size = std::size_t{1} << 32U; size >= processor::page_size();) {
    void* const block =
        ::mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (block == MAP_FAILED) return false;
    next = reinterpret_cast<std::uintptr_t>(block);
    if (next + size > limit) {
      ::munmap(block, size);
      size /= 2;
    }
  }
  return next == limit;
}

}  // namespace

void pin_memory(Region region) {
  if (RUNNING_ON_VALGRIND == 0) return;
  if (!use_up_heap()) note(protocol::unpinned_key, "heap layout");
  // NVIDIA's driver wants the 4 GiB from 8 GiB on, so for CUDA all regions lie well below those.
  if (!use_up_addresses(static_cast<std::uintptr_t>(region) >> (plan().uses_cuda ? 2U : 0U))) {
    note(protocol::unpinned_key, "addresses");
  }
}

void call_on_pinned_stack(void (*function)()) {
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  const std::uintptr_t pinned = (here - megabyte / 4) & ~(megabyte - 1);
  void* const gap = alloca(RUNNING_ON_VALGRIND == 0 ? 0 : here - pinned);
  function();
  __asm__ __volatile__("" : : "r"(gap));
}

}  // namespace tallygrind::runtime
