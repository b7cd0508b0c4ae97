#pragma once

#include <tallygrind/comparison.hpp>

namespace tallygrind::detail {

/// The revision of the way that a kind of workload is counted. It rises when a correction moves
/// counts, so that a comparison across it says so.
inline constexpr const char* method_key = "method";
/// A digest of the files that were carried into the commit that was measured.
inline constexpr const char* carried_key = "carried";
/// The name that its program gave a case, if that had the path of the checkout in it.
inline constexpr const char* listed_name_key = "listed_name";
/// In the context of a benchmark that was read from such text.
inline constexpr const char* annotate_context_key = "from_callgrind_annotate";

/// The context without what only says where and when it was measured.
Context portable_context(Context context, bool has_time);

/// What both sides recorded, and differently, that can change their figures.
std::vector<Comparison::Condition> differing_conditions(const Benchmark& before,
                                                        const Benchmark& after);
/// Whether runs that differ so are too unlike to be repeats of one measurement.
bool prevents_merging(const Comparison::Condition& condition);
/// For people: "GPU driver" for "gpu_driver".
std::string_view label_of(const Comparison::Condition& condition);

/// Why no figure of one side says anything about the other; empty if they may be compared.
std::string obstacle_to_comparing(const Benchmark& before, const Benchmark& after);
/// Why the times of two timed sides say nothing about the code; empty if they do.
std::string obstacle_to_timing(const Benchmark& before, const Benchmark& after);

}  // namespace tallygrind::detail
