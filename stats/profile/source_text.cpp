#include "stats/profile/source_text.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "stats/profile/ownership.hpp"
#include "stats/profile/subsequence.hpp"
#include "stats/text/hash.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// Lines this close to one that ran are kept too: an edited line may cost nothing itself.
constexpr std::uint32_t margin = 3;
/// A longer gap between the lines of one function is more likely a macro's or a template's doing.
constexpr std::uint32_t longest_gap = 40;

using Line = std::pair<std::uint32_t, std::uint16_t>;
using Lines = std::span<const Line>;
using Matches = std::map<std::uint32_t, std::uint32_t>;

/// A function that moved within its file is out of order, but its lines are the same.
void match_moved(Lines before, Lines after, Matches& matches) {
  std::set<std::uint32_t> taken;
  for (const auto& [old_line, new_line] : matches) taken.insert(new_line);
  std::multimap<std::uint16_t, std::uint32_t> spare;
  for (const auto& [number, hash] : after) {
    if (!taken.contains(number)) spare.emplace(hash, number);
  }
  for (const auto& [number, hash] : before) {
    const auto same = spare.lower_bound(hash);
    if (matches.contains(number) || same == spare.end() || same->first != hash) continue;
    matches[number] = same->second;
    spare.erase(same);
  }
}

}  // namespace

std::vector<std::string_view> source_lines(std::string_view text) {
  consume(text, "\xEF\xBB\xBF");
  return split_lines(text);
}

std::uint16_t line_hash(std::string_view line, std::string_view path) {
  const bool is_python = path.ends_with(".py") || path == python_snippet_file;
  const std::size_t comment = line.find(is_python ? "#" : "//");
  if (line.substr(0, comment).find_first_of(is_python ? "\"'" : "\"") == std::string_view::npos) {
    line = line.substr(0, comment);
  }
  std::string code(line);
  std::erase_if(code, [](char c) { return c == ' ' || c == '\t' || c == '\r'; });
  if (code.empty()) return 0;
  return std::max<std::uint16_t>(
      1, static_cast<std::uint16_t>(std::stoul(short_hash(code).substr(0, 4), nullptr, 16)));
}

std::string source_digest(std::string_view text) {
  std::string joined;
  for (const std::string_view line : source_lines(text)) joined.append(line).append("\n");
  return short_hash(joined);
}

void add_sources(Profile& profile, const std::map<std::string, std::string>& texts,
                 const ReadSource& read) {
  std::map<std::uint32_t, std::set<std::uint32_t>> used;
  std::map<std::uint32_t, std::uint32_t> object_of;
  for (const Profile::Function& function : profile.functions) {
    for (const Profile::Site& site : function.sites) {
      for (std::optional index = site.frame; index; index = profile.frames[*index].outer) {
        const Profile::Frame& frame = profile.frames[*index];
        if (!frame.is_own || frame.line == 0) continue;
        used[frame.file].insert(frame.line);
        object_of.try_emplace(frame.file, function.object);
      }
    }
  }
  for (const auto& [file, numbers] : used) {
    const auto given = texts.find(normal_path(profile.files[file]));
    const std::optional<std::string> text =
        given != texts.end() ? given->second
                             : read(profile.files[file], profile.objects[object_of[file]]);
    if (!text) continue;
    const std::vector<std::string_view> lines = source_lines(*text);
    Profile::Source source{file, source_digest(*text)};
    if (given != texts.end()) source.text = *text;
    std::uint32_t previous = 0;
    for (const std::uint32_t number : numbers) {
      const bool is_near = previous != 0 && number - previous <= longest_gap;
      std::uint32_t at = is_near ? previous + margin + 1 : std::max(number, margin + 1) - margin;
      for (; at <= number + margin && at <= lines.size(); ++at) {
        source.lines[at] = line_hash(lines[at - 1], profile.files[file]);
      }
      previous = number;
    }
    profile.sources.push_back(std::move(source));
  }
  std::ranges::sort(profile.sources, {}, &Profile::Source::file);
}

const Profile::Source* source_of(const Profile& profile, std::uint32_t file) {
  const auto found = std::ranges::find(profile.sources, file, &Profile::Source::file);
  return found == profile.sources.end() ? nullptr : &*found;
}

Matches match_lines(const Profile::Source& before, const Profile::Source& after) {
  const auto with_code = [](const Profile::Source& source) {
    std::vector<Line> lines(source.lines.begin(), source.lines.end());
    std::erase_if(lines, [](const Line& line) { return line.second == 0; });
    return lines;
  };
  const std::vector<Line> old_lines = with_code(before);
  const std::vector<Line> new_lines = with_code(after);
  Lines a = old_lines;
  Lines b = new_lines;
  Matches matches;
  for (; !a.empty() && !b.empty() && a[0].second == b[0].second; b = b.subspan(1)) {
    matches[a[0].first] = b[0].first;
    a = a.subspan(1);
  }
  for (; !a.empty() && !b.empty() && a.back().second == b.back().second;
       b = b.first(b.size() - 1)) {
    matches[a.back().first] = b.back().first;
    a = a.first(a.size() - 1);
  }
  for_common_subsequence(
      a.size(), b.size(), [&](std::size_t i, std::size_t j) { return a[i].second == b[j].second; },
      [&](std::size_t i, std::size_t j) { matches[a[i].first] = b[j].first; });
  match_moved(a, b, matches);
  return matches;
}

}  // namespace tallygrind::detail
