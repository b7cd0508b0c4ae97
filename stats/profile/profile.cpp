#include <algorithm>
#include <tallygrind/profile.hpp>

namespace tallygrind {

Costs Profile::total() const {
  Costs sum;
  for (const Function& function : functions) sum += function.self;
  return sum;
}

std::optional<std::size_t> Profile::find_event(std::string_view name) const {
  const auto found = std::ranges::find(events, name);
  if (found == events.end()) return std::nullopt;
  return static_cast<std::size_t>(found - events.begin());
}

}  // namespace tallygrind
