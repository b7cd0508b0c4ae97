#include "tools/cli/init/survey.hpp"

#include <algorithm>
#include <set>

#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::cli {
namespace {

namespace fs = std::filesystem;

bool is_vendored(const fs::path& file) {
  static const std::set<fs::path> folders{"third_party", "third-party",   "thirdparty", "3rdparty",
                                          "vendor",      "extern",        "external",   "_deps",
                                          "deps",        "site-packages", "CMakeFiles"};
  return std::any_of(file.begin(), file.end(),
                     [](const fs::path& part) { return folders.contains(part); });
}

/// The target of the first rule that needs this source or its object. Without one, Make's own rule
/// makes a program of the same name.
std::string make_target_for(const fs::path& source, const std::string& makefile) {
  const std::string joined =
      detail::replace_all(detail::replace_all(makefile, "\\\r\n", " "), "\\\n", " ");
  for (const std::string_view line : detail::split_lines(joined)) {
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos || line.starts_with('\t')) continue;
    const std::string_view target = detail::trim(line.substr(0, colon));
    const auto is_source = [&](const fs::path& needed) {
      return needed.stem() == source.stem() && needed.has_extension();
    };
    if (target.find_first_of("$%=# ") == std::string_view::npos && !target.ends_with(".o") &&
        std::ranges::any_of(detail::split(line.substr(colon + 1)), is_source)) {
      return std::string(target);
    }
  }
  return fs::path(source).replace_extension();
}

bool has_benchmark_test(const std::string& text) {
  if (detail::contains(text, "def test") &&
      (detail::contains(text, "mark.benchmark") || detail::contains(text, "codspeed_benchmark"))) {
    return true;
  }
  for (std::size_t at = 0; (at = text.find("def test", at)) != std::string::npos; ++at) {
    const std::size_t open = std::min(text.find('(', at), text.size());
    const std::string_view parameters =
        std::string_view(text).substr(open, text.find(')', open) - open);
    if (std::ranges::count(detail::split(parameters, "(,: \t\r\n"), "benchmark") != 0) return true;
  }
  return false;
}

}  // namespace

std::vector<std::string> own_files(const detail::Repository& repository) {
  const std::string listing =
      repository.ask({"ls-files", "-z", "--cached", "--others", "--exclude-standard"});
  std::vector<std::string> files;
  for (const std::string_view file : detail::split(listing, std::string_view("\0", 1))) {
    if (!is_vendored(file) && fs::is_regular_file(file)) files.emplace_back(file);
  }
  std::ranges::sort(files);
  return files;
}

bool defines_benchmarks(const fs::path& source) {
  static const std::set<fs::path> extensions{".cpp", ".cc", ".cxx", ".cu", ".C"};
  if (!extensions.contains(source.extension())) return false;
  const std::string text = detail::read_if_present(source);
  return std::ranges::any_of(detail::split_lines(text), [](std::string_view line) {
    line = detail::trim(line);
    return line.starts_with("BENCHMARK") || line.starts_with("TALLYGRIND_BENCHMARK") ||
           line.starts_with("TALLYGRIND_SUITE") || detail::contains(line, "RegisterBenchmark(");
  });
}

std::optional<Survey> survey_make(const std::vector<std::string>& files) {
  std::string makefile;
  for (const char* name : {"GNUmakefile", "makefile", "Makefile"}) {
    if (makefile.empty()) makefile = detail::read_if_present(name);
  }
  if (makefile.empty()) return std::nullopt;
  Survey survey{.kind = "Make", .build = "make -j \"$(nproc)\""};
  std::vector<std::string> targets;
  for (const std::string& file : files) {
    if (defines_benchmarks(file)) detail::add_once(targets, make_target_for(file, makefile));
  }
  for (const std::string& target : targets) {
    survey.build += " " + detail::quote_words({target});
    survey.benchmarks.push_back(fs::path(".") / target);
  }
  if (detail::contains(makefile, "-lbenchmark")) survey.packages = {"libbenchmark-dev"};
  survey.catch2 = catch2_for(makefile, files);
  return survey;
}

std::optional<Survey> survey_pytest(const std::vector<std::string>& files) {
  Survey survey{.kind = "Python", .python_packages = {"pytest"}};
  for (const std::string& file : files) {
    if (file.ends_with(".py") && has_benchmark_test(detail::read_if_present(file))) {
      survey.benchmarks.push_back(file);
    }
  }
  const auto asv = std::ranges::find_if(files, [](const std::string& file) {
    return detail::file_name(file) == "asv.conf.json" ||
           detail::file_name(file) == "asv.conf.jsonc";
  });
  if (asv != files.end()) survey.benchmarks.push_back(*asv);
  if (survey.benchmarks.empty() && !fs::exists("pyproject.toml") && !fs::exists("setup.py")) {
    return std::nullopt;
  }
  if (fs::is_directory("src")) survey.options = {"--env", "PYTHONPATH=src"};
  if (fs::exists("requirements.txt")) {
    detail::append(survey.python_packages, {"-r", "requirements.txt"});
  }
  survey.remarks = {
      "The tests run with the python3 on your PATH, which needs pytest and what your code "
      "imports."};
  return survey;
}

}  // namespace tallygrind::cli
