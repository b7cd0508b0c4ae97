#include "stats/report/html/sources.hpp"

#include <algorithm>
#include <cmath>

#include "stats/compare/matching.hpp"
#include "stats/counts/events.hpp"
#include "stats/io/files.hpp"
#include "stats/profile/checked_sum.hpp"
#include "stats/profile/name_table.hpp"
#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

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

using Lines = std::map<std::uint32_t, Cost>;
/// By entry and the name that both sides share for the file.
using Places = std::map<std::pair<std::uint32_t, std::string>, BothSides<Lines>>;

void gather_lines(Places& places, const Tally& functions, std::size_t side,
                  const std::string& event,
                  const std::map<std::string, std::string>& shared_names) {
  const Profile& profile = functions.sides[side]->profile;
  const std::size_t index = require_event(profile, event);
  for (std::size_t i = 0; i < profile.functions.size(); ++i) {
    const std::uint32_t entry = functions.entry_of[side][i];
    for (const Profile::Line& line : profile.functions[i].lines) {
      if (entry == no_index || line.number == 0 || line.file == 0) continue;
      Cost& cost = places[{entry, shared_names.at(profile.files[line.file])}][side][line.number];
      cost = checked_sum(cost, line.self[index]);
    }
  }
}

using LinePairs = std::map<std::uint32_t, BothSides<Cost>>;

LinePairs best_aligned(const BothSides<Lines>& lines, const Sides& sides) {
  std::vector<std::uint32_t> shifts{0};
  if (!lines[0].empty()) {
    shifts.push_back(lines[1].begin()->first - lines[0].begin()->first);
    shifts.push_back(lines[1].rbegin()->first - lines[0].rbegin()->first);
  }
  LinePairs best;
  double least_change = HUGE_VAL;
  for (const std::uint32_t shift : shifts) {
    LinePairs pairs;
    for (const auto& [number, cost] : lines[1]) pairs[number][1] = cost;
    for (const auto& [number, cost] : lines[0]) pairs[number + shift][0] = cost;
    double change = 0;
    for (const auto& [number, costs] : pairs) change += std::abs(per_iteration(costs, sides).delta);
    if (change >= least_change) continue;
    least_change = change;
    best = std::move(pairs);
  }
  return best;
}

}  // namespace

const std::string* SourceLines::find(const std::string& path, std::uint32_t number,
                                     const Info& info) {
  const bool is_statement = path == "<stmt>";
  const auto [file, is_new] = files_.try_emplace(is_statement ? path + info.stmt : path);
  if (is_new && (is_statement || is_source_file(path))) {
    const std::string text = is_statement ? info.stmt : read_if_present(path);
    std::string_view rest = text;
    consume(rest, "\xEF\xBB\xBF");
    for (const std::string_view line : split_lines(rest)) {
      file->second.push_back(abbreviate(printable(replace_all(line, "\t", "    ")), longest_line));
    }
  }
  return number >= 1 && number <= file->second.size() ? &file->second[number - 1] : nullptr;
}

std::vector<Listing> listings_of(const Tally& functions, const std::string& event) {
  const BothSides<std::map<std::string, std::string>> names = match_files(functions.sides);
  std::map<std::string, std::string> new_paths;
  for (const auto& [path, shared] : names[1]) new_paths[shared] = path;
  Places places;
  for (const std::size_t side : {0U, 1U}) gather_lines(places, functions, side, event, names[side]);

  std::vector<Listing> listings;
  for (const auto& [place, lines] : places) {
    const auto& [entry, name] = place;
    if (lines[1].empty()) continue;
    listings.push_back({entry, new_paths.at(name), name, best_aligned(lines, functions.sides)});
  }
  return listings;
}

}  // namespace tallygrind::detail
