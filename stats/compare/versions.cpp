#include "stats/compare/versions.hpp"

#include <algorithm>
#include <set>

#include "stats/profile/rewrite.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// By the scope around them, such as "fmt".
using Versions = std::map<std::string_view, std::set<std::string_view>>;

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// As fmt, Abseil and nlohmann/json write theirs.
bool is_version(std::string_view scope) {
  return (consume(scope, "v") || consume(scope, "lts_") || consume(scope, "json_abi_v")) &&
         !scope.empty() && is_digit(scope[0]) &&
         scope.find_first_not_of("0123456789_") == std::string_view::npos;
}

/// Calls `found(library, version)`, with views into `name`.
template <typename Found>
void find_versions(std::string_view name, Found found) {
  for (std::size_t at = 0; (at = name.find("::", at)) != std::string_view::npos; at += 2) {
    const char first = at + 2 < name.size() ? name[at + 2] : ' ';
    if (first != 'v' && first != 'l' && first != 'j') continue;
    const std::size_t end = name.find("::", at + 2);
    if (end == std::string_view::npos) return;
    const std::string_view scope = name.substr(at + 2, end - at - 2);
    if (!is_version(scope)) continue;
    std::size_t start = at;
    while (start > 0 && is_word_character(name[start - 1])) --start;
    found(name.substr(start, at - start), scope);
  }
}

Versions versions_in(const Profile& profile) {
  Versions versions;
  for (const Profile::Function& function : profile.functions) {
    find_versions(function.name, [&](std::string_view library, std::string_view version) {
      versions[library].insert(version);
    });
  }
  return versions;
}

}  // namespace

std::optional<CallgrindStats> with_new_versions(const Sides& sides) {
  const Versions before = versions_in(sides[0]->profile);
  if (before.empty()) return std::nullopt;
  Versions changed = versions_in(sides[1]->profile);
  std::erase_if(changed, [&](const auto& entry) {
    const auto old = before.find(entry.first);
    return old == before.end() || old->second.size() != 1 || entry.second.size() != 1 ||
           *old == entry;
  });
  if (changed.empty()) return std::nullopt;

  CallgrindStats respelt = *sides[0];
  respelt.profile = renamed(respelt.profile, [&](const Profile::Function& function,
                                                 std::string& name, std::string& /*object*/) {
    std::size_t copied = 0;
    name.clear();
    find_versions(function.name, [&](std::string_view library, std::string_view version) {
      if (!changed.contains(library)) return;
      const auto start = static_cast<std::size_t>(version.data() - function.name.data());
      name.append(function.name, copied, start - copied).append(*changed.at(library).begin());
      copied = start + version.size();
    });
    name.append(function.name, copied);
  });
  return respelt;
}

}  // namespace tallygrind::detail
