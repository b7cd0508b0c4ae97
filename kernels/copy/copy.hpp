#pragma once

#include "kernels/copy/convert.hpp"

namespace kernels {

struct Copy {
  Type to;
  void* output;
  Type from;
  const void* input;
  std::size_t count;
};

/// One loop or kernel for all pairs, which looks at the types for each element.
void copy_dynamic(const Copy& copy);
void copy_dynamic_on_gpu(const Copy& copy, Stream stream);

/// One for each pair. On the CPU it uses AVX2 if there is that, and is `copy_portable` otherwise.
void copy_specialised(const Copy& copy);
void copy_specialised_on_gpu(const Copy& copy, Stream stream);

void copy_portable(const Copy& copy);
void copy_avx2(const Copy& copy);

}  // namespace kernels
