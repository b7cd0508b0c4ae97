// A fiber for each thread of a block. A warp runs as far as it can before the next one starts, so
// whatever a missing barrier allows does happen.

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <vector>

#include "cuda_runtime.h"

namespace emulator {
namespace {

constexpr unsigned warp_size = 32;

enum class Waits : char { no, at_shuffle, at_barrier, ended };

struct Thread {
  ucontext_t context{};
  std::vector<char> stack = std::vector<char>(std::size_t{32} << 10U);
  Waits waits = Waits::no;
  float offered = 0;
};

std::vector<Thread> threads;
ucontext_t scheduler;
const std::function<void()>* running_kernel = nullptr;
std::array<float, warp_size> shuffled;
bool has_waited = false;
bool uses_fibers = true;

[[noreturn]] void fail(const char* problem) {
  static_cast<void>(std::fprintf(stderr, "emulator: %s\n", problem));
  std::_Exit(1);
}

void wait(Waits reason) {
  if (!uses_fibers) fail("a thread waits for others, but the first block never did");
  has_waited = true;
  threads[threadIdx.x].waits = reason;
  ::swapcontext(&threads[threadIdx.x].context, &scheduler);
}

void run_thread() {
  (*running_kernel)();
  threads[threadIdx.x].waits = Waits::ended;
}

void run_warp(unsigned first) {
  const std::span lanes(&threads[first], warp_size);
  for (;;) {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      threadIdx.x = first + lane;
      if (lanes[lane].waits == Waits::no) ::swapcontext(&scheduler, &lanes[lane].context);
    }
    const auto shuffling = std::ranges::count(lanes, Waits::at_shuffle, &Thread::waits);
    if (shuffling == 0) return;
    if (shuffling != warp_size) fail("a lane is missing from a shuffle");
    std::ranges::transform(lanes, shuffled.begin(), &Thread::offered);
    for (Thread& lane : lanes) lane.waits = Waits::no;
  }
}

void start_fiber(Thread& thread) {
  ::getcontext(&thread.context);
  thread.context.uc_stack = {
      .ss_sp = thread.stack.data(), .ss_flags = 0, .ss_size = thread.stack.size()};
  thread.context.uc_link = &scheduler;
  ::makecontext(&thread.context, run_thread, 0);
  thread.waits = Waits::no;
}

void run_block(unsigned size) {
  if (!uses_fibers) {
    for (threadIdx.x = 0; threadIdx.x < size; ++threadIdx.x) (*running_kernel)();
    return;
  }
  std::ranges::for_each(threads, start_fiber);
  for (;;) {
    for (unsigned first = 0; first < size; first += warp_size) {
      run_warp(reverses_warps ? size - warp_size - first : first);
    }
    const auto waiting = std::ranges::count(threads, Waits::at_barrier, &Thread::waits);
    if (waiting == 0) return;
    if (waiting != std::ssize(threads)) fail("a thread is missing from a barrier");
    for (Thread& thread : threads) thread.waits = Waits::no;
  }
}

}  // namespace

cudaError_t run_grid(dim3 grid, dim3 block, const std::function<void()>& kernel) {
  if (grid.x == 0 || grid.y == 0 || grid.y > 65'535 || block.x % warp_size != 0 || block.x > 1024) {
    return cudaErrorInvalidConfiguration;
  }
  threads.resize(block.x);
  running_kernel = &kernel;
  gridDim = grid;
  has_waited = false;
  uses_fibers = true;
  for (blockIdx.y = 0; blockIdx.y < grid.y; ++blockIdx.y) {
    for (blockIdx.x = 0; blockIdx.x < grid.x; ++blockIdx.x) {
      run_block(block.x);
      uses_fibers = has_waited;  // Plain calls are many times faster.
    }
  }
  return cudaSuccess;
}

}  // namespace emulator

// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming)
void __syncthreads() { emulator::wait(emulator::Waits::at_barrier); }

float __shfl_down_sync(unsigned mask, float value, unsigned distance) {
  if (mask != 0xffffffffU) emulator::fail("only whole warps can shuffle here");
  emulator::threads[threadIdx.x].offered = value;
  emulator::wait(emulator::Waits::at_shuffle);
  const unsigned source = threadIdx.x % emulator::warp_size + distance;
  return source < emulator::warp_size ? emulator::shuffled.at(source) : value;
}
// NOLINTEND(*-reserved-identifier,*-identifier-naming)
