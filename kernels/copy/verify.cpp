#include "kernels/common/verify.hpp"

#include "kernels/common/buffer.hpp"
#include "kernels/copy/copy.hpp"
#include "kernels/copy/reference.hpp"

namespace kernels {
namespace {

using Variant = void (*)(const Copy&);

std::vector<Variant> variants_on(Device device) {
  if constexpr (has_toolkit) {
    if (device == Device::cuda) {
      return {[](const Copy& copy) { copy_dynamic_on_gpu(copy, nullptr); },
              [](const Copy& copy) { copy_specialised_on_gpu(copy, nullptr); }};
    }
  }
  return {copy_dynamic, copy_portable, copy_specialised};
}

struct Shape {
  std::size_t count;
  /// In elements.
  std::size_t input_offset = 0;
  std::size_t output_offset = 0;
};

void verify_shape(Device device, Type to, Type from, const Bytes& elements, const Bytes& expected,
                  const Shape& shape) {
  const Buffer input(device, shape.count * size_of(from), shape.input_offset * size_of(from));
  const Buffer output(device, shape.count * size_of(to), shape.output_offset * size_of(to));
  input.fill(elements);
  for (const Variant variant : variants_on(device)) {
    output.fill(Bytes(64, std::byte{0xa5}));
    variant({to, output.data(), from, input.data(), shape.count});
    require_copied(to, from, output.read(), expected);
  }
}

void verify_pair(Device device, Type to, Type from, const Bytes& elements) {
  const Bytes expected = reference_copy(to, from, elements);
  // The last is for more than one block of the widest packs.
  for (const Shape shape : {Shape{0}, {1}, {7}, {257}, {1031, 1, 0}, {1031, 0, 3}, {33'001}}) {
    verify_shape(device, to, from, elements, expected, shape);
  }
}

}  // namespace

void verify_copy(Device device) {
  for (std::size_t from = 0; from < type_names.size(); ++from) {
    const Bytes elements = awkward_elements(static_cast<Type>(from), 20'011, from);
    for (std::size_t to = 0; to < type_names.size(); ++to) {
      verify_pair(device, static_cast<Type>(to), static_cast<Type>(from), elements);
    }
  }
  if (device == Device::cuda) return;
  // Large enough to be written past the cache, as one stream and as several.
  const Bytes floats = awkward_elements(Type::float32, 20'011, 0);
  for (const Type to : {Type::int64, Type::half}) {
    verify_shape(device, to, Type::float32, floats, reference_copy(to, Type::float32, floats),
                 {4'300'003, 1, 3});
  }
}

}  // namespace kernels
