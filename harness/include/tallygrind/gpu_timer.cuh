#pragma once

// The GPU's side of a paired sample. Suites include <tallygrind/cuda.cuh>; snippets get this text,
// under any -std, so it stays within C++11.

#include <cuda_runtime.h>
#include <tallygrind/gpu_hooks.h>

#include <cstdarg>
#include <cstdio>

namespace tallygrind {  // NOLINT(modernize-concat-nested-namespaces)
namespace cuda {
namespace detail {

struct Stamp {
  unsigned long long nanoseconds;
  long long cycles;
};

/// In mapped host memory.
struct HoldFlags {
  int released;
  int expired;
  Stamp before;
  Stamp after;
};

/// Each multiprocessor counts its own cycles, so a block goes to each and the first one answers.
template <typename Time>
__global__ void read_clocks(volatile Time* stamp) {
  unsigned multiprocessor = 0;
  unsigned long long now = 0;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(multiprocessor));
  if (multiprocessor != 0) return;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  const long long cycles = clock64();
  stamp->nanoseconds = now;
  stamp->cycles = cycles;
}

/// Keeps the stream busy while the host queues work behind it, so that the event time has no
/// launch latency in it. A template, so that any number of files may define it.
template <typename Flags>
__global__ void hold_stream(volatile Flags* flags, long long most_cycles) {
  const long long started = clock64();
  while (flags->released == 0) {
    if (clock64() - started > most_cycles) {
      flags->expired = 1;
      return;
    }
  }
}

struct Gpu {
  bool is_open;
  int device;
  int multiprocessors;
  cudaStream_t stream;
  cudaEvent_t start;
  cudaEvent_t stop;
  volatile HoldFlags* flags;
  void* flags_on_device;
  void* cache_filler;
  std::size_t cache_bytes;
  long long cycles_per_second;
};

inline Gpu& gpu() {
  static Gpu instance;
  return instance;
}

/// Valid until the next call.
__attribute__((format(printf, 1, 2))) inline const char* text(const char* format, ...) {
  static char buffer[600];
  std::va_list values;
  va_start(values, format);
  static_cast<void>(std::vsnprintf(buffer, sizeof buffer, format, values));
  va_end(values);
  return buffer;
}

inline void release_stream() {
  if (gpu().flags != nullptr) gpu().flags->released = 1;
}

}  // namespace detail

/// Fails the benchmark, with CUDA's own words, unless `status` is success.
inline void check(cudaError_t status, const char* subject = "a CUDA call") {
  if (status == cudaSuccess) return;
  detail::release_stream();
  tallygrind_fail(detail::text("%s failed with %s: %s.", subject, cudaGetErrorName(status),
                               cudaGetErrorString(status)));
}

namespace detail {

#define TALLYGRIND_CUDA_CALL(function, ...) check(function(__VA_ARGS__), #function)

/// Null unless there is a driver, and it is older than the toolkit.
inline const char* outdated_driver() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) return nullptr;
  static char buffer[200];
  static_cast<void>(std::snprintf(
      buffer, sizeof buffer,
      "the NVIDIA driver is too old: it supports CUDA %d.%d, and this was built with CUDA %d.%d. "
      "Update the driver, or build with an older toolkit",
      driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10));
  return buffer;
}

/// Why there is no GPU, or null. One that is there but cannot be used is a failure, unless the
/// caller `does_without`.
inline const char* missing_gpu(bool does_without = false) {
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count == 0) status = cudaErrorNoDevice;
  if (status == cudaErrorNoDevice) return "no GPU: the NVIDIA driver sees no device";
  if (status == cudaErrorStubLibrary) return "no GPU: the NVIDIA driver's library is only a stub";
  if (status == cudaErrorInsufficientDriver) {
    const char* const outdated = outdated_driver();
    if (outdated == nullptr) return "no GPU: there is no NVIDIA driver";
    if (!does_without) tallygrind_fail(text("%s.", outdated));
    return "no GPU that can be used, since the NVIDIA driver is older than the toolkit";
  }
  check(status, "cudaGetDeviceCount");
  return nullptr;
}

inline int attribute(cudaDeviceAttr which) {
  int device = 0;
  int value = 0;
  TALLYGRIND_CUDA_CALL(cudaGetDevice, &device);
  TALLYGRIND_CUDA_CALL(cudaDeviceGetAttribute, &value, which, device);
  return value;
}

inline void describe_gpu() {
  int device = 0;
  int driver = 0;
  cudaDeviceProp properties = {};
  TALLYGRIND_CUDA_CALL(cudaGetDevice, &device);
  TALLYGRIND_CUDA_CALL(cudaGetDeviceProperties, &properties, device);
  TALLYGRIND_CUDA_CALL(cudaDriverGetVersion, &driver);
  tallygrind_describe("gpu", text("%s (sm_%d%d, %d SMs)", properties.name, properties.major,
                                  properties.minor, properties.multiProcessorCount));
  tallygrind_describe("gpu_driver", text("CUDA %d.%d", driver / 1000, driver % 1000 / 10));
  const int memory_khz = attribute(cudaDevAttrMemoryClockRate);
  tallygrind_describe(
      "gpu_clocks",
      text("SM %d MHz, memory %d MHz", attribute(cudaDevAttrClockRate) / 1000, memory_khz / 1000));
  // Memory moves data on both edges of its clock.
  const long long bits_per_ms = 2LL * memory_khz * attribute(cudaDevAttrGlobalMemoryBusWidth);
  tallygrind_describe("gpu_peak_bytes_per_s", text("%lld", bits_per_ms / 8 * 1000));
}

inline void launch_hold() {
  hold_stream<<<1, 1, 0, gpu().stream>>>(static_cast<HoldFlags*>(gpu().flags_on_device),
                                         gpu().cycles_per_second);
  check(cudaGetLastError(), "launching the timer's own kernel (is -arch right for this card?)");
}

inline void launch_stamp(Stamp HoldFlags::* which) {
  Gpu& own = gpu();
  read_clocks<<<static_cast<unsigned>(own.multiprocessors), 1, 0, own.stream>>>(
      &(static_cast<HoldFlags*>(own.flags_on_device)->*which));
  check(cudaGetLastError(), "launching the timer's own kernel");
}

inline void settle(const char* subject) {
  check(cudaGetLastError(), subject);
  check(cudaDeviceSynchronize(), subject);
}

inline void prepare_sample(bool flushes_cache, bool holds_stream) {
  Gpu& own = gpu();
  if (flushes_cache && own.cache_bytes != 0) {
    TALLYGRIND_CUDA_CALL(cudaMemsetAsync, own.cache_filler, 0, own.cache_bytes, own.stream);
    TALLYGRIND_CUDA_CALL(cudaStreamSynchronize, own.stream);
  }
  own.flags->released = 0;
  own.flags->expired = 0;
  own.flags->before.nanoseconds = 0;
  own.flags->after.nanoseconds = 0;
  if (holds_stream) launch_hold();
  launch_stamp(&HoldFlags::before);  // Behind the hold, so that the GPU is busy between the stamps.
}

inline void start_sample() { TALLYGRIND_CUDA_CALL(cudaEventRecord, gpu().start, gpu().stream); }

inline void stop_sample() {
  check(cudaGetLastError(), "the statement");
  TALLYGRIND_CUDA_CALL(cudaEventRecord, gpu().stop, gpu().stream);
  launch_stamp(&HoldFlags::after);
  release_stream();
  // The whole device, so that work on other streams is in the wall time at least.
  check(cudaDeviceSynchronize(), "the statement");
}

inline TallygrindGpuSample read_sample() {
  float milliseconds = 0;
  TALLYGRIND_CUDA_CALL(cudaEventElapsedTime, &milliseconds, gpu().start, gpu().stop);
  const volatile Stamp& before = gpu().flags->before;
  const volatile Stamp& after = gpu().flags->after;
  const bool is_stamped = before.nanoseconds != 0 && after.nanoseconds > before.nanoseconds;
  return {1e6 * static_cast<double>(milliseconds), gpu().flags->expired != 0,
          is_stamped ? 1e3F * static_cast<float>(after.cycles - before.cycles) /
                           static_cast<float>(after.nanoseconds - before.nanoseconds)
                     : 0,
          static_cast<float>(gpu().cycles_per_second) / 1e6F};
}

inline void open_timer() {
  Gpu& own = gpu();
  void* flags = nullptr;
  TALLYGRIND_CUDA_CALL(cudaEventCreate, &own.start);
  TALLYGRIND_CUDA_CALL(cudaEventCreate, &own.stop);
  TALLYGRIND_CUDA_CALL(cudaHostAlloc, &flags, sizeof(HoldFlags), cudaHostAllocMapped);
  TALLYGRIND_CUDA_CALL(cudaHostGetDevicePointer, &own.flags_on_device, flags, 0);
  own.flags = static_cast<HoldFlags*>(flags);
  own.multiprocessors = attribute(cudaDevAttrMultiProcessorCount);
  own.cycles_per_second = 1000LL * attribute(cudaDevAttrClockRate);
  own.cache_bytes = static_cast<std::size_t>(attribute(cudaDevAttrL2CacheSize));
  if (own.cache_bytes != 0) TALLYGRIND_CUDA_CALL(cudaMalloc, &own.cache_filler, own.cache_bytes);
  // A kernel is loaded at its first launch, which may wait for the device.
  release_stream();
  launch_hold();
  launch_stamp(&HoldFlags::before);
}

/// From now on the loops are timed with events too.
inline void open_gpu() {
  static const TallygrindGpuHooks hooks = {settle, prepare_sample, start_sample, stop_sample,
                                           read_sample};
  settle("the setup");
  describe_gpu();
  gpu().is_open = true;
  TALLYGRIND_CUDA_CALL(cudaGetDevice, &gpu().device);
  // Not cudaStreamNonBlocking: work on the default stream then falls between our events too.
  TALLYGRIND_CUDA_CALL(cudaStreamCreate, &gpu().stream);
  if (tallygrind_is_timing()) {
    open_timer();
  } else {
    tallygrind_describe("counted", "host code");
  }
  tallygrind_use_gpu(&hooks);
}

inline void open_gpu_for_snippet() {
  const char* const reason = missing_gpu(!tallygrind_is_timing());
  if (reason == nullptr) {
    open_gpu();
    return;
  }
  if (tallygrind_is_timing()) {
    tallygrind_fail(
        text("%s. `tallygrind sass` and `count --lang cuda` work without one.", reason));
  }
  tallygrind_describe("counted", "host code, without a GPU");
  tallygrind_warn(
      text("There is %s. CUDA calls return an error at once, so for those only the "
           "way to that error is counted.",
           reason));
}

/// A snippet's setup may choose another device, to which the first one's stream means nothing.
inline void follow_device(cudaStream_t& stream) {
  if (!gpu().is_open) return;
  int device = 0;
  TALLYGRIND_CUDA_CALL(cudaGetDevice, &device);
  if (device == gpu().device) return;
  open_gpu();
  stream = gpu().stream;
}

/// Stands for `cudaSetDevice` in a setup, which may go on to use the stream.
inline cudaError_t set_device(int device, cudaStream_t& stream) {
  const cudaError_t status = cudaSetDevice(device);
  if (status == cudaSuccess) follow_device(stream);
  return status;
}

#undef TALLYGRIND_CUDA_CALL

}  // namespace detail
}  // namespace cuda
}  // namespace tallygrind
