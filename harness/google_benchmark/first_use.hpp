#pragma once

#include "collector/engine/pass.hpp"

namespace tallygrind::google_benchmark {

/// A case makes its objects anew for each run, so the warm-up cannot reach those that are counted.
/// This pass counts a run of one iteration. What that shows to happen only once becomes the
/// baseline, and so leaves the figure.
std::shared_ptr<const detail::ExtraPass> first_use_pass();

}  // namespace tallygrind::google_benchmark
