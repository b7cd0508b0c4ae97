#include "kernels/gather/reference.hpp"

#include <stdexcept>
#include <string>

#include "kernels/common/random.hpp"

namespace kernels {
GatherProblem::GatherProblem(Device device, const Shape& shape)
    : device_(device),
      values_(shape.rows * shape.length * shape.width),
      choices_(shape.index_count),
      input_(device, values_.size() * sizeof(float), shape.offset * sizeof(float)),
      indices_(device, choices_.size() * sizeof(std::int64_t)),
      output_(device, shape.rows * shape.index_count * shape.width * sizeof(float),
              shape.offset * sizeof(float)),
      failed_(device, sizeof(int)),
      task_{output_.data<float>(),
            input_.data<float>(),
            indices_.data<std::int64_t>(),
            shape.rows,
            shape.length,
            shape.width,
            shape.index_count} {
  Random random(values_.size());
  for (float& value : values_) value = static_cast<float>(random.fraction());
  for (std::int64_t& choice : choices_) {
    choice = static_cast<std::int64_t>(random.below(shape.length));
  }
  input_.fill(values_);
  indices_.fill(choices_);
  output_.fill(std::vector{-1.0F});
  failed_.fill(std::vector{0});
}

void GatherProblem::set_last_index(std::int64_t index) {
  choices_.back() = index;
  indices_.fill(choices_);
}

void GatherProblem::run(GatherVariant variant, Stream stream) const {
  if (device_ == Device::cpu) {
    gather(variant, task_);
  } else if constexpr (has_toolkit) {
    gather_on_gpu(variant, task_, failed_.data<int>(), stream);
  }
}

void GatherProblem::require_gathered() const {
  if (failed_.read<int>()[0] != 0) throw std::out_of_range("an index is out of range");
  std::vector<float> expected;
  const auto width = static_cast<std::ptrdiff_t>(task_.width);
  for (auto row = values_.begin(); row != values_.end();
       row += width * static_cast<std::ptrdiff_t>(task_.length)) {
    for (const std::int64_t choice : choices_) {
      expected.insert(expected.end(), row + choice * width, row + (choice + 1) * width);
    }
  }
  if (output_.read<float>() == expected) return;
  throw std::runtime_error("gathering from [" + std::to_string(task_.rows) + ", " +
                           std::to_string(task_.length) + ", " + std::to_string(task_.width) +
                           "] is wrong");
}

}  // namespace kernels
