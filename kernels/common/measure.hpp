#pragma once

#include <functional>
#include <tallygrind/suite.hpp>

#include "kernels/common/platform.hpp"

namespace kernels {

void require_gpu(const tallygrind::State& state);
void measure_on_gpu(const tallygrind::State& state, const std::function<void(Stream)>& body);

/// What the case's parameter "device" names. Skips the case if that is not here.
inline Device device_of(const tallygrind::State& state) {
  if (state.text("device") == "cpu") return Device::cpu;
  if constexpr (has_toolkit) {
    require_gpu(state);
    return Device::cuda;
  }
  state.skip("built without the CUDA Toolkit");
}

template <typename Body>
void measure(const tallygrind::State& state, Device device, Body body) {
  if (device == Device::cpu) {
    state.measure([&] { body(nullptr); });
  } else if constexpr (has_toolkit) {
    measure_on_gpu(state, body);
  }
}

inline std::size_t size_of(const tallygrind::State& state, std::string_view parameter) {
  return static_cast<std::size_t>(state.integer(parameter));
}

}  // namespace kernels
