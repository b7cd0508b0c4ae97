#pragma once

#include "kernels/common/platform.hpp"

namespace kernels {

/// Each holds every variant of a study to its reference, at sizes 0, 1, odd and of many blocks, and
/// at unaligned addresses. Throws at the first difference.
void verify_copy(Device device);
void verify_sum(Device device);
void verify_gather(Device device);

}  // namespace kernels
