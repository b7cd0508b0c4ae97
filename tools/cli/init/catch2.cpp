// Works out which Catch2 a project needs. Its versions 2 and 3 cannot stand in for each other.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"
#include "tools/cli/init/survey.hpp"

namespace tallygrind::cli {
namespace {

/// Those of Debian 12 and Ubuntu 24.04, so that a job can often take the package.
constexpr const char* usual_catch2_2 = "2.13.10";
constexpr const char* usual_catch2_3 = "3.4.0";

std::string catch2_included_by(const std::vector<std::string>& files) {
  const bool has_single_header = std::ranges::any_of(files, [](const std::string& file) {
    const std::string extension = std::filesystem::path(file).extension();
    return detail::contains(".cpp .cc .cxx .hpp .h", extension) && !extension.empty() &&
           detail::contains(detail::read_if_present(file), "catch2/catch.hpp");
  });
  return has_single_header ? usual_catch2_2 : usual_catch2_3;
}

/// `asked` is a version or a range, as `find_package` takes it.
std::string catch2_satisfying(std::string_view asked, bool is_exact) {
  std::array<std::int64_t, 3> version{};
  const auto parts = detail::split(asked.substr(0, asked.find("...")), ".");
  for (std::size_t i = 0; i < std::min(parts.size(), version.size()); ++i) {
    version.at(i) = detail::parse_integer(parts[i]).value_or(0);
  }
  if (!is_exact && version[0] == 2) return usual_catch2_2;
  if (!is_exact && version < decltype(version){3, 4, 0}) return usual_catch2_3;
  return fmt::format("{}.{}.{}", version[0], version[1], version[2]);
}

}  // namespace

std::string catch2_for(const std::string& build_text, const std::vector<std::string>& files) {
  bool is_needed = detail::contains(build_text, "-lCatch2");
  for (const std::string_view call : detail::split(build_text, ")")) {
    const std::vector<std::string_view> words = detail::split(call, "(\" \t\r\n");
    for (std::size_t i = 1; i < words.size(); ++i) {
      if (words[i] != "Catch2") continue;
      if (words[i - 1] != "find_package" && words[i - 1] != "FIND_PACKAGE") continue;
      is_needed = true;
      if (i + 1 < words.size() && detail::is_digit(words[i + 1][0])) {
        return catch2_satisfying(words[i + 1], std::ranges::count(words, "EXACT") != 0);
      }
    }
  }
  return is_needed ? catch2_included_by(files) : "";
}

}  // namespace tallygrind::cli
