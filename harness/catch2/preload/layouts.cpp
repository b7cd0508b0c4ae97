#include "harness/catch2/preload/layouts.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>
#include <utility>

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

/// A SourceLineInfo. It stands next to the members that we read, and so shows if they have moved.
struct Place {
  const char* file;
  std::size_t line;

  bool is_plausible() const { return line <= INT_MAX && ::strnlen(file, PATH_MAX) < PATH_MAX; }
};

struct SectionEnd {
  Place place;
  std::uint64_t passed;
  std::uint64_t failed;
};

const SectionEnd& section_end_in(const void* stats) {
  // After the name. Version 2 also has a virtual table and a description.
  return is_version_2() ? member_after<SectionEnd>(stats, 2, 1)
                        : member_after<SectionEnd>(stats, 1, 0);
}

const Vector& tags_in(const void* info) {
  // After the name, the class and the description; or after the name, a reference to the class, and
  // the text of all tags.
  return is_version_2() ? member_after<Vector>(info, 3, 0) : member_after<Vector>(info, 2, 2);
}

std::size_t tag_size() {
  return is_version_2() ? ForeignString::size_in_memory() : sizeof(StringRef);
}

const char* version() {
  static std::array<char, 40> text;
  if (const Symbol ask = hooks().symbol(version_key)) {
    const unsigned* const parts = ask.as<const unsigned*()>()();
    static_cast<void>(
        std::snprintf(text.data(), text.size(), "%u.%u.%u", parts[0], parts[1], parts[2]));
  }
  return text.data();
}

}  // namespace

constinit const ForeignLibrary library{"Catch2", version};

bool is_version_2() {
  static int major = 0;
  if (major == 0) major = hooks().text(test_groups_key) != nullptr ? 2 : 3;
  return major == 2;
}

void require_known_version() {
  const std::string_view number = version();
  library.require(number.empty() || number.starts_with(is_version_2() ? "2." : "3."),
                  "its major version");
}

void require_known_test(const void* info) {
  library.probe("the layout of TestCaseInfo", [&] {
    const Vector& tags = tags_in(info);
    // Version 2 has the tags again, in lower case.
    return tags.begin <= tags.end &&
           static_cast<std::size_t>(tags.end - tags.begin) % tag_size() == 0 &&
           member_after<Place>(&tags, 0, is_version_2() ? 6 : 3).is_plausible();
  });
}

void require_known_section_stats(const void* stats) {
  library.probe("the layout of SectionStats", [&] {
    constexpr std::uint64_t below_addresses = std::uint64_t{1} << 40U;
    const SectionEnd& end = section_end_in(stats);
    return end.place.is_plausible() && std::max(end.passed, end.failed) < below_addresses;
  });
}

void require_known_chronometer(const void* meter, int iterations) {
  library.probe("the layout of Chronometer", [&] {
    // On a copy, start() must set the first word after the table's, and finish() the second.
    using Words = std::array<std::int64_t, 32>;
    const auto sets_only = [&](int slot, std::size_t word) {
      Words before;
      before.fill(-1);
      std::memcpy(before.data(), meter, sizeof(void*));
      Words after = before;
      (*static_cast<void (*const* const*)(void*)>(meter))[slot](after.data());
      return std::exchange(after[word], -1) != -1 && after == before;
    };
    return iterations == 1 && sets_only(0, 1) && sets_only(1, 2);
  });
}

std::string_view name_of(const void* info) { return ForeignString::text_at(info); }

void note_tags(const void* info) {
  const Vector& tags = tags_in(info);
  for (const char* tag = tags.begin; tag != tags.end; tag += tag_size()) {
    const auto& reference = *reinterpret_cast<const StringRef*>(tag);
    note_text(protocol::tag_key, is_version_2()
                                     ? ForeignString::text_at(tag)
                                     : std::string_view(reference.start, reference.size));
  }
}

std::uint64_t failed_assertions(const void* stats) { return section_end_in(stats).failed; }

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
