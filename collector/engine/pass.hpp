#pragma once

#include <memory>
#include <tallygrind/result.hpp>

#include "collector/engine/ended.hpp"

namespace tallygrind::detail {

/// One more run of each case after it has been counted, for what would cost instructions in the
/// count itself.
class ExtraPass {
 public:
  virtual ~ExtraPass() = default;

  /// Changes the job of the count, so that one loaded program can serve both.
  virtual void prepare_count(Job& /*job*/) const {}
  /// Turns a job that its workload has prepared for counting into this pass's.
  virtual void prepare(Job& job) const = 0;
  /// Gives a case's counted `benchmarks` what its workload has read from this pass's run. `known`
  /// is what the case said of itself.
  virtual void add(std::vector<Benchmark>& benchmarks, const Info& known,
                   std::vector<Repeat> repeats, const Ended& ended) const = 0;
  /// Told why the pass failed. Gives whether the count stands all the same.
  virtual bool forgive(std::vector<Benchmark>& /*benchmarks*/,
                       const std::string& /*reason*/) const {
    return false;
  }
};

using Passes = std::vector<std::shared_ptr<const ExtraPass>>;

}  // namespace tallygrind::detail
