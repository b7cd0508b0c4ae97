#include "harness/workloads/portable_names.hpp"

#include <cctype>

#include "stats/result/conditions.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

bool is_in_file_name(const std::string& text, std::size_t at) {
  return at < text.size() &&
         (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
}

void respell(std::string& text, const fs::path& folder, const std::string& spelling) {
  const std::string& path = folder.native();
  // The "/src" of "copy/src/8" is no folder.
  const bool is_short = !folder.parent_path().has_relative_path();
  for (std::size_t at = 0; (at = text.find(path, at)) != std::string::npos; ++at) {
    if (is_in_file_name(text, at + path.size()) || (is_short && is_in_file_name(text, at - 1))) {
      continue;
    }
    text.replace(at, path.size(), spelling);
  }
}

}  // namespace

void make_name_portable(Info& info, const fs::path& folder) {
  const std::string listed = info.name;
  const auto respell_all = [&](const fs::path& outer) {
    const std::string spelling = outer.lexically_relative(folder);
    respell(info.name, outer, spelling);
    for (auto& [name, value] : info.parameters) respell(value, outer, spelling);
  };
  if (!folder.has_relative_path()) return;
  respell_all(folder);
  for (fs::path outer = folder; outer.has_relative_path(); outer = outer.parent_path()) {
    std::error_code absent;
    if (!fs::exists(outer / ".git", absent)) continue;
    respell_all(outer);
    break;
  }
  if (info.name != listed) info.context[listed_name_key] = listed;
}

}  // namespace tallygrind::detail
