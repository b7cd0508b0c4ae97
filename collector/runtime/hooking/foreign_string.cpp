#include "collector/runtime/hooking/foreign_string.hpp"

#include <climits>
#include <cstdlib>

#include "collector/protocol.hpp"
#include "collector/runtime/hooking/directions.hpp"
#include "collector/runtime/job.hpp"

namespace tallygrind::runtime {
namespace {

using protocol::Strings;

Strings layout() { return static_cast<Strings>(hooks().number(protocol::strings_key)); }

/// The old libstdc++ shares texts between strings, and has this before each.
struct SharedText {
  std::size_t size;
  std::size_t capacity;
  long other_owners;
};

}  // namespace

void ForeignString::make_at(void* place, const char* text) {
  constexpr std::size_t longest_in_place = 15;
  const std::size_t size = std::strlen(text);
  const auto address = reinterpret_cast<std::uintptr_t>(text);
  auto* const words = static_cast<std::uintptr_t*>(place);
  if (layout() == Strings::libstdcxx_before_cxx11) {
    auto* const shared = static_cast<SharedText*>(std::malloc(sizeof(SharedText) + size + 1));
    if (shared == nullptr) fail("out of memory");
    *shared = {size, size, INT_MAX / 2};
    *static_cast<void**>(place) = std::memcpy(shared + 1, text, size + 1);
  } else if (size > longest_in_place) {
    const std::array<std::uintptr_t, 3> held = layout() == Strings::libcxx
                                                   ? std::array{(size + 2) | 1U, size, address}
                                                   : std::array{address, size, size};
    std::memcpy(place, held.data(), sizeof held);
  } else if (layout() == Strings::libcxx) {
    *static_cast<unsigned char*>(place) = static_cast<unsigned char>(size << 1U);
    std::memcpy(static_cast<char*>(place) + 1, text, size + 1);
  } else {
    words[0] = reinterpret_cast<std::uintptr_t>(std::memcpy(words + 2, text, size + 1));
    words[1] = size;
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
