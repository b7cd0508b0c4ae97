#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tallygrind/profile.hpp>

namespace tallygrind::detail {

/// What Python's driver calls the text of a snippet.
inline constexpr std::string_view python_snippet_file = "<snippet>";

/// Spacing and a closing comment do not count. 0 for a line that has nothing else.
std::uint16_t line_hash(std::string_view line, std::string_view path);

/// Of a file's lines, however they end.
std::string source_digest(std::string_view text);

/// The text of a source file of an object, if it is known to be what was compiled.
using ReadSource =
    std::function<std::optional<std::string>(const std::string& path, const std::string& object)>;

/// Gives `profile` the sources of its own frames. Those in `texts` are kept whole.
void add_sources(Profile& profile, const std::map<std::string, std::string>& texts,
                 const ReadSource& read);

/// Without a byte-order mark or line ends.
std::vector<std::string_view> source_lines(std::string_view text);

/// Null if none was recorded.
const Profile::Source* source_of(const Profile& profile, std::uint32_t file);

/// For each old line that is still there, its new number.
std::map<std::uint32_t, std::uint32_t> match_lines(const Profile::Source& before,
                                                   const Profile::Source& after);

}  // namespace tallygrind::detail
