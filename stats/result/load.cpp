#include "stats/result/load.hpp"

#include <algorithm>
#include <tallygrind/error.hpp>
#include <utility>

#include "stats/counts/advice.hpp"
#include "stats/profile/annotate_reader.hpp"
#include "stats/profile/builder.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/profile/sites.hpp"
#include "stats/result/conditions.hpp"
#include "stats/result/json.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

bool looks_like_json(const Input& input) {
  return trim(input.head()).starts_with('{') || trim(input.head()).starts_with('[');
}

ProfileFile read_any_profile(Input& input) {
  if (trim(input.head()).empty()) {
    throw Error(
        fmt::format("{0} is empty. Either its program was killed, or --separate-threads put the "
                    "costs in {0}-01 and so on.",
                    input.name()));
  }
  if (looks_like_callgrind(input.head())) {
    ProfileFile file = read_callgrind(input, Detail::calls_with_lines);
    add_sites(file.profile, std::exchange(file.code, {}));
    return file;
  }
  if (looks_like_annotate(input.head())) return read_annotate(input);
  throw Error(fmt::format(
      "{} is not a tallygrind result, a Callgrind or Cachegrind profile, or callgrind_annotate "
      "text. Save a result, or make a profile with `valgrind --tool=callgrind`.",
      input.name()));
}

Result as_result(ProfileFile file, const std::filesystem::path& path) {
  const std::vector<std::string_view> words = split(file.command);
  const bool names_program = !words.empty() && words.front() != "(unknown)";
  CallgrindStats stats{.info = {.name = names_program ? std::string(file_name(words.front()))
                                                      : path.filename().string(),
                                .named = false,
                                .stmt = names_program ? file.command : ""},
                       .profile = std::move(file.profile),
                       .scope = Scope::foreign_profile};
  for (const std::string& doubt : file.warnings) {
    stats.info.warn(WarningCode::doubtful_input, doubt);
  }
  if (const std::string version = valgrind_version(file.creator); !version.empty()) {
    stats.info.context["valgrind"] = version;
  }
  if (file.is_annotate_text) stats.info.context[annotate_context_key] = "yes";
  add_estimated_cycles(stats.profile);
  stats.repeats = {stats.total()};
  add_advice(stats);
  Result result;
  result.benchmarks.emplace_back().add(std::move(stats));
  return result;
}

}  // namespace

std::string valgrind_version(std::string_view creator) {
  return consume(creator, "callgrind-") || consume(creator, "tally-")
             ? fmt::format("valgrind-{}", creator)
             : "";
}

ProfileFile sum_profiles(std::vector<ProfileFile> parts) {
  ProfileFile sum = std::move(parts.at(0));
  if (parts.size() == 1) return sum;
  ProfileBuilder builder;
  builder.add(sum.profile);
  for (std::size_t i = 1; i < parts.size(); ++i) {
    builder.add(std::exchange(parts[i].profile, {}));
    for (const std::string& warning : parts[i].warnings) add_once(sum.warnings, warning);
    sum.object_paths.merge(parts[i].object_paths);
  }
  sum.profile = std::move(builder).finish();
  return sum;
}

Result load_together(const std::vector<std::filesystem::path>& paths) {
  std::vector<ProfileFile> parts;
  for (const std::filesystem::path& path : paths) {
    Input input(path);
    if (looks_like_json(input)) {
      if (paths.size() == 1) return read_json(input);
      throw Error(fmt::format("{} is a result, and only raw profiles are summed. Give it alone.",
                              input.name()));
    }
    // --separate-threads leaves an empty file beside the real ones, and a wildcard finds it.
    const bool is_placeholder =
        input.head().empty() && paths.size() > 1 &&
        std::ranges::count(paths, std::filesystem::path(path).concat("-01")) != 0;
    if (!is_placeholder) parts.push_back(read_any_profile(input));
  }
  return as_result(sum_profiles(std::move(parts)), paths.front());
}

}  // namespace tallygrind::detail

namespace tallygrind {

Result load(const std::filesystem::path& path) { return detail::load_together({path}); }

}  // namespace tallygrind
