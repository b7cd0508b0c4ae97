#include "kernels/copy/copy.hpp"

namespace kernels {
void copy_dynamic(const Copy& copy) {
  for (std::size_t i = 0; i < copy.count; ++i) {
    convert_dynamically<Half, BFloat16>(copy.to, copy.output, copy.from, copy.input, i);
  }
}

void copy_portable(const Copy& copy) {
  with_type(copy.to, [copy]<typename To>(To) {
    with_type(copy.from, [copy]<typename From>(From) {
      auto* const output = static_cast<To*>(copy.output);
      const auto* const input = static_cast<const From*>(copy.input);
      for (std::size_t i = 0; i < copy.count; ++i) output[i] = convert<To>(input[i]);
    });
  });
}

void copy_specialised(const Copy& copy) {
  if constexpr (is_x86) {
    if (has_avx2()) {
      copy_avx2(copy);
      return;
    }
  }
  copy_portable(copy);
}

}  // namespace kernels
