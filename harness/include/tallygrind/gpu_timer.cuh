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

/// In mapped host memory.
struct HoldFlags {
  int released;
  int expired;
};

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

/// Why there is no GPU, or null. One that is there but broken is a failure.
inline const char* missing_gpu() {
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count == 0) status = cudaErrorNoDevice;
  if (status == cudaErrorNoDevice) return "no GPU: the NVIDIA driver sees no device";
  if (status == cudaErrorStubLibrary) return "no GPU: the NVIDIA driver's library is only a stub";
  if (status == cudaErrorInsufficientDriver) {
    return "no GPU: there is no NVIDIA driver, or it is older than this CUDA Toolkit needs";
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
  if (holds_stream) launch_hold();
}

inline void start_sample() { TALLYGRIND_CUDA_CALL(cudaEventRecord, gpu().start, gpu().stream); }

inline void stop_sample() {
  check(cudaGetLastError(), "the statement");
  TALLYGRIND_CUDA_CALL(cudaEventRecord, gpu().stop, gpu().stream);
  release_stream();
  // The whole device, so that work on other streams is in the wall time at least.
  check(cudaDeviceSynchronize(), "the statement");
}

inline TallygrindGpuSample read_sample() {
  float milliseconds = 0;
  TALLYGRIND_CUDA_CALL(cudaEventElapsedTime, &milliseconds, gpu().start, gpu().stop);
  return {1e6 * static_cast<double>(milliseconds), gpu().flags->expired != 0};
}

inline void open_timer() {
  Gpu& own = gpu();
  void* flags = nullptr;
  TALLYGRIND_CUDA_CALL(cudaEventCreate, &own.start);
  TALLYGRIND_CUDA_CALL(cudaEventCreate, &own.stop);
  TALLYGRIND_CUDA_CALL(cudaHostAlloc, &flags, sizeof(HoldFlags), cudaHostAllocMapped);
  TALLYGRIND_CUDA_CALL(cudaHostGetDevicePointer, &own.flags_on_device, flags, 0);
  own.flags = static_cast<HoldFlags*>(flags);
  own.cycles_per_second = 1000LL * attribute(cudaDevAttrClockRate);
  own.cache_bytes = static_cast<std::size_t>(attribute(cudaDevAttrL2CacheSize));
  if (own.cache_bytes != 0) TALLYGRIND_CUDA_CALL(cudaMalloc, &own.cache_filler, own.cache_bytes);
  // A kernel is loaded at its first launch, which may wait for the device.
  release_stream();
  launch_hold();
}

/// From now on the loops are timed with events too.
inline void open_gpu() {
  static const TallygrindGpuHooks hooks = {settle, prepare_sample, start_sample, stop_sample,
                                           read_sample};
  settle("the setup");
  describe_gpu();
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
  const char* const reason = missing_gpu();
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

#undef TALLYGRIND_CUDA_CALL

}  // namespace detail
}  // namespace cuda
}  // namespace tallygrind
