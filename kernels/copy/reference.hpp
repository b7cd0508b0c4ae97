#pragma once

#include <cstddef>
#include <vector>

#include "kernels/copy/convert.hpp"

namespace kernels {

using Bytes = std::vector<std::byte>;

/// What a copy must give. It works on bit fields and long double, and shares no code with
/// `convert`.
Bytes reference_copy(Type to, Type from, const Bytes& input);

/// From -100 to 100, as far as the type goes.
Bytes ordinary_elements(Type type, std::size_t count, std::uint64_t seed);
/// Any bit patterns, and values at and next to every tie and limit of every type.
Bytes awkward_elements(Type type, std::size_t count, std::uint64_t seed);

/// Throws, naming the element, unless `output` is `expected` again and again.
void require_copied(Type to, Type from, const Bytes& output, const Bytes& expected);

}  // namespace kernels
