#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

namespace tallygrind {

using Cost = std::int64_t;

/// One cost per event, in the order of `Profile::events`. Events never set read as zero.
///
/// Profiles hold millions of these and most have one event, so only further events allocate.
class Costs {
 public:
  Costs() = default;
  Costs(std::initializer_list<Cost> values);
  Costs(const Costs& other) : first_(other.first_), rest_(other.copy_rest()) {}
  Costs(Costs&&) noexcept = default;
  Costs& operator=(const Costs& other) { return *this = Costs(other); }
  Costs& operator=(Costs&&) noexcept = default;
  ~Costs() = default;

  Cost operator[](std::size_t event) const {
    if (event == 0) return first_;
    return event < size() ? (*rest_)[event - 1] : 0;
  }
  /// Every event from this index on is zero.
  std::size_t size() const { return rest_ ? rest_->size() + 1 : 1; }
  bool is_zero() const { return *this == Costs(); }

  void set(std::size_t event, Cost value) {
    if (event == 0) {
      first_ = value;
    } else {
      set_rest(event, value);
    }
  }
  /// Throws `Error` rather than wrap around.
  Costs& operator+=(const Costs& other) {
    const auto sum = static_cast<std::uint64_t>(first_) + static_cast<std::uint64_t>(other.first_);
    if (other.rest_ || sum > small_sum) return add_checked(other);
    first_ = static_cast<Cost>(sum);
    return *this;
  }
  /// The same for the first events.
  void add(std::span<const Cost> values) {
    if (values.size() == 1) {
      const auto sum = static_cast<std::uint64_t>(first_) + static_cast<std::uint64_t>(values[0]);
      if (sum <= small_sum) {
        first_ = static_cast<Cost>(sum);
        return;
      }
    }
    add_checked(values);
  }

  bool operator==(const Costs& other) const;

 private:
  static constexpr std::uint64_t small_sum = std::uint64_t{1} << 59U;
  Costs& add_checked(const Costs& other);
  void add_checked(std::span<const Cost> values);
  void add_to_rest(std::span<const Cost> values);
  using Rest = std::unique_ptr<std::vector<Cost>>;
  Rest copy_rest() const { return rest_ ? std::make_unique<std::vector<Cost>>(*rest_) : nullptr; }
  void make_rest();
  void set_rest(std::size_t event, Cost value);

  Cost first_ = 0;
  Rest rest_;
};

}  // namespace tallygrind
