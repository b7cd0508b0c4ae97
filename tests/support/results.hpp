#pragma once

#include <tallygrind/result.hpp>

/// Results made up for tests of comparing, where exact figures matter and a real run would not.
namespace tallygrind::test {

/// `body` is the text of a profile after its "events: Ir" line.
Benchmark counted(const std::string& name, const std::string& body, std::int64_t number = 1);
/// One function, `f`, costs `cost`.
Benchmark costing(const std::string& name, Cost cost, std::int64_t number = 1);
/// One process for each median.
Measurement timed(const std::vector<double>& medians_ns);
Benchmark without_figures(const std::string& name, Status status);

/// Random but valid: clones, recursion, noise, two events, several objects and files.
Result random_result(unsigned seed);

}  // namespace tallygrind::test
