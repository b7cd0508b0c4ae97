#include "harness/catch2/preload/layouts.hpp"

#include <algorithm>
#include <array>

#include "collector/runtime/hooking/directions.hpp"
#include "collector/runtime/hooking/foreign_string.hpp"
#include "collector/runtime/job.hpp"
#include "harness/catch2/records.hpp"

namespace tallygrind::catch2 {
namespace {

using namespace runtime;

struct StringRef {
  const char* start;
  std::size_t size;
};

struct Vector {
  const char* begin;
  const char* end;
};

template <typename Member>
const Member& member_after(const void* object, std::size_t strings, std::size_t words) {
  return *reinterpret_cast<const Member*>(static_cast<const char*>(object) +
                                          strings * ForeignString::size_in_memory() +
                                          words * sizeof(void*));
}

}  // namespace

bool is_version_2() {
  static int version = 0;
  if (version == 0) version = hooks().text(test_groups_key) != nullptr ? 2 : 3;
  return version == 2;
}

std::string_view name_of(const void* info) { return ForeignString::text_at(info); }

void note_tags(const void* info) {
  if (is_version_2()) {
    // After the name, the class and the description.
    const auto& tags = member_after<Vector>(info, 3, 0);
    for (const char* tag = tags.begin; tag != tags.end; tag += ForeignString::size_in_memory()) {
      note_text(protocol::tag_key, ForeignString::text_at(tag));
    }
    return;
  }
  // After the name, a reference to the class, and the text of all tags.
  const auto& tags = member_after<Vector>(info, 2, 2);
  for (const char* at = tags.begin; at != tags.end; at += sizeof(StringRef)) {
    const auto& tag = *reinterpret_cast<const StringRef*>(at);
    note_text(protocol::tag_key, {tag.start, tag.size});
  }
}

std::uint64_t failed_assertions(const void* stats) {
  // After the name, the file, the line and the passed ones. Version 2 also has a virtual table and
  // a description.
  return is_version_2() ? member_after<std::uint64_t>(stats, 2, 4)
                        : member_after<std::uint64_t>(stats, 1, 3);
}

std::string_view text_argument(const void* first, std::size_t second) {
  if (is_version_2()) return ForeignString::text_at(first);
  return {static_cast<const char*>(first), second};
}

void show_long_time(void* meter) {
  // After the virtual table come the start and the finish, in nanoseconds.
  auto* const words = static_cast<std::int64_t*>(meter);
  words[1] = 0;
  words[2] = 1'000'000'000;
}

void note_text(const char* key, std::string_view text) {
  static std::array<char, 1U << 16U> copy;
  copy[text.copy(copy.data(), copy.size() - 1)] = '\0';
  note(key, copy.data());
}

}  // namespace tallygrind::catch2
