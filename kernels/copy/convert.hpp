#pragma once

#include <array>
#include <limits>
#include <type_traits>

#include "kernels/common/small_floats.hpp"

namespace kernels {

enum class Type : char {
  boolean,
  uint8,
  int8,
  int16,
  int32,
  int64,
  half,
  bfloat16,
  float32,
  float64
};

inline constexpr std::array type_names{"bool",  "uint8", "int8",     "int16", "int32",
                                       "int64", "half",  "bfloat16", "float", "double"};

/// Calls `action` with a value of the C++ type. Each device has its own 16-bit floats.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
template <typename HalfType = Half, typename BFloatType = BFloat16, typename Action>
KERNELS_HOST_DEVICE auto with_type(Type type, Action action) {
  // clang-format off
  switch (type) {
    case Type::boolean: return action(bool{});
    case Type::uint8: return action(std::uint8_t{});
    case Type::int8: return action(std::int8_t{});
    case Type::int16: return action(std::int16_t{});
    case Type::int32: return action(std::int32_t{});
    case Type::int64: return action(std::int64_t{});
    case Type::half: return action(HalfType{});
    case Type::bfloat16: return action(BFloatType{});
    case Type::float32: return action(float{});
    case Type::float64: break;
  }
  // clang-format on
  return action(double{});
}

inline std::size_t size_of(Type type) {
  return with_type(type, [](auto value) { return sizeof value; });
}

template <typename T>
inline constexpr T lowest = std::numeric_limits<T>::lowest();
template <typename T>
inline constexpr T highest = std::numeric_limits<T>::max();

/// Rounding twice can differ from rounding once, but not if the first is to an odd number with two
/// bits to spare (Boldo and Melquiond, 2008). These are the low bits that it drops.
inline constexpr std::uint64_t beyond_small_floats = (std::uint64_t{1} << 40U) - 1;
inline constexpr std::uint64_t beyond_double = 0x7ff;

KERNELS_HOST_DEVICE inline std::uint64_t rounded_to_odd(std::uint64_t bits, std::uint64_t dropped) {
  return (bits | ((bits & dropped) + dropped)) & ~dropped;
}

/// A float that rounds to any 16-bit float as `value` itself would.
template <typename From>
KERNELS_HOST_DEVICE float on_the_way_to_small(From value) {
  if constexpr (sizeof(From) <= 2 || std::is_same_v<From, float>) {
    return static_cast<float>(value);
  } else if constexpr (std::is_same_v<From, double>) {
    return static_cast<float>(
        same_bits<double>(rounded_to_odd(same_bits<std::uint64_t>(value), beyond_small_floats)));
  } else {
    auto bits = static_cast<std::uint64_t>(value);
    if ((bits + (std::uint64_t{1} << 52U)) >> 53U != 0) bits = rounded_to_odd(bits, beyond_double);
    return on_the_way_to_small(static_cast<double>(static_cast<std::int64_t>(bits)));
  }
}

template <typename T>
KERNELS_HOST_DEVICE bool is_nan(T value) {
  return value != value;  // NOLINT(misc-redundant-expression)
}

/// One element, the same on every device:
/// - to its own type it keeps its bits, and to bool it is whether it differs from 0;
/// - between integers it wraps around;
/// - from a float to an integer it is truncated and saturates, and NaN is 0;
/// - to a float it is rounded once, to nearest even, and NaN has every bit but the sign.
template <typename To, typename From>
KERNELS_HOST_DEVICE To convert(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (IsSmallFloat<From>) {
    const float wide = as_float(value);
    return convert<To>(is_nan(wide) ? same_bits<float>(highest<std::int32_t>) : wide);
  } else if constexpr (IsSmallFloat<To>) {
    return SmallFloat<To>::narrow(on_the_way_to_small(value));
  } else if constexpr (std::is_integral_v<From> || std::is_same_v<To, bool>) {
    return static_cast<To>(value);
  } else if constexpr (std::is_integral_v<To>) {
    if (is_nan(value)) return 0;
    if (value >= static_cast<From>(highest<To>)) return highest<To>;
    return value <= static_cast<From>(lowest<To>) ? lowest<To> : static_cast<To>(value);
  } else {
    using Bits = std::conditional_t<sizeof(To) == 4, std::int32_t, std::int64_t>;
    return is_nan(value) ? same_bits<To>(highest<Bits>) : static_cast<To>(value);
  }
}

/// Finds both types at run time. The value passes through int64 or double, which hold it exactly.
template <typename HalfType, typename BFloatType>
KERNELS_HOST_DEVICE void convert_dynamically(Type to, void* output, Type from, const void* input,
                                             std::size_t index) {
  const auto store = [&](auto wide) {
    with_type<HalfType, BFloatType>(to, [&](auto target) {
      using To = decltype(target);
      static_cast<To*>(output)[index] = convert<To>(wide);
    });
  };
  std::int64_t integer = 0;
  double real = 0;
  with_type<HalfType, BFloatType>(from, [&](auto source) {
    using From = decltype(source);
    const From value = static_cast<const From*>(input)[index];
    if (to == from) static_cast<From*>(output)[index] = value;
    integer = std::is_integral_v<From> ? convert<std::int64_t>(value) : 0;
    real = std::is_integral_v<From> ? 0 : convert<double>(value);
  });
  if (to == from) return;
  if (from <= Type::int64) {
    store(integer);
  } else {
    store(real);
  }
}

}  // namespace kernels
