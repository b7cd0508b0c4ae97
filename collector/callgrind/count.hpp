#pragma once

#include <tallygrind/callgrind_stats.hpp>
#include <tallygrind/options.hpp>

#include "collector/callgrind/regions.hpp"

namespace tallygrind::detail {

/// Throws at once what would otherwise go wrong only after a long build.
void check_can_count(const Launch& launch, const CallgrindOptions& options);

/// `options.number` iterations, after their warm-up.
Order order_for(const CallgrindOptions& options);
protocol::Plan counting_plan(const CallgrindOptions& options);
/// Valgrind's words for a program that has our runtime in it.
std::vector<std::string> counting_words(const Valgrind& valgrind, const CallgrindOptions& options,
                                        const Job& job);

/// In a new process.
Repeat count_once(const Launch& launch, const Valgrind& valgrind, const CallgrindOptions& options,
                  const Order& order);

/// Counts a program that has our runtime in it, in a new process for each repeat.
CallgrindStats count(const Launch& launch, const CallgrindOptions& options);

}  // namespace tallygrind::detail
