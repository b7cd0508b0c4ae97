#pragma once

#include <tallygrind/comparison.hpp>

#include "stats/report/document.hpp"

namespace tallygrind::detail {

/// The costliest causes, each with its prices and a few lines of its diff, and what they leave
/// unexplained. It adds nothing if no causes were sought.
void add_causes(Document& document, const Comparison& comparison);

}  // namespace tallygrind::detail
