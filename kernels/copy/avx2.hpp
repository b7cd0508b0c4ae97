#pragma once

#include <immintrin.h>

#include "kernels/copy/convert.hpp"

/// `convert`, a vector at a time. Each function reads as many elements as its result has lanes.
namespace kernels::avx2 {

template <typename T>
concept Integer = std::is_integral_v<T>;

template <std::size_t Bytes>
KERNELS_AVX2_INLINE __m128i load_low(const void* input) {
  __m128i low{};
  std::memcpy(&low, input, Bytes);
  return low;
}

KERNELS_AVX2_INLINE __m256i load(const void* input) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(input));
}

/// The even 32-bit lanes of both, in order.
KERNELS_AVX2_INLINE __m256i low_halves(__m256i first, __m256i second) {
  const __m256 mixed =
      _mm256_shuffle_ps(_mm256_castsi256_ps(first), _mm256_castsi256_ps(second), 0x88);
  return _mm256_permute4x64_epi64(_mm256_castps_si256(mixed), 0xd8);
}

template <std::size_t Count, Integer From>
KERNELS_AVX2_INLINE __m256i int32s(const From* input) {
  if constexpr (sizeof(From) == 8) {
    return low_halves(load(input), load(input + 4));
  } else if constexpr (sizeof(From) == 4) {
    return Count == 8 ? load(input) : _mm256_castsi128_si256(load_low<16>(input));
  } else if constexpr (sizeof(From) == 2) {
    return _mm256_cvtepi16_epi32(load_low<2 * Count>(input));
  } else if constexpr (std::is_signed_v<From>) {
    return _mm256_cvtepi8_epi32(load_low<Count>(input));
  } else {
    return _mm256_cvtepu8_epi32(load_low<Count>(input));
  }
}

/// For the types that a float holds exactly, and int32.
template <std::size_t Count, typename From>
KERNELS_AVX2_INLINE __m256 plain_floats(const From* input) {
  if constexpr (Integer<From>) {
    return _mm256_cvtepi32_ps(int32s<Count>(input));
  } else if constexpr (std::is_same_v<From, Half>) {
    return _mm256_cvtph_ps(load_low<2 * Count>(input));
  } else if constexpr (std::is_same_v<From, BFloat16>) {
    return _mm256_castsi256_ps(
        _mm256_slli_epi32(_mm256_cvtepu16_epi32(load_low<2 * Count>(input)), 16));
  } else {
    return _mm256_castsi256_ps(int32s<Count>(reinterpret_cast<const std::int32_t*>(input)));
  }
}

KERNELS_AVX2_INLINE __m256i rounded_to_odd(__m256i bits, std::uint64_t dropped) {
  const __m256i mask = _mm256_set1_epi64x(static_cast<long long>(dropped));
  return ~mask & (bits | ((bits & mask) + mask));
}

/// AVX2 has no such instruction. Both halves convert exactly, so only their sum is rounded.
KERNELS_AVX2_INLINE __m256d int64s_as_doubles(__m256i values) {
  const __m256d offset = _mm256_set1_pd(0x1p52);
  const __m256i low = _mm256_blend_epi32(values, _mm256_castpd_si256(offset), 0xaa);
  const __m256i high =
      _mm256_permutevar8x32_epi32(values, _mm256_setr_epi32(1, 3, 5, 7, 0, 0, 0, 0));
  return _mm256_cvtepi32_pd(_mm256_castsi256_si128(high)) * 0x1p32 +
         (_mm256_castsi256_pd(low) - offset);
}

/// On the way to `To`.
template <typename To, typename From>
KERNELS_AVX2_INLINE __m256d doubles(const From* input) {
  if constexpr (std::is_same_v<From, double>) {
    return _mm256_loadu_pd(input);
  } else if constexpr (!Integer<From>) {
    return _mm256_cvtps_pd(_mm256_castps256_ps128(plain_floats<4>(input)));
  } else if constexpr (sizeof(From) < 8) {
    return _mm256_cvtepi32_pd(_mm256_castsi256_si128(int32s<4>(input)));
  } else if constexpr (std::is_same_v<To, double>) {
    return int64s_as_doubles(load(input));
  } else {
    const __m256i values = load(input);
    const __m256i fits = (values < (1LL << 52U)) & (values > -(1LL << 52U));
    return int64s_as_doubles(
        _mm256_blendv_epi8(rounded_to_odd(values, beyond_double), values, fits));
  }
}

template <typename To, typename From>
KERNELS_AVX2_INLINE __m128 floats_through_doubles(const From* input) {
  const __m256d wide = doubles<To>(input);
  if constexpr (IsSmallFloat<To>) {
    return _mm256_cvtpd_ps(
        _mm256_castsi256_pd(rounded_to_odd(_mm256_castpd_si256(wide), beyond_small_floats)));
  } else {
    return _mm256_cvtpd_ps(wide);
  }
}

/// Rounds to odd those that have more bits than a float.
KERNELS_AVX2_INLINE __m256i fitted_to_float(__m256i values) {
  if (_mm256_testz_si256(_mm256_abs_epi32(values), _mm256_set1_epi32(-(1 << 24))) != 0) {
    return values;
  }
  const __m256i fits =
      _mm256_cmpeq_epi32(_mm256_srli_epi32(_mm256_abs_epi32(values), 24), __m256i{});
  const __m256i dropped = ~fits & _mm256_set1_epi32(0xff);
  return ~dropped & (values | _mm256_add_epi32(values & dropped, dropped));
}

/// On the way to `To`, a float of 32 or 16 bits.
template <typename To, typename From>
KERNELS_AVX2_INLINE __m256 floats(const From* input) {
  // An int32 that a float must round is infinite as a half.
  constexpr bool would_round_twice =
      std::is_same_v<From, std::int32_t> && std::is_same_v<To, BFloat16>;
  __m256 values;
  if constexpr (would_round_twice) {
    values = _mm256_cvtepi32_ps(fitted_to_float(load(input)));
  } else if constexpr (sizeof(From) == 8) {
    values =
        _mm256_set_m128(floats_through_doubles<To>(input + 4), floats_through_doubles<To>(input));
  } else {
    values = plain_floats<8>(input);
  }
  if constexpr (Integer<From>) return values;
  return _mm256_blendv_ps(values, _mm256_castsi256_ps(_mm256_set1_epi32(highest<std::int32_t>)),
                          _mm256_cmp_ps(values, values, _CMP_UNORD_Q));
}

// NaN passes through min and max as their second operand, and converts to the lowest int32, as all
// that is out of range does. The low 16 bits of that are the 0 that it should be.

template <typename To>
KERNELS_AVX2_INLINE __m128i saturated(__m256d values) {
  if constexpr (sizeof(To) == 4) {
    values = _mm256_and_pd(values, _mm256_cmp_pd(values, values, _CMP_ORD_Q));
  }
  values = _mm256_max_pd(_mm256_set1_pd(lowest<To>), values);
  return _mm256_cvttpd_epi32(_mm256_min_pd(_mm256_set1_pd(highest<To>), values));
}

template <typename To>
KERNELS_AVX2_INLINE __m256i saturated(__m256 values) {
  if constexpr (sizeof(To) == 4) {
    values = _mm256_and_ps(values, _mm256_cmp_ps(values, values, _CMP_ORD_Q));
    return _mm256_cvttps_epi32(values) ^
           _mm256_castps_si256(_mm256_cmp_ps(values, _mm256_set1_ps(0x1p31F), _CMP_GE_OQ));
  } else {
    values = _mm256_max_ps(_mm256_set1_ps(lowest<To>), values);
    return _mm256_cvttps_epi32(_mm256_min_ps(_mm256_set1_ps(highest<To>), values));
  }
}

/// For values of 32 or 64 bits. The sign of a float does not count.
template <typename From>
KERNELS_AVX2_INLINE __m256i are_zero(const From* input) {
  if constexpr (sizeof(From) == 8) {
    const long long mask = Integer<From> ? -1 : highest<long long>;
    return low_halves((load(input) & mask) == 0, (load(input + 4) & mask) == 0);
  } else {
    return _mm256_cmpeq_epi32(_mm256_slli_epi32(load(input), Integer<From> ? 0 : 1), __m256i{});
  }
}

/// Eight results of 32 bits or fewer, each at the low end of a lane.
template <typename To, typename From>
KERNELS_AVX2_INLINE __m256i lanes(const From* input) {
  if constexpr (std::is_same_v<To, bool>) {
    return _mm256_add_epi32(are_zero(input), _mm256_set1_epi32(1));
  } else if constexpr (std::is_same_v<To, float>) {
    return _mm256_castps_si256(floats<To>(input));
  } else if constexpr (std::is_same_v<To, BFloat16>) {
    const __m256i bits = _mm256_castps_si256(floats<To>(input));
    const __m256i tie = _mm256_srli_epi32(bits, 16) & _mm256_set1_epi32(1);
    // Rounding must not carry NaN, the only value above this as an int32, into the sign.
    const __m256i capped =
        Integer<From> ? bits : _mm256_min_epi32(bits, _mm256_set1_epi32(0x7fff0000));
    return _mm256_srli_epi32(
        _mm256_add_epi32(capped, _mm256_add_epi32(tie, _mm256_set1_epi32(0x7fff))), 16);
  } else if constexpr (Integer<From>) {
    return int32s<8>(input);
  } else if constexpr (std::is_same_v<From, double>) {
    return _mm256_set_m128i(saturated<To>(doubles<To>(input + 4)),
                            saturated<To>(doubles<To>(input)));
  } else {
    return saturated<To>(plain_floats<8>(input));
  }
}

/// Sixteen results of 16 bits or fewer, likewise.
template <typename To, typename From>
KERNELS_AVX2_INLINE __m256i words(const From* input) {
  if constexpr (std::is_same_v<To, Half>) {
    return _mm256_set_m128i(_mm256_cvtps_ph(floats<To>(input + 8), _MM_FROUND_TO_NEAREST_INT),
                            _mm256_cvtps_ph(floats<To>(input), _MM_FROUND_TO_NEAREST_INT));
  } else if constexpr (std::is_same_v<To, bool> && sizeof(From) == 2) {
    const __m256i magnitudes = _mm256_slli_epi16(load(input), Integer<From> ? 0 : 1);
    return _mm256_min_epu16(magnitudes, _mm256_set1_epi16(1));
  } else if constexpr (Integer<To> && Integer<From> && sizeof(From) == 2) {
    return load(input);
  } else if constexpr (Integer<To> && sizeof(From) == 1) {
    return std::is_signed_v<From> ? _mm256_cvtepi8_epi16(load_low<16>(input))
                                  : _mm256_cvtepu8_epi16(load_low<16>(input));
  } else {
    const __m256i mask = _mm256_set1_epi32(std::is_same_v<To, BFloat16> ? -1 : 0xffff);
    return _mm256_permute4x64_epi64(
        _mm256_packus_epi32(lanes<To>(input) & mask, lanes<To>(input + 8) & mask), 0xd8);
  }
}

template <typename From>
KERNELS_AVX2_INLINE __m256i int64s(const From* input) {
  if constexpr (Integer<From>) {
    return _mm256_cvtepi32_epi64(_mm256_castsi256_si128(int32s<4>(input)));
  } else {
    // AVX2 converts only to int32, and marks what does not fit with the lowest.
    const __m128i narrow = _mm256_cvttpd_epi32(doubles<double>(input));
    if (_mm_movemask_epi8(_mm_cmpeq_epi32(narrow, _mm_set1_epi32(lowest<std::int32_t>))) == 0) {
      return _mm256_cvtepi32_epi64(narrow);
    }
    using To = std::int64_t;
    return _mm256_setr_epi64x(convert<To>(input[0]), convert<To>(input[1]), convert<To>(input[2]),
                              convert<To>(input[3]));
  }
}

/// 32 bytes of output.
template <typename To, typename From>
KERNELS_AVX2_INLINE __m256i converted(const From* input) {
  if constexpr (std::is_same_v<To, From> ||
                (sizeof(To) + sizeof(From) == 2 && !std::is_same_v<To, bool>)) {
    return load(input);
  } else if constexpr (sizeof(To) + sizeof(From) == 2) {
    return _mm256_min_epu8(load(input), _mm256_set1_epi8(1));
  } else if constexpr (sizeof(To) == 1) {
    const __m256i mask = _mm256_set1_epi16(0xff);
    return _mm256_permute4x64_epi64(
        _mm256_packus_epi16(words<To>(input) & mask, words<To>(input + 16) & mask), 0xd8);
  } else if constexpr (sizeof(To) == 2) {
    return words<To>(input);
  } else if constexpr (sizeof(To) == 4) {
    return lanes<To>(input);
  } else if constexpr (Integer<To>) {
    return int64s(input);
  } else if constexpr (Integer<From>) {
    return _mm256_castpd_si256(doubles<To>(input));
  } else {
    const __m256d values = doubles<To>(input);
    return _mm256_blendv_epi8(_mm256_castpd_si256(values), _mm256_set1_epi64x(highest<long long>),
                              _mm256_castpd_si256(_mm256_cmp_pd(values, values, _CMP_UNORD_Q)));
  }
}

}  // namespace kernels::avx2
