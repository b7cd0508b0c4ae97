#pragma once

#include <cstdint>

#include "kernels/common/platform.hpp"

namespace kernels {

struct Half {
  std::uint16_t bits;
};
struct BFloat16 {
  std::uint16_t bits;
};

/// For each 16-bit float: `widen`, which is exact, and `narrow`, which rounds to nearest even and
/// makes every NaN 0x7fff, as a GPU does.
template <typename T>
struct SmallFloat;

template <typename T>
concept IsSmallFloat = requires { sizeof(SmallFloat<T>); };

template <>
struct SmallFloat<Half> {
  static float widen(Half value) {
    const std::uint32_t sign = (value.bits & 0x8000U) << 16U;
    const std::uint32_t magnitude = value.bits & 0x7fffU;
    // Moved into a float's fields, a normal half lacks only the difference of the two biases.
    std::uint32_t bits = (magnitude << 13U) + ((magnitude >= 0x7c00U ? 224U : 112U) << 23U);
    if (magnitude < 0x400U) {
      bits = same_bits<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
    }
    return same_bits<float>(sign | bits);
  }

  static Half narrow(float value) {
    const auto bits = same_bits<std::uint32_t>(value);
    const std::uint32_t magnitude = bits & 0x7fffffffU;
    if (magnitude > 0x7f800000U) return {0x7fff};
    std::uint32_t rounded = 0x7c00U;
    if (magnitude < 0x38800000U) {
      // The last bit of 0.5 is worth the smallest half, so this addition does the rounding.
      rounded = same_bits<std::uint32_t>(same_bits<float>(magnitude) + 0.5F) & 0x7ffU;
    } else if (magnitude < 0x47800000U) {
      rounded = (magnitude - (112U << 23U) + 0xfffU + ((magnitude >> 13U) & 1U)) >> 13U;
    }
    return {static_cast<std::uint16_t>(((bits >> 16U) & 0x8000U) | rounded)};
  }
};

template <>
struct SmallFloat<BFloat16> {
  static float widen(BFloat16 value) { return same_bits<float>(std::uint32_t{value.bits} << 16U); }

  static BFloat16 narrow(float value) {
    const auto bits = same_bits<std::uint32_t>(value);
    if ((bits & 0x7fffffffU) > 0x7f800000U) return {0x7fff};
    return {static_cast<std::uint16_t>((bits + 0x7fffU + ((bits >> 16U) & 1U)) >> 16U)};
  }
};

template <typename T>
KERNELS_HOST_DEVICE float as_float(T value) {
  if constexpr (IsSmallFloat<T>) {
    return SmallFloat<T>::widen(value);
  } else {
    return value;
  }
}

}  // namespace kernels
