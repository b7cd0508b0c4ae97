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

std::string github_text(const Survey& survey, const Origin& origin, const std::string& folder) {
  std::string steps;
  if (!survey.packages.empty()) {
    steps = "      - run: sudo apt-get update && sudo apt-get install -y " +
            detail::quote_words(survey.packages) + "\n";
  }
  if (!survey.python_packages.empty()) {
    steps +=
        "      - uses: actions/setup-python@v5\n        with:\n          python-version: '3.12'\n";
    steps += "      - run: pip install " + detail::quote_words(survey.python_packages) + "\n";
    if (!folder.empty()) steps += "        working-directory: " + project_folder(folder) + "\n";
  }
  const std::string placeholder = "      - uses: OWNER/tallygrind@main";
  std::string_view repository = origin.repository;
  for (const char* host : {"https://github.com/", "git@github.com:"}) {
    detail::consume(repository, host);
  }
  if (repository.ends_with(".git")) repository.remove_suffix(4);
  const std::string action = origin.submodule.empty()
                                 ? fmt::format("{}@{}", repository, origin.revision)
                                 : "./" + origin.submodule;
  steps += origin.is_known() ? "      - uses: " + in_quotes(action) : placeholder;
  if (!folder.empty()) {
    steps += "\n        with:\n          working-directory: " + project_folder(folder);
  }
  return replace_all(detail::embedded::github_recipe(), placeholder, steps);
}

std::string gitlab_text(const Survey& survey, const Origin& origin, const std::string& folder) {
  std::string text(detail::embedded::gitlab_recipe());
  const auto replace = [&](std::string_view from, const std::string& to) {
    text = replace_all(text, from, to);
  };
  std::vector<std::string> packages = survey.packages;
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
         {"    TALLYGRIND_URL:", "    TALLYGRIND_REVISION:", "    - git clone"}) {
      const std::size_t start = text.find(part);
      text.erase(start, text.find('\n', start) + 1 - start);
    }
  } else if (origin.is_known()) {
    replace("URL_OF_TALLYGRIND", in_quotes(origin.repository));
    replace("REVISION: main", "REVISION: " + in_quotes(origin.revision));
  }
  return text;
}

}  // namespace tallygrind::cli
