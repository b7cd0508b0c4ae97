#include "kernels/copy/reference.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "kernels/common/random.hpp"

namespace kernels {
namespace {

using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64, "it must hold every int64");

struct Layout {
  int bits;
  /// 0 for an integer.
  int fraction_bits;
  bool is_signed;

  std::size_t bytes() const { return static_cast<std::size_t>(bits / 8); }
  int exponent_bits() const { return bits - 1 - fraction_bits; }
  int smallest_exponent() const { return 2 - (1 << (exponent_bits() - 1)); }
  std::uint64_t sign() const { return std::uint64_t{1} << (bits - 1); }
  std::uint64_t unit() const { return std::uint64_t{1} << fraction_bits; }
  std::uint64_t infinity() const { return sign() - unit(); }
};

Layout layout_of(Type type) {
  constexpr std::array<Layout, 10> layouts{{{8, 0, false},
                                            {8, 0, false},
                                            {8, 0, true},
                                            {16, 0, true},
                                            {32, 0, true},
                                            {64, 0, true},
                                            {16, 10, true},
                                            {16, 7, true},
                                            {32, 23, true},
                                            {64, 52, true}}};
  return layouts.at(static_cast<std::size_t>(type));
}

Exact decode(const Layout& layout, std::uint64_t bits) {
  const bool is_negative = layout.is_signed && (bits & layout.sign()) != 0;
  if (layout.fraction_bits == 0) {
    // As an integer, since under Valgrind a long double has only the bits of a double.
    return static_cast<Exact>(
        static_cast<std::int64_t>(is_negative ? bits | (0 - layout.sign()) : bits));
  }
  bits &= ~layout.sign();
  if (bits > layout.infinity()) return NAN;
  const int exponent = static_cast<int>(bits / layout.unit());
  const std::uint64_t significand = bits % layout.unit() + (exponent == 0 ? 0 : layout.unit());
  const int scale = layout.smallest_exponent() + std::max(exponent - 1, 0) - layout.fraction_bits;
  const Exact size =
      bits == layout.infinity() ? HUGE_VALL : std::ldexp(static_cast<Exact>(significand), scale);
  return is_negative ? -size : size;
}

std::uint64_t encode_float(const Layout& layout, Exact value) {
  if (std::isnan(value)) return layout.sign() - 1;
  const std::uint64_t sign = std::signbit(value) ? layout.sign() : 0;
  const Exact size = std::abs(value);
  if (size >= std::ldexp(1.0L, 2 - layout.smallest_exponent())) return sign | layout.infinity();
  const int exponent =
      std::max(size == 0 ? INT32_MIN : std::ilogb(size), layout.smallest_exponent());
  const auto significand =
      static_cast<std::uint64_t>(std::rint(std::ldexp(size, layout.fraction_bits - exponent)));
  // The leading 1 adds one to the exponent's field, and a carry from rounding another.
  return sign | (static_cast<std::uint64_t>(exponent - layout.smallest_exponent()) * layout.unit() +
                 significand);
}

std::uint64_t encode(Type type, Exact value, bool saturates) {
  const Layout layout = layout_of(type);
  if (type == Type::boolean) return value == 0 ? 0 : 1;
  if (layout.fraction_bits != 0) return encode_float(layout, value);
  if (std::isnan(value)) return 0;
  const Exact span = std::ldexp(1.0L, layout.bits);
  const Exact least = layout.is_signed ? -span / 2 : 0;
  if (saturates) value = std::clamp(std::trunc(value), least, least + span - 1);
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(value));
}

template <typename MakeBits>
Bytes elements(Type type, std::size_t count, MakeBits make_bits) {
  const std::size_t size = layout_of(type).bytes();
  Bytes bytes(count * size);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t bits = make_bits(i);
    std::memcpy(&bytes[i * size], &bits, size);
  }
  return bytes;
}

/// A power of two, a little more or less, or a tie between two values of a float type.
Exact edge_value(Random& random) {
  constexpr std::array exponents{-150, -149, -134, -133, -130, -127, -126, -25, -24, -20, -15, -14,
                                 -1,   0,    7,    8,    12,   15,   16,   24,  25,  30,  31,  32,
                                 40,   52,   53,   54,   60,   62,   63,   64,  127, 128};
  constexpr std::array precisions{1, 2, 8, 11, 24, 53};
  const auto pick = [&](const auto& choices) { return choices.at(random.below(choices.size())); };
  const Exact tie = std::ldexp(pick(std::array{0.0L, 1.0L, 3.0L, -0.5L}), -pick(precisions));
  const Exact nudge =
      std::ldexp(pick(std::array{0.0L, 1.0L, -1.0L}), -pick(std::array{23, 30, 52, 60}));
  const Exact scale = random.below(20) == 0 ? pick(std::array<Exact, 3>{0, HUGE_VALL, NAN}) : 1;
  return pick(std::array{scale, -scale}) * std::ldexp(1 + tie + nudge, pick(exponents));
}

}  // namespace

Bytes reference_copy(Type to, Type from, const Bytes& input) {
  if (to == from) return input;
  const Layout source = layout_of(from);
  return elements(to, input.size() / source.bytes(), [&](std::size_t i) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &input[i * source.bytes()], source.bytes());
    return encode(to, decode(source, bits), source.fraction_bits != 0);
  });
}

Bytes ordinary_elements(Type type, std::size_t count, std::uint64_t seed) {
  Random random(seed);
  return elements(type, count, [&](std::size_t) {
    return type == Type::boolean ? random.below(2)
                                 : encode(type, 200 * random.fraction() - 100, true);
  });
}

Bytes awkward_elements(Type type, std::size_t count, std::uint64_t seed) {
  Random random(seed);
  return elements(type, count, [&](std::size_t) {
    if (type == Type::boolean) return random.below(2);
    return random.below(4) == 0 ? random.next() : encode(type, edge_value(random), true);
  });
}

void require_copied(Type to, Type from, const Bytes& output, const Bytes& expected) {
  for (std::size_t start = 0; start < output.size(); start += expected.size()) {
    const std::size_t length = std::min(expected.size(), output.size() - start);
    if (std::memcmp(&output[start], expected.data(), length) == 0) continue;
    const std::byte* const wrong =
        std::mismatch(&output[start], &output[start] + length, expected.data()).first;
    throw std::runtime_error(
        std::string("copying ") + type_names.at(static_cast<std::size_t>(from)) + " to " +
        type_names.at(static_cast<std::size_t>(to)) + " is wrong at element " +
        std::to_string(static_cast<std::size_t>(wrong - output.data()) / layout_of(to).bytes()));
  }
}

}  // namespace kernels
