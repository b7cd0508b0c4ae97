// Asks CMake itself which programs are made of which sources, through its file API.
#include <fmt/format.h>

#include <algorithm>

#include "collector/child/failure.hpp"
#include "collector/system/scratch.hpp"
#include "stats/io/files.hpp"
#include "stats/io/json_value.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"
#include "tools/cli/init/survey.hpp"

namespace tallygrind::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* build_folder = "build-bench";

struct Program {
  std::string target;
  /// From the build folder.
  std::string path;
};

/// Such as -DFOO_BUILD_BENCHMARKS=ON.
std::vector<std::string> benchmark_switches(const std::string& lists) {
  std::vector<std::string> switches;
  const std::vector<std::string_view> words = detail::split(lists, "() \t\r\n");
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string_view keyword = words[i - 1];
    const std::string_view name = words[i];
    const auto has = [&](const char* part) { return detail::contains(name, part); };
    if ((keyword.ends_with("option") || keyword == "OPTION") && has("BENCH") &&
        !name.starts_with("BENCHMARK_") &&
        std::ranges::none_of(std::array{"$", "DISABLE", "NO_", "SKIP", "SYSTEM", "INSTALL"}, has)) {
      detail::add_once(switches, fmt::format("-D{}=ON", name));
    }
  }
  return switches;
}

std::vector<Program> benchmark_programs(const fs::path& replies,
                                        const std::vector<std::string>& files) {
  const auto is_benchmark = [&](const detail::JsonValue& source) {
    const std::string& path = source.at("path").text();
    return std::ranges::binary_search(files, path) && defines_benchmarks(path);
  };
  std::vector<Program> programs;
  for (const auto& reply : fs::directory_iterator(replies)) {
    if (!reply.path().filename().string().starts_with("target-")) continue;
    const detail::JsonValue target =
        detail::parse_json(detail::read_if_present(reply), "(none)", [](auto&, auto&) {});
    if (target.at("type").text() == "EXECUTABLE" &&
        std::ranges::any_of(target.at("sources").items(), is_benchmark)) {
      programs.push_back(
          {target.at("name").text(), target.at("artifacts").items().at(0).at("path").text()});
    }
  }
  std::ranges::sort(programs, {}, &Program::target);
  return programs;
}

}  // namespace

std::optional<Survey> survey_cmake(const std::vector<std::string>& files) {
  if (!fs::exists("CMakeLists.txt")) return std::nullopt;
  std::string lists;
  for (const fs::path file : files) {
    if (file.filename() == "CMakeLists.txt") lists += detail::read_if_present(file) + "\n";
  }
  // With -g, so that a report can name lines.
  std::vector<std::string> settings{"-DCMAKE_BUILD_TYPE=RelWithDebInfo"};
  detail::append(settings, benchmark_switches(lists));
  Survey survey{.kind = "CMake",
                .build = fmt::format("cmake -S . -B {0} {1} && cmake --build {0} -j \"$(nproc)\"",
                                     build_folder, detail::quote_words(settings))};
  if (detail::contains(lists, "find_package(benchmark")) survey.packages = {"libbenchmark-dev"};
  survey.catch2 = catch2_for(lists, files);

  const detail::Scratch scratch;
  const fs::path api = scratch.path() / ".cmake/api/v1";
  fs::create_directories(api / "query");
  detail::write_file(api / "query/codemodel-v2", "");
  settings.insert(settings.begin(),
                  {detail::find_program("cmake"), "-S", ".", "-B", scratch.path()});
  if (settings[0].empty()) throw Error("this is a CMake project, but cmake was not found.");
  const detail::Outcome outcome = detail::run({.arguments = settings});
  if (!outcome.succeeded()) {
    throw Error(
        "CMake cannot configure this project, so its benchmark programs are not known. "
        "Install what it needs, check out its submodules, and try again." +
        detail::last_lines("It says:", outcome.log, 20));
  }
  for (const auto& [target, path] : benchmark_programs(api / "reply", files)) {
    if (survey.benchmarks.empty()) survey.build += " --target";
    survey.build += " " + detail::quote_words({target});
    survey.benchmarks.push_back(fs::proximate(fs::path(build_folder) / path));
  }
  return survey;
}

}  // namespace tallygrind::cli
