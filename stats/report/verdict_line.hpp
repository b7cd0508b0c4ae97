#pragma once

#include <tallygrind/comparison.hpp>

#include "stats/report/document.hpp"

namespace tallygrind::detail {

/// Such as "Gate FAILED: 2 regressed, 40 unchanged."
Document::Title verdict_of(const Comparison& comparison);

}  // namespace tallygrind::detail
