#include "stats/report/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "stats/io/files.hpp"
#include "stats/profile/source_text.hpp"
#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t lines_of_context = 2;
constexpr std::uintmax_t largest_source = 16U << 20U;
constexpr std::size_t longest_line = 300;

/// A profile may name any file, and a report is made to be passed on.
bool is_source_file(const fs::path& path) {
  static const std::vector<std::string_view> extensions = split(
      ".c .cc .cp .cpp .cxx .c++ .C .h .hh .hpp .hxx .h++ .H .inc .inl .ipp .tcc .tpp .cu .cuh .s "
      ".S "
      ".asm .rs .go .zig .d .f .f90 .F90 .swift .py .pyx .rb .php");
  std::error_code absent;
  const fs::path real = fs::canonical(path, absent);
  const bool is_standard_header = !real.has_extension() && contains(real.string(), "/include/c++/");
  return (is_standard_header || std::ranges::count(extensions, real.extension().string()) != 0) &&
         fs::is_regular_file(real, absent) && fs::file_size(real, absent) <= largest_source;
}

using Text = std::map<std::uint32_t, std::string_view>;

/// The lines that were measured, from a file that has been edited since.
Text as_measured(const Text& text, const Profile::Source& measured, std::string_view path) {
  Profile::Source now;
  for (const auto& [number, line] : text) now.lines[number] = line_hash(line, path);
  const auto matches = match_lines(measured, now);
  Text found;
  for (const auto& [number, hash] : measured.lines) {
    if (matches.contains(number)) {
      found[number] = text.at(matches.at(number));
    } else {
      found[number] = hash == 0 ? "" : "(this line has changed since it was measured)";
    }
  }
  return found;
}

}  // namespace

const std::string& Lister::content_of(std::uint32_t file) {
  const Profile& profile = functions_.sides[1]->profile;
  const Profile::Source* const source = source_of(profile, file);
  if (source != nullptr && !source->text.empty()) return source->text;
  const std::string& path = profile.files[file];
  if (path == "<stmt>") return stmt_;
  const auto [known, is_new] = files_.try_emplace(path);
  if (is_new && is_source_file(path)) known->second = read_if_present(path);
  return known->second;
}

const Text& Lister::text_of(std::uint32_t file) {
  const auto [known, is_new] = texts_.try_emplace(file);
  Text& text = known->second;
  if (!is_new) return text;
  const std::string& content = content_of(file);
  std::uint32_t number = 0;
  for (const std::string_view line : source_lines(content)) {
    text.emplace_hint(text.end(), ++number, line);
  }
  const Profile::Source* const source = source_of(functions_.sides[1]->profile, file);
  if (source != nullptr && !text.empty() && source->digest != source_digest(content)) {
    text = as_measured(text, *source, functions_.sides[1]->profile.files[file]);
  }
  return text;
}

std::vector<Listing> Lister::list(std::uint32_t entry) {
  FunctionLines::Lines shown = lines_.of(entry);
  std::vector<LineMap::Place> around;
  for (const auto& [place, line] : shown) {
    if (text_of(place.file).empty()) continue;
    for (std::uint32_t step = 0; step <= 2 * lines_of_context; ++step) {
      around.push_back({place.file, place.line + step - lines_of_context});
    }
  }
  for (const LineMap::Place& place : around) shown.try_emplace(place);
  std::map<std::uint32_t, Listing> by_file;
  for (const auto& [place, line] : shown) {
    const Text& text = text_of(place.file);
    if (place.removed == 0 ? !text.contains(place.line) : text.empty()) continue;
    const LineMap& map = lines_.map();
    Listing& listing =
        by_file.try_emplace(place.file, Listing{map.name(place.file), place.file}).first->second;
    listing.lines.push_back(
        {place.removed == 0 ? place.line : 0,
         place.removed == 0
             ? abbreviate(printable(replace_all(text.at(place.line), "\t", "    ")), longest_line)
             : fmt::format("(line {} of the old source, removed)", place.removed),
         per_iteration(line.self, functions_.sides),
         per_iteration(line.with_calls(), functions_.sides),
         map.is_known(place.file) && map.edits(place.file).contains(place)});
  }
  std::vector<Listing> listings;
  listings.reserve(by_file.size());
  for (auto& [file, listing] : by_file) listings.push_back(std::move(listing));
  return listings;
}

}  // namespace tallygrind::detail
