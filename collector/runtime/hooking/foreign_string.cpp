#include "collector/runtime/hooking/foreign_string.hpp"

#include <climits>

#include "collector/protocol.hpp"
#include "collector/runtime/hooking/directions.hpp"

namespace tallygrind::runtime {
namespace {

using protocol::Strings;

Strings layout() { return static_cast<Strings>(hooks().number(protocol::strings_key)); }

/// The old libstdc++ shares texts between strings, and has this before each.
struct SharedText {
  std::size_t size;
  std::size_t capacity;
  long other_owners;
  std::array<char, 2> text;
};

}  // namespace

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init)
ForeignString::ForeignString(char only) {
  const std::uintptr_t size = only == '\0' ? 0 : 1;
  const auto character = static_cast<std::uintptr_t>(static_cast<unsigned char>(only));
  if (layout() == Strings::libstdcxx) {
    words_ = {reinterpret_cast<std::uintptr_t>(&words_[2]), size, character, 0};
  } else if (layout() == Strings::libcxx) {
    words_[0] = size << 1U | character << 8U;
  } else {
    static std::array<SharedText, 2> texts;
    texts[size] = {size, size, INT_MAX / 2, {only}};
    words_[0] = reinterpret_cast<std::uintptr_t>(texts[size].text.data());
  }
}

std::size_t ForeignString::size_in_memory() {
  if (layout() == Strings::libstdcxx_before_cxx11) return sizeof(void*);
  return (layout() == Strings::libcxx ? 3 : 4) * sizeof(void*);
}

std::string_view ForeignString::text_at(const void* strings, std::size_t index) {
  const char* const bytes = static_cast<const char*>(strings) + index * size_in_memory();
  const auto* const pointers = reinterpret_cast<const char* const*>(bytes);
  if (layout() != Strings::libcxx) return pointers[0];
  // It has a short text in place, and marks a long one with the lowest bit.
  return (bytes[0] & 1) == 0 ? bytes + 1 : pointers[2];
}

bool ForeignString::is_at(const void* strings, std::size_t index, std::string_view start) {
  const char* const bytes = static_cast<const char*>(strings) + index * size_in_memory();
  const char* const pointer = *reinterpret_cast<const char* const*>(bytes);
  if (layout() == Strings::libstdcxx && pointer != bytes + 2 * sizeof(void*)) return false;
  const char* const text = layout() == Strings::libcxx ? bytes + 1 : pointer;
  return std::strncmp(text, start.data(), start.size()) == 0;
}

}  // namespace tallygrind::runtime
