#pragma once

#include "kernels/common/buffer.hpp"
#include "kernels/gather/gather.hpp"

namespace kernels {

/// Random floats and indices on a device, and room for the output.
class GatherProblem {
 public:
  struct Shape {
    std::size_t rows;
    std::size_t length;
    std::size_t width;
    std::size_t index_count;
    /// Of input and output, in floats.
    std::size_t offset = 0;
  };

  GatherProblem(Device device, const Shape& shape);

  void set_last_index(std::int64_t index);
  void run(GatherVariant variant, Stream stream) const;
  /// Throws `std::out_of_range` if the GPU met such an index, and otherwise unless each element of
  /// the output is right.
  void require_gathered() const;

 private:
  Device device_;
  std::vector<float> values_;
  std::vector<std::int64_t> choices_;
  Buffer input_;
  Buffer indices_;
  Buffer output_;
  Buffer failed_;
  Gather task_;
};

}  // namespace kernels
