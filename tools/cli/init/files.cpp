#include "tools/cli/init/files.hpp"

#include <fmt/format.h>

#include "stats/io/embed.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail::embedded {
std::string_view github_recipe();
std::string_view gitlab_recipe();
}  // namespace tallygrind::detail::embedded

TALLYGRIND_EMBED(github_recipe, RECIPES_FOLDER "/github.yml")
TALLYGRIND_EMBED(gitlab_recipe, RECIPES_FOLDER "/gitlab.yml")

namespace tallygrind::cli {
namespace {

using detail::replace_all;

/// For TOML and YAML alike.
std::string in_quotes(std::string_view text) {
  if (text.find_first_of("'\n") == std::string_view::npos) return fmt::format("'{}'", text);
  const std::string escaped = replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"");
  return fmt::format("\"{}\"", replace_all(escaped, "\n", "\\n"));
}

std::string project_folder(const std::string& folder) {
  return in_quotes(folder.substr(0, folder.size() - 1));
}

/// Adds Catch2 to `packages` if the image has that version, or else gives commands that install it.
std::vector<std::string> getting_catch2(const std::string& version, std::string_view packaged,
                                        std::string_view sudo, std::vector<std::string>& packages) {
  if (version == packaged) packages.emplace_back("catch2");
  if (version == packaged || version.empty()) return {};
  return {
      fmt::format(
          "git clone --depth 1 --branch v{} https://github.com/catchorg/Catch2.git /tmp/catch2",
          version),
      "cmake -S /tmp/catch2 -B /tmp/catch2/build -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF",
      fmt::format(
          "cmake --build /tmp/catch2/build -j \"$(nproc)\" && {}cmake --install /tmp/catch2/build",
          sudo)};
}

}  // namespace

std::string project_text(const Survey& survey) {
  std::vector<std::string> measure{"run"};
  detail::append(measure, survey.benchmarks);
  if (survey.benchmarks.empty()) measure.emplace_back("PATH/OF/YOUR/BENCHMARKS");
  detail::append(measure, survey.options);
  std::string text;
  if (!survey.build.empty()) {
    text = "# The shell command that builds a fresh checkout.\nbuild = " + in_quotes(survey.build) +
           "\n\n";
  }
  return text + fmt::format(R"(# The tallygrind command that measures it.
measure = {}

# The gate fails if a benchmark's instructions rise by more than this.
limit = "1%"

# A new benchmark has nothing to be compared with.
allow = ["added"]
)",
                            in_quotes(detail::quote_words(measure)));
}

std::string github_text(const Survey& survey, const Origin& origin, const std::string& folder,
                        const std::string& branch) {
  std::string steps;
  std::vector<std::string> packages = survey.packages;
  for (const std::string& command : getting_catch2(survey.catch2, "3.4.0", "sudo ", packages)) {
    steps += "      - run: " + command + "\n";
  }
  if (!packages.empty()) {
    steps += "      - run: sudo apt-get update && sudo apt-get install -y " +
             detail::quote_words(packages) + "\n";
  }
  if (!survey.python_packages.empty()) {
    steps +=
        "      - uses: actions/setup-python@v7\n        with:\n          python-version: '3.12'\n";
    steps += "      - run: pip install " + detail::quote_words(survey.python_packages) + "\n";
    if (!folder.empty()) steps += "        working-directory: " + project_folder(folder) + "\n";
  }
  const std::string placeholder = "      - uses: OWNER/tallygrind@main";
  const std::string action = origin.submodule.empty()
                                 ? fmt::format("{}@{}", origin.name_on_github(), origin.revision)
                                 : "./" + origin.submodule;
  steps += origin.is_known() ? "      - uses: " + in_quotes(action) : placeholder;
  if (!folder.empty()) {
    steps += "\n        with:\n          working-directory: " + project_folder(folder);
  }
  // These two may be in a branch's name, and mean something in a filter.
  const std::string filter = replace_all(replace_all(branch, "+", "\\+"), "!", "\\!");
  return replace_all(
      replace_all(detail::embedded::github_recipe(), "[main]", "[" + in_quotes(filter) + "]"),
      placeholder, steps);
}

std::string gitlab_text(const Survey& survey, const Origin& origin, const std::string& folder,
                        const Pipeline& pipeline) {
  std::string text(detail::embedded::gitlab_recipe());
  const auto replace = [&](std::string_view from, const std::string& to) {
    text = replace_all(text, from, to);
  };
  if (pipeline.stage != "test") replace("stage: test", "stage: " + in_quotes(pipeline.stage));
  const std::string for_requests = "    - if: $CI_PIPELINE_SOURCE == \"merge_request_event\"\n";
  const std::string for_branches =
      "    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH\n";
  replace(for_requests, (pipeline.runs_for_requests ? for_requests : "") +
                            (pipeline.runs_for_branches ? for_branches : ""));
  std::vector<std::string> packages = survey.packages;
  for (const std::string& command : getting_catch2(survey.catch2, "2.13.10", "", packages)) {
    replace("  script:\n", "    - " + command + "\n  script:\n");
  }
  if (!survey.python_packages.empty()) {
    packages.emplace_back("python3-venv");
    replace("  script:\n",
            fmt::format("    - python3 -m venv /tmp/venv && . /tmp/venv/bin/activate\n"
                        "    - (cd \"$TALLYGRIND_PROJECT\" && pip install {})\n  script:\n",
                        detail::quote_words(survey.python_packages)));
  }
  if (!packages.empty()) replace(" make\n", " make " + detail::quote_words(packages) + "\n");
  if (!folder.empty()) replace("PROJECT: .", "PROJECT: " + project_folder(folder));
  if (!origin.submodule.empty()) {
    replace("SOURCE: /tmp/tallygrind", "SOURCE: " + in_quotes(origin.submodule));
    for (const char* part :
         {"    TALLYGRIND_URL:", "    TALLYGRIND_REVISION:", "    - git init", "    - git -C"}) {
      for (std::size_t start = 0; (start = text.find(part)) != std::string::npos;) {
        text.erase(start, text.find('\n', start) + 1 - start);
      }
    }
  } else if (origin.is_known()) {
    replace("URL_OF_TALLYGRIND", in_quotes(origin.url()));
    replace("REVISION: main", "REVISION: " + in_quotes(origin.revision));
  }
  return text;
}

}  // namespace tallygrind::cli
