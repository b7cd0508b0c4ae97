#include "harness/revisions/targets.hpp"

#include <algorithm>
#include <array>

#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// How Make, Ninja, Meson and Bazel say it, around the name. Make goes on with ", needed by" if it
/// is a source that is missing, and that is a broken build.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> complaints{
    {{"No rule to make target '", "'."},
     {"unknown target '", "'"},
     {"Can't invoke target `", "`: target not found"},
     {"no such target '", "'"}}};

constexpr std::string_view word_ends = " \t\n;&|()<>";

std::optional<std::string> without_word(const std::string& script, std::string_view name) {
  const std::vector<std::string_view> words = split(script, word_ends);
  // From the end, since the target of `make -C bench bench` comes last.
  for (std::size_t i = words.size(); i-- > 1;) {
    std::string_view bare = words[i];
    if (bare.size() > 2 && contains("'\"", bare.substr(0, 1)) && bare.back() == bare.front()) {
      bare = bare.substr(1, bare.size() - 2);
    }
    const bool is_joined = consume(bare, "--target=");
    // Make drops a leading "./".
    if (bare != name && (!consume(bare, "./") || bare != name)) continue;
    auto start = static_cast<std::size_t>(words[i].data() - script.data());
    const std::size_t end = start + words[i].size();
    const std::size_t next = script.find_first_not_of(" \t", end);
    const bool is_last = next == std::string::npos || script[next] == '-' ||
                         contains(word_ends, std::string_view(&script[next], 1));
    if (!is_joined && is_last && (words[i - 1] == "--target" || words[i - 1] == "-t")) {
      start = static_cast<std::size_t>(words[i - 1].data() - script.data());
    }
    return script.substr(0, start) + script.substr(end);
  }
  return std::nullopt;
}

}  // namespace

std::optional<UnknownTarget> unknown_target(const std::string& script, std::string_view log) {
  for (const std::string_view line : split_lines(log)) {
    for (const auto& [before, after] : complaints) {
      const std::size_t at = line.find(before);
      if (at == std::string_view::npos) continue;
      const std::string_view rest = line.substr(at + before.size());
      const std::string_view name = rest.substr(0, rest.find(after[0]));
      if (!rest.substr(name.size()).starts_with(after)) continue;
      if (auto shorter = without_word(script, name)) return {{std::string(name), *shorter}};
    }
  }
  return std::nullopt;
}

std::vector<std::string> programs_in(const std::vector<std::string>& measure) {
  std::vector<std::string> programs;
  for (std::size_t i = 1; i < measure.size(); ++i) {
    const std::string& word = measure[i];
    const bool may_be_value = measure[i - 1].starts_with('-') && !contains(word, "/");
    if (!word.starts_with('-') && !may_be_value) programs.push_back(word);
  }
  return programs;
}

bool measures_only(const std::vector<std::string>& measure,
                   const std::vector<std::string>& targets) {
  const std::vector<std::string> programs = programs_in(measure);
  return !programs.empty() && std::ranges::all_of(programs, [&](const std::string& program) {
    return std::ranges::any_of(targets, [&](const std::string& target) {
      return file_name(target) == file_name(program);
    });
  });
}

}  // namespace tallygrind::detail
