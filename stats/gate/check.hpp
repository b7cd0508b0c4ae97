#pragma once

#include <tallygrind/gate.hpp>

namespace tallygrind::detail {

/// `check`, for those who need only the verdict, or have a better source of edits.
Comparison check_without_causes(const Result* before, const Result& after, const GateConfig& config,
                                const DiffOptions& options = {});

inline Comparison check_without_causes(const Result& before, const Result& after,
                                       const GateConfig& config, const DiffOptions& options = {}) {
  return check_without_causes(&before, after, config, options);
}

}  // namespace tallygrind::detail
