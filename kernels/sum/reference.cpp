#include "kernels/sum/reference.hpp"

#include <array>
#include <stdexcept>
#include <string>

#include "kernels/common/random.hpp"

namespace kernels {
namespace {

/// Fills `input`, and gives the sum.
template <typename T>
std::int64_t fill_with_eighths(const Buffer& input, std::size_t count, T (*from_float)(float)) {
  constexpr std::array eighths{-8, -7, -6, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6, 7, 8};
  std::array<T, eighths.size()> choices{};
  for (std::size_t i = 0; i < choices.size(); ++i) {
    choices[i] = from_float(static_cast<float>(eighths[i]) / 8);
  }
  Random random(count);
  std::vector<T> items(count);
  std::int64_t total = 0;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < count; ++i, bits /= choices.size()) {
    if (i % 16 == 0) bits = random.next();
    items[i] = choices[bits % choices.size()];
    total += eighths[bits % choices.size()];
  }
  input.fill(items);
  return total;
}

}  // namespace

SumProblem::SumProblem(Device device, bool is_half, std::size_t count, std::size_t offset)
    : summands_{nullptr, count, is_half},
      input_(device, summands_.bytes(), Summands{nullptr, offset, is_half}.bytes()),
      eighths_(is_half ? fill_with_eighths(input_, count, SmallFloat<Half>::narrow)
                       : fill_with_eighths(input_, count, as_float<float>)) {
  summands_.data = input_.data();
}

void SumProblem::require_total(float total) const {
  const double expected = static_cast<double>(eighths_) / 8;
  if (total == expected) return;
  throw std::runtime_error("the sum of " + std::to_string(summands_.count) +
                           (summands_.is_half ? " halves is " : " floats is ") +
                           std::to_string(expected) + ", not " + std::to_string(total));
}

}  // namespace kernels
