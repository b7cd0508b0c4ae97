// A stand-in for libcudart with a simulated clock. It tests our logic; its times are never a
// figure.
//
// STAND_IN_LOG names a file that gets each call. STAND_IN_FAIL=NAME:N fails the N-th call of NAME.
// A kernel named `work` takes its argument in nanoseconds, and twice that after a flush. One named
// `fault` faults. A launch costs 5 us unless the stream is held.
//
// There are two devices. STAND_IN_THROTTLE=N halves the clock in each N-th launch of `work`.
// STAND_IN_DRIVER gives the version of a driver that is too old.

#include <cuda_runtime_api.h>

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <string>
#include <thread>

namespace {

struct Simulation {
  std::map<const void*, std::string> kernels;
  std::map<std::string, int> calls;
  long clock_ns = 0;
  long synchronised_ns = 0;
  /// What the multiprocessors have lost to throttling.
  long lost_ns = 0;
  long launches = 0;
  int device = 0;
  /// That of the stream of the launch that is being made.
  int streams_device = 0;
  bool is_cold = false;
  /// The timer's `released` and `expired`, while it holds the stream.
  volatile int* hold = nullptr;
  int queued = 0;
  cudaError_t last_error = cudaSuccess;
  cudaError_t fault = cudaSuccess;
};

Simulation& gpu() {
  static Simulation simulation;
  return simulation;
}

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

void log(const std::string& line) {
  std::ofstream(variable("STAND_IN_LOG"), std::ios::app) << line << '\n';
}

cudaError_t call(const std::string& name) {
  log(name);
  if (variable("STAND_IN_FAIL") != name + ":" + std::to_string(++gpu().calls[name])) {
    return cudaSuccess;
  }
  return gpu().last_error = cudaErrorUnknown;
}

void wait_for_device() {
  Simulation& own = gpu();
  if (own.hold != nullptr && own.hold[0] == 0) {
    own.hold[1] = 1;
    own.clock_ns += 1'000'000;
    log("hold expired");
  }
  own.hold = nullptr;
  std::this_thread::sleep_for(std::chrono::nanoseconds(own.clock_ns - own.synchronised_ns));
  own.synchronised_ns = own.clock_ns;
}

cudaError_t synchronise(const char* name) {
  const cudaError_t status = call(name);
  wait_for_device();
  return status == cudaSuccess ? gpu().fault : status;
}

cudaError_t launch(const void* kernel, void** arguments) {
  Simulation& own = gpu();
  const auto is_named = [&](const char* name) {
    return own.kernels.at(kernel).find(name) != std::string::npos;
  };
  if (is_named("hold_stream")) {
    const cudaError_t status = call("hold");
    own.hold = *static_cast<int**>(arguments[0]);
    own.queued = 0;
    return status;
  }
  if (own.streams_device != own.device) return own.last_error = cudaErrorInvalidResourceHandle;
  if (is_named("read_clocks")) {
    long* const stamp = *static_cast<long**>(arguments[0]);
    stamp[0] = 1000 + own.clock_ns;
    stamp[1] = (own.clock_ns - own.lost_ns) * 3 / 2;
    return call("stamp");
  }
  if (++own.queued > 1024 && own.hold != nullptr) wait_for_device();
  if (own.hold == nullptr) own.clock_ns += 5000;
  if (is_named("fault")) own.fault = cudaErrorIllegalAddress;
  if (is_named("work")) {
    const long duration = *static_cast<long*>(arguments[0]) * (own.is_cold ? 2 : 1);
    const std::string period = variable("STAND_IN_THROTTLE");
    const long lost = !period.empty() && ++own.launches % std::stol(period) == 0 ? duration : 0;
    own.clock_ns += duration + lost;
    own.lost_ns += lost;
  }
  own.is_cold = false;
  return call("work");
}

long& time_of(cudaEvent_t event) { return *reinterpret_cast<long*>(event); }

}  // namespace

// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming,*-named-parameter,*-inconsistent-declaration-parameter-name)
extern "C" {

void** __cudaRegisterFatBinary(void*) {
  static void* handle = nullptr;
  return &handle;
}
void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void**) {}
char __cudaInitModule(void**) { return 1; }
void __cudaRegisterFunction(void**, const char* stub, const char* name) {
  gpu().kernels[stub] = name;
}
unsigned __cudaPushCallConfiguration(dim3, dim3, size_t, cudaStream_t stream) {
  gpu().streams_device = stream == nullptr ? gpu().device : *reinterpret_cast<int*>(stream);
  return 0;
}
cudaError_t __cudaPopCallConfiguration(dim3*, dim3*, size_t*, void*) { return cudaSuccess; }
cudaError_t __cudaGetKernel(const void** kernel, const void* stub) {
  *kernel = stub;
  return cudaSuccess;
}
cudaError_t __cudaLaunchKernel(const void* kernel, dim3, dim3, void** arguments) {
  return launch(kernel, arguments);
}
cudaError_t cudaLaunchKernel(const void* kernel, dim3, dim3, void** arguments, size_t,
                             cudaStream_t) {
  return launch(kernel, arguments);
}

const char* cudaGetErrorName(cudaError_t error) {
  if (gpu().hold != nullptr && gpu().hold[0] == 0) log("failed while holding");
  return error == cudaErrorIllegalAddress ? "cudaErrorIllegalAddress" : "cudaErrorUnknown";
}
const char* cudaGetErrorString(cudaError_t) { return "as planned"; }
cudaError_t cudaGetLastError() {
  const cudaError_t error = gpu().last_error;
  gpu().last_error = cudaSuccess;
  return error;
}

cudaError_t cudaGetDeviceCount(int* count) {
  if (variable("CUDA_VISIBLE_DEVICES") == "-1") return cudaErrorNoDevice;
  if (!variable("STAND_IN_DRIVER").empty()) return cudaErrorInsufficientDriver;
  *count = 2;
  return call("cudaGetDeviceCount");
}
cudaError_t cudaGetDevice(int* device) {
  *device = gpu().device;
  return call("cudaGetDevice");
}
cudaError_t cudaSetDevice(int device) {
  gpu().device = device;
  return call("cudaSetDevice");
}
cudaError_t cudaDriverGetVersion(int* version) {
  *version = variable("STAND_IN_DRIVER").empty() ? 13'010 : std::stoi(variable("STAND_IN_DRIVER"));
  return call("cudaDriverGetVersion");
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  ("Stand-in" + variable("STAND_IN_CARD") + (device == 0 ? "" : " B")).copy(properties->name, 100);
  return call("cudaGetDeviceProperties");
}
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int) {
  *value = std::map<cudaDeviceAttr, int>{{cudaDevAttrClockRate, 1'500'000},
                                         {cudaDevAttrMemoryClockRate, 1'000'000},
                                         {cudaDevAttrGlobalMemoryBusWidth, 4000},
                                         {cudaDevAttrMultiProcessorCount, 8},
                                         {cudaDevAttrL2CacheSize, 4096}}
               .at(attribute);
  return call("cudaDeviceGetAttribute");
}

cudaError_t cudaMalloc(void** memory, size_t bytes) {
  *memory = std::calloc(bytes, 1);
  return call("cudaMalloc");
}
cudaError_t cudaHostAlloc(void** memory, size_t bytes, unsigned) {
  *memory = std::calloc(bytes, 1);
  return call("cudaHostAlloc");
}
cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned) {
  *on_device = on_host;
  return call("cudaHostGetDevicePointer");
}
cudaError_t cudaMemsetAsync(void* memory, int value, size_t bytes, cudaStream_t) {
  std::memset(memory, value, bytes);
  gpu().is_cold = bytes >= 4096;
  return call("cudaMemsetAsync");
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  *stream = reinterpret_cast<cudaStream_t>(new int(gpu().device));
  return call("cudaStreamCreate");
}
cudaError_t cudaStreamSynchronize(cudaStream_t) { return synchronise("cudaStreamSynchronize"); }
cudaError_t cudaDeviceSynchronize() { return synchronise("cudaDeviceSynchronize"); }
cudaError_t cudaEventCreate(cudaEvent_t* event) {
  *event = reinterpret_cast<cudaEvent_t>(new long());
  return call("cudaEventCreate");
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
  time_of(event) = gpu().clock_ns += 100;
  return call("cudaEventRecord");
}
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  if (time_of(stop) > gpu().synchronised_ns) return cudaErrorNotReady;
  *milliseconds = static_cast<float>(time_of(stop) - time_of(start)) / 1e6F;
  return call("cudaEventElapsedTime");
}
}
// NOLINTEND(*-reserved-identifier,*-identifier-naming,*-named-parameter,*-inconsistent-declaration-parameter-name)
