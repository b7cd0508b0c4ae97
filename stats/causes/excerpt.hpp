#pragma once

#include "stats/causes/patch.hpp"

namespace tallygrind::detail {

/// An edit of the patch as reports show it. `line` is the new one that matters most.
Edit excerpt_of(const Patch& patch, std::uint32_t edit,
                std::optional<std::uint32_t> line = std::nullopt);

}  // namespace tallygrind::detail
