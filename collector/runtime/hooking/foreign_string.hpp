#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tallygrind::runtime {

/// A `std::string` of the program's C++ library, which need not be ours.
class ForeignString {
 public:
  explicit ForeignString(const char* text) {
    make_at(words_.data(), text);
  }  // NOLINT(cppcoreguidelines-pro-type-member-init)
  ForeignString(const ForeignString&) = delete;
  ForeignString& operator=(const ForeignString&) = delete;
  /// Not trivial, so that it is passed and returned as a `std::string` is.
  ~ForeignString() {}  // NOLINT(modernize-use-equals-default)

  /// Writes over the string at `place`. A text of over 15 characters is not copied, so it must
  /// last, and the program must not go on to free it.
  static void make_at(void* place, const char* text);
  static std::size_t size_in_memory();
  /// The text of the `index`-th of some that follow each other. A NUL comes after it.
  static std::string_view text_at(const void* strings, std::size_t index = 0);
  static const char* c_str_at(const void* strings, std::size_t index = 0) {
    return text_at(strings, index).begin();
  }
  /// Whether there is a string at that place, and it starts with `start`. For a short text.
  static bool is_at(const void* strings, std::size_t index, std::string_view start);

 private:
  /// Only `size_in_memory` bytes of it may be touched.
  std::array<std::uintptr_t, 4> words_;
};

}  // namespace tallygrind::runtime
