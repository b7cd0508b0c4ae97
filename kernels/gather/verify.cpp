#include "kernels/common/verify.hpp"

#include <stdexcept>
#include <string>

#include "kernels/gather/reference.hpp"

namespace kernels {
namespace {

using Shape = GatherProblem::Shape;

void verify_refusal(Device device, GatherVariant variant, const Shape& shape, std::int64_t index) {
  GatherProblem problem(device, shape);
  problem.set_last_index(index);
  try {
    problem.run(variant, nullptr);
    if (device == Device::cuda) problem.require_gathered();
  } catch (const std::out_of_range&) {
    return;
  }
  throw std::runtime_error("the index " + std::to_string(index) + " was accepted");
}

void verify_width(Device device, GatherVariant variant, std::size_t width) {
  for (const Shape& shape : {Shape{0, 5, width, 5},
                             {3, 5, width, 0},
                             {3, 0, width, 0},
                             {1, 1, width, 1},
                             {7, 9, width, 13},
                             {7, 9, width, 13, 1},
                             {9, 301, width, 777}}) {
    const GatherProblem problem(device, shape);
    problem.run(variant, nullptr);
    problem.require_gathered();
  }
  for (const std::int64_t index : {std::int64_t{-1}, std::int64_t{9}, std::int64_t{1} << 32U}) {
    verify_refusal(device, variant, {5, 9, width, 6}, index);
    verify_refusal(device, variant, {0, 9, width, 6}, index);
  }
}

}  // namespace

void verify_gather(Device device) {
  for (const GatherVariant variant :
       {GatherVariant::simple, GatherVariant::portable, GatherVariant::tuned}) {
    for (const std::size_t width : {0U, 1U, 2U, 3U}) verify_width(device, variant, width);
  }
}

}  // namespace kernels
