#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tallygrind::detail {

/// " Did you mean X?" for the one of `known` that `word` is a likely slip for; or empty.
std::string did_you_mean(std::string_view word, const std::vector<std::string>& known);

}  // namespace tallygrind::detail
