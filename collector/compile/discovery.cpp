#include "collector/compile/discovery.hpp"

#include <filesystem>
#include <tallygrind/error.hpp>

#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

/// Make escapes blanks and `#` with a backslash, and doubles `$`.
std::vector<std::string> prerequisites(std::string_view rule) {
  rule.remove_prefix(rule.find(':') + 1);
  std::vector<std::string> paths(1);
  for (std::size_t at = 0; at < rule.size() && rule[at] != '\n'; ++at) {
    const std::string_view pair = rule.substr(at, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      paths.back() += rule[++at];
    } else if (pair == "\\\n" || rule[at] == ' ') {
      if (rule[at] != ' ') ++at;
      paths.emplace_back();
    } else {
      paths.back() += rule[at];
    }
  }
  std::erase(paths, "");
  return paths;
}

void watch_components(Inputs& inputs, std::string_view path) {
  for (const std::string_view name : split(path, "/")) {
    if (name != "." && name != "..") inputs.names.emplace(name);
  }
}

void add_file(Inputs& inputs, const std::string& path) {
  inputs.files.insert(path);
  const fs::path folder = fs::path(path).parent_path();
  inputs.folders.insert(folder.empty() ? "." : folder.string());
}

/// Linkers write "path", "-lm (path)", "(archive)member", "archive(member)" or "trace: path".
std::string traced_file(std::string_view line) {
  consume(line, "trace: ");
  const std::size_t open = line.rfind('(');
  const std::size_t close = line.rfind(')');
  for (const std::string_view path :
       {line, line.substr(0, open), line.substr(open + 1, close - open - 1)}) {
    if (!file_signature(std::string(path)).empty()) return std::string(path);
  }
  return {};
}

}  // namespace

void watch_optional_headers(Inputs& inputs, std::string_view source) {
  constexpr std::string_view test = "__has_include";
  for (std::size_t at = source.find(test); at != std::string_view::npos;
       at = source.find(test, at + 1)) {
    const std::vector<std::string_view> pieces =
        split(source.substr(at, source.find(')', at) - at), "<>\"");
    if (pieces.size() > 1) watch_components(inputs, pieces[1]);
  }
}

Inputs compile_inputs(const std::vector<std::string>& rules, std::string_view verbose_log,
                      const std::string& scratch) {
  Inputs inputs;
  std::vector<std::string> paths;
  for (const std::string& rule : rules) append(paths, prerequisites(rule));
  for (const std::string& path : paths) {
    if (path.starts_with(scratch) || inputs.files.contains(path)) continue;
    add_file(inputs, path);
    watch_components(inputs, path);
    watch_optional_headers(inputs, read_if_present(path));
  }
  bool in_search_list = false;
  for (std::string_view line : split_lines(verbose_log)) {
    if (consume(line, "ignoring nonexistent directory \"")) {
      inputs.folders.emplace(line.substr(0, line.rfind('"')));
    } else if (in_search_list && consume(line, " ")) {
      inputs.folders.emplace(line);
    } else {
      in_search_list = line.ends_with("search starts here:");
    }
  }
  return inputs;
}

Inputs link_inputs(std::string_view trace, std::string_view driver_log,
                   const std::string& scratch) {
  Inputs inputs{.folders = {"/usr/local/lib"}};
  for (const std::string_view line : split_lines(trace)) {
    const std::string path = traced_file(line);
    if (path.empty() || path.starts_with(scratch)) continue;
    add_file(inputs, path);
    const std::string stem = fs::path(path).stem().string();
    inputs.names.insert({stem + ".so", stem + ".a"});
  }
  // The commands are the indented lines, or nvcc's marked ones, quoted as for a shell.
  for (const std::string_view line : split_lines(driver_log)) {
    const bool is_from_nvcc = line.starts_with("#$ ") && contains(line, "--start-group");
    if (!is_from_nvcc && (!line.starts_with(' ') || line.starts_with(" ("))) continue;
    const std::vector<std::string> words = split_words(line);
    for (std::size_t i = 0; i + 1 < words.size(); ++i) {
      if (words[i].starts_with("-L")) {
        inputs.folders.insert(words[i] == "-L" ? words[i + 1] : words[i].substr(2));
      }
    }
  }
  return inputs;
}

}  // namespace tallygrind::detail
