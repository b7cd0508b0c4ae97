#pragma once

#include <tallygrind/options.hpp>

#include "collector/child/launch.hpp"
#include "collector/clock/sampling.hpp"

namespace tallygrind::detail {

struct Case {
  Info info{};
  std::uint32_t index = 0;
  /// Iterations to count unless -n is given.
  std::int64_t number = 100;
};

/// A program that has many cases.
class SuiteProgram {
 public:
  SuiteProgram() = default;
  SuiteProgram(const SuiteProgram&) = delete;
  SuiteProgram& operator=(const SuiteProgram&) = delete;
  virtual ~SuiteProgram() = default;

  /// Whether it lacks our runtime, which must then be preloaded to count it.
  virtual bool needs_preload() const = 0;
  virtual std::vector<Case> list(const Launch& launch) const = 0;
  /// Aims `order`, whose iterations are set, at the case.
  virtual Order order(const Case& chosen, Order order) const = 0;
  virtual Measurement time(const Launch& launch, const Case& chosen,
                           const Sampling& sampling) const = 0;
};

/// Tells the kind from the file's contents, so that no other program is ever run. Throws if it is
/// neither.
std::unique_ptr<SuiteProgram> open_suite(const std::filesystem::path& program);
std::unique_ptr<SuiteProgram> google_benchmark_program();

}  // namespace tallygrind::detail
