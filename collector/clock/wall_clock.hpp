#pragma once

#include "collector/child/launch.hpp"
#include "collector/clock/sampling.hpp"

namespace tallygrind::detail {

/// Times a program that has our runtime in it, in a new process for each repeat. One that says
/// that it works on a GPU gets paired samples.
Measurement measure_time(const Launch& launch, const Sampling& sampling, const Order& order = {});

void warn_if_noisy(Measurement& time);

}  // namespace tallygrind::detail
