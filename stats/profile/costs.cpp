#include <algorithm>
#include <tallygrind/costs.hpp>

#include "stats/profile/checked_sum.hpp"

namespace tallygrind {

Costs::Costs(std::initializer_list<Cost> values) {
  std::size_t event = 0;
  for (const Cost value : values) set(event++, value);
}

void Costs::set_rest(std::size_t event, Cost value) {
  if (event >= size()) {
    if (value == 0) return;
    if (!rest_) rest_ = std::make_unique<std::vector<Cost>>();
    rest_->resize(event);
  }
  (*rest_)[event - 1] = value;
}

Costs& Costs::add_checked(const Costs& other) {
  first_ = detail::checked_sum(first_, other.first_);
  // Last event first, so that the storage grows once.
  for (std::size_t event = other.size() - 1; event > 0; --event) {
    set_rest(event, detail::checked_sum((*this)[event], other[event]));
  }
  return *this;
}

bool Costs::operator==(const Costs& other) const {
  for (std::size_t event = 0; event < std::max(size(), other.size()); ++event) {
    if ((*this)[event] != other[event]) return false;
  }
  return true;
}

}  // namespace tallygrind
