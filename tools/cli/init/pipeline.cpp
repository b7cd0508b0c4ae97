// Reads only the few keys that matter, by lines and words: that needs no YAML library.
#include "tools/cli/init/pipeline.hpp"

#include <algorithm>

#include "collector/git/repository.hpp"
#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::cli {
namespace {

std::vector<std::string_view> yaml_words(std::string_view text) {
  return detail::split(text, " \t\n[]{},\"'");
}

std::string without_comments(const std::string& text) {
  std::string kept;
  for (const std::string_view line : detail::split_lines(text)) {
    if (!line.starts_with('#')) (kept += line.substr(0, line.find(" #"))) += '\n';
  }
  return kept;
}

/// What follows the first top-level `key`, which ends in a colon.
std::string yaml_value(std::string_view text, std::string_view key) {
  std::string value;
  for (std::string_view line : detail::split(text, "\n")) {
    if (value.empty() && !detail::consume(line, key)) continue;
    if (!value.empty() && line.find_first_of(" -]}") != 0) break;
    (value += line) += '\n';
  }
  return value;
}

/// The main file comes first, since its keys win.
std::string with_local_includes(const std::filesystem::path& top, bool& has_others) {
  const std::string listing = detail::Repository().ask(
      {"ls-files", "-z", "--cached", "--others", "--exclude-standard", "*.yml", "*.yaml"}, top);
  std::vector<std::string> files{".gitlab-ci.yml"};
  std::string all;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const std::string text = without_comments(detail::read_if_present(top / files[i]));
    const std::string includes = yaml_value(text, "include:");
    for (std::string_view word : yaml_words(includes)) {
      has_others = has_others || word.starts_with("http") || word == "project:" ||
                   word == "template:" || word == "component:";
      detail::consume(word, "/");
      for (const std::string_view file : detail::split(listing, std::string_view("\0", 1))) {
        if (detail::glob_match(word, file)) detail::add_once(files, file);
      }
    }
    all += text;
  }
  return all;
}

/// One for tests, or else the first: the gate should come before anything is deployed.
std::string stage_among(const std::string& stages) {
  if (stages.empty()) return "test";
  std::vector<std::string> names;
  for (std::string_view item : detail::split(stages, "\n[],")) {
    item = detail::trim(item);
    detail::consume(item, "- ");
    item = detail::trim(item);
    if (item.starts_with('*') || item.starts_with('!')) return ".post";  // Every pipeline has it.
    if (item.find_first_of("\"'") == 0) item = item.substr(1, item.size() - 2);
    if (!item.empty() && item.find_first_of("&.") != 0) names.emplace_back(item);
  }
  for (const char* pattern : {"test", "*bench*", "*test*", "*verif*", "*check*", "*"}) {
    for (const std::string& name : names) {
      if (detail::glob_match(pattern, name)) return name;
    }
  }
  return ".post";
}

/// Whether a rule or an `only` puts some job into merge request pipelines.
bool has_job_for_requests(std::string_view text) {
  const std::vector<std::string_view> words = yaml_words(text);
  std::string_view key;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string_view word = words[i];
    if (word.ends_with(':') && word != "refs:") key = word;
    if (key == "only:" && word == "merge_requests") return true;
    if (key != "if:" || words[i - 1] == "!=") continue;
    if (!detail::contains(word, "merge_request_event") &&
        !detail::contains(word, "$CI_MERGE_REQUEST_")) {
      continue;
    }
    const auto rest = words.begin() + static_cast<std::ptrdiff_t>(i);
    const auto next = std::find_if(rest, words.end(), [](auto at) { return at.ends_with(':'); });
    const bool excludes = std::find(rest, next, "null") != next ||
                          (words.end() - next > 1 && next[0] == "when:" && next[1] == "never");
    if (!excludes) return true;
  }
  return false;
}

}  // namespace

Pipeline read_pipeline(const std::filesystem::path& top) {
  Pipeline pipeline;
  const std::string text = with_local_includes(top, pipeline.is_guess);
  if (detail::trim(text).empty()) return pipeline;
  pipeline.stage = stage_among(yaml_value(text, "stages:"));
  // Workflow rules choose among the kinds for every job, so ours may ask for both.
  const bool has_workflow = detail::contains(yaml_value(text, "workflow:"), "rules") ||
                            detail::contains(text, "Workflows/");
  pipeline.runs_for_requests = has_workflow || has_job_for_requests(text);
  pipeline.runs_for_branches = has_workflow || !pipeline.runs_for_requests;
  return pipeline;
}

}  // namespace tallygrind::cli
