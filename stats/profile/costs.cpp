#include <algorithm>
#include <tallygrind/costs.hpp>

#include "stats/profile/checked_sum.hpp"

namespace tallygrind {

Costs::Costs(std::initializer_list<Cost> values) {
  std::size_t event = 0;
  for (const Cost value : values) set(event++, value);
}

void Costs::make_rest() {
  // Room for the cache simulation's events, so that they need not move as they come.
  constexpr std::size_t usual = 9;
  rest_ = std::make_unique<std::vector<Cost>>();
  rest_->reserve(usual);
}

void Costs::set_rest(std::size_t event, Cost value) {
  if (event >= size()) {
    if (value == 0) return;
    if (!rest_) make_rest();
    rest_->resize(event);
  }
  (*rest_)[event - 1] = value;
}

Costs& Costs::add_checked(const Costs& other) {
  first_ = detail::checked_sum(first_, other.first_);
  if (other.rest_) add_to_rest(*other.rest_);
  return *this;
}

void Costs::add_checked(std::span<const Cost> values) {
  if (values.empty()) return;
  first_ = detail::checked_sum(first_, values[0]);
  add_to_rest(values.subspan(1));
}

void Costs::add_to_rest(std::span<const Cost> values) {
  while (!values.empty() && values.back() == 0) values = values.first(values.size() - 1);
  if (values.empty()) return;
  if (!rest_) {
    make_rest();
    rest_->assign(values.begin(), values.end());
    return;
  }
  std::vector<Cost>& rest = *rest_;
  if (rest.size() < values.size()) rest.resize(values.size());
  // Nearly all sums are small and positive, and one test of them all shows that.
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto sum = static_cast<std::uint64_t>(rest[i]) + static_cast<std::uint64_t>(values[i]);
    rest[i] = static_cast<Cost>(sum);
    bits |= sum;
  }
  if (bits < small_sum) return;
  for (std::size_t i = 0; i < values.size(); ++i) detail::checked_sum(rest[i], 0);
}

bool Costs::operator==(const Costs& other) const {
  for (std::size_t event = 0; event < std::max(size(), other.size()); ++event) {
    if ((*this)[event] != other[event]) return false;
  }
  return true;
}

}  // namespace tallygrind
