#pragma once

#include "kernels/common/buffer.hpp"
#include "kernels/sum/sum.hpp"

namespace kernels {

/// Random eighths from -1 to 1, none of them 0. Their sum is exact in any order, so a kernel that
/// drops or repeats even one is wrong by more than rounding could excuse.
class SumProblem {
 public:
  SumProblem(Device device, bool is_half, std::size_t count, std::size_t offset = 0);

  const Summands& summands() const { return summands_; }
  /// Throws unless `total` is what adding them up as integers gave.
  void require_total(float total) const;

 private:
  Summands summands_;
  Buffer input_;
  std::int64_t eighths_ = 0;
};

}  // namespace kernels
