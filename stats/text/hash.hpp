#pragma once

#include <string>
#include <string_view>

namespace tallygrind::detail {

/// 16 hex digits that are the same in every build and on every machine, so they can be saved.
std::string short_hash(std::string_view bytes);

}  // namespace tallygrind::detail
