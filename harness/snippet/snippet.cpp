#include "harness/snippet/snippet.hpp"

#include <algorithm>
#include <array>

#include "stats/io/input.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// A comment that was meant as a marker would otherwise put setup into the statement.
void refuse_near_miss(std::string line, const std::string& place, std::string_view opener) {
  for (char& c : line) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const std::size_t at = line.find("tallygrind");
  if (at == std::string::npos || line.find_first_of("/*#") > at) return;
  const std::string_view rest = trim(std::string_view(line).substr(at + 10));
  const std::vector<std::string_view> words = split(rest, " \t:-_*/=");
  const bool names_section =
      !words.empty() && words.size() <= 2 &&
      std::ranges::count(std::array{"setup", "statement", "stmt"}, words.back()) != 0;
  const bool has_shape = rest.starts_with(':') && !rest.starts_with("::") && words.size() == 1;
  if (!names_section && !has_shape) return;
  throw Error(
      fmt::format("{}: this looks like a marker, but is none. A marker is a line of its own, "
                  "exactly as in \"{} tallygrind: setup\".",
                  place, opener));
}

/// The section that a line such as "// tallygrind: setup" opens, or null for any other line.
std::vector<Fragment>* marked_section(Snippet& snippet, std::string_view line,
                                      const std::string& place) {
  const std::string_view opener = snippet.language == Language::python ? "#" : "//";
  const std::string whole(line);
  line = trim(line);
  const bool is_comment = consume(line, opener);
  line = trim(line);
  if (!is_comment || line.starts_with("tallygrind::") || !consume(line, "tallygrind:")) {
    refuse_near_miss(whole, place, opener);
    return nullptr;
  }
  line = trim(line);
  if (line == "global-setup" || line == "global_setup") return &snippet.global_setup;
  if (line == "setup") return &snippet.setup;
  if (line == "statement" || line == "stmt") return &snippet.statement;
  throw Error(fmt::format("{}: there is no section \"{}\". Use global-setup, setup or statement.",
                          place, line));
}

/// In a file without markers, the includes at the top are global and the rest is the statement.
void split_unmarked(Snippet& snippet) {
  Fragment& whole = snippet.global_setup.front();
  std::size_t header_lines = 0;
  std::size_t header_bytes = 0;
  const std::vector<std::string_view> lines = split_lines(whole.text);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view line = trim(lines[i]);
    const bool is_import = snippet.language == Language::python &&
                           (lines[i].starts_with("import ") || lines[i].starts_with("from "));
    const bool is_comment = line.starts_with(snippet.language == Language::python ? "#" : "//");
    if (is_import || (!is_comment && line.starts_with("#include"))) {
      header_lines = i + 1;
      header_bytes =
          static_cast<std::size_t>(lines[i].data() - whole.text.data()) + lines[i].size() + 1;
    } else if (!line.empty() && !is_comment && !line.starts_with("#define")) {
      break;
    }
  }
  snippet.statement.push_back({whole.text.substr(header_bytes), whole.origin, header_lines + 1});
  whole.text.resize(header_bytes);
}

void read_file(Snippet& snippet, const std::filesystem::path& path) {
  Input input(path);
  std::vector<Fragment>* section = &snippet.global_setup;
  section->push_back({"", input.name()});
  bool has_markers = false;
  for (std::string_view line; input.next_line(line);) {
    if (auto* const marked = marked_section(
            snippet, line, fmt::format("{}:{}", input.name(), input.line_number()))) {
      section = marked;
      section->push_back({"", input.name(), input.line_number() + 1});
      has_markers = true;
    } else {
      section->back().text.append(line).append("\n");
    }
  }
  if (!has_markers) split_unmarked(snippet);
  if (joined_text(snippet.statement).empty()) {
    throw Error(fmt::format(
        "{} has no statement. Put one after a line \"// tallygrind: statement\".", input.name()));
  }
}

std::string made_up_name(const TimerOptions& options) {
  if (!options.file.empty()) return options.file.stem().string();
  if (!options.symbol.empty()) return options.symbol;
  std::vector<std::string> words;
  for (const std::string_view word : split(options.stmt, " \t\r\n")) words.emplace_back(word);
  return words.empty() ? "(empty statement)" : join(words, " ");
}

}  // namespace

Language language_of(const TimerOptions& options) {
  if (options.lang) return *options.lang;
  if (options.file.extension() == ".py" || !options.python.empty()) return Language::python;
  if (options.file.extension() == ".cu") return Language::cuda;
  return options.file.extension() == ".c" ? Language::c : Language::cpp;
}

Info describe_snippet(const TimerOptions& options) {
  Info info{.name = options.name.empty() ? made_up_name(options) : options.name,
            .named = !options.name.empty(),
            .threads = options.threads,
            .parameters = options.parameters,
            .bytes = options.bytes};
  for (const auto& [name, value] : options.parameters) {
    info.name += fmt::format("/{}={}", name, value);
  }
  return info;
}

Snippet Snippet::from(const TimerOptions& options) {
  Snippet snippet{language_of(options)};
  if (!options.file.empty()) read_file(snippet, options.file);
  if (!options.global_setup.empty()) {
    snippet.global_setup.push_back({options.global_setup, "<global-setup>"});
  }
  if (!options.setup.empty()) snippet.setup.push_back({options.setup, "<setup>"});
  if (!options.stmt.empty()) snippet.statement.push_back({options.stmt, "<stmt>"});
  return snippet;
}

std::string joined_text(const std::vector<Fragment>& fragments) {
  std::string text;
  for (const Fragment& fragment : fragments) text.append(trim(fragment.text)).append("\n");
  return std::string(trim(text));
}

}  // namespace tallygrind::detail
