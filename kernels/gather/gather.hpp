#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/common/platform.hpp"

namespace kernels {

/// output[m][j][k] = input[m][indices[j]][k], for an input of [rows][length][width].
struct Gather {
  float* output;
  const float* input;
  const std::int64_t* indices;
  std::size_t rows;
  std::size_t length;
  std::size_t width;
  std::size_t index_count;
};

enum class GatherVariant : char {
  simple,    ///< Works out and checks everything for each element.
  portable,  ///< Checks once, and has a loop for each of the widths 1 and 2.
  tuned      ///< That, and on a CPU AVX2 if it is there.
};

/// Throws `std::out_of_range` for an index that is not from 0 to length - 1.
void gather(GatherVariant variant, const Gather& task);
/// For the widths 1 and 2, with indices that are checked.
void gather_avx2(const Gather& task);

/// Such an index is not followed, and sets `*failed` to 1.
void gather_on_gpu(GatherVariant variant, const Gather& task, int* failed, Stream stream);

}  // namespace kernels
