#pragma once

#include "collector/clock/wall_clock.hpp"

namespace tallygrind::google_benchmark {

/// The library times itself, and its repetitions are our samples.
std::unique_ptr<detail::Clock> own_clock(detail::Job job, std::vector<CodeFile> code_files,
                                         const Conditions& conditions,
                                         const detail::Sampling& sampling);

}  // namespace tallygrind::google_benchmark
