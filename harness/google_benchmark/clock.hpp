#pragma once

#include <set>

#include "collector/clock/wall_clock.hpp"

namespace tallygrind::detail::google_benchmark {

/// The library times itself, and its repetitions are our samples. `filter` selects the case.
std::unique_ptr<Clock> own_clock(Job job, std::string filter, const Conditions& conditions,
                                 const Sampling& sampling);

/// Runs the program as it is, and gives what it printed.
std::string run_natively(Job job, const Conditions& conditions, std::vector<std::string> arguments);

/// The program, and the libraries that the loader finds for it.
std::set<std::string> loaded_files(Job job, const Conditions& conditions);

}  // namespace tallygrind::detail::google_benchmark
