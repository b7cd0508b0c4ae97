#include "harness/snippet/source.hpp"

#include "harness/workloads/embedded.hpp"
#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// C has no overloads, so this one takes any value but does not hide a constant input.
constexpr std::string_view keep_for_c =
    "#define tallygrind_keep(value) __asm__ __volatile__(\"\" : : \"r,m\"(value) : \"memory\")\n";

/// Valgrind joins neighbouring code of one line number, whatever its file. As line 1, the loop
/// would take the cost of most statements.
constexpr std::size_t loop_line = 9999;

std::string line_directive(std::size_t line, std::string_view origin) {
  const std::string escaped =
      replace_all(replace_all(replace_all(origin, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n");
  return fmt::format("\n#line {} \"{}\"\n", line, escaped);
}

/// `closing` stays on the fragment's last line, where an unfinished expression is then reported.
std::string placed(const std::vector<Fragment>& fragments, std::string_view closing) {
  std::string text;
  for (const Fragment& fragment : fragments) {
    const std::size_t lines = std::max<std::size_t>(split_lines(fragment.text).size(), 1);
    text += line_directive(fragment.first_line, fragment.origin) + fragment.text + "\n";
    text += line_directive(fragment.first_line + lines - 1, fragment.origin);
    text += closing;
  }
  return text;
}

std::string header_text(std::string_view header) { return replace_all(header, "#pragma once", ""); }

/// GCC quotes the line of an error only if it can open the file, and inline text has none.
std::string quoted_line(const Snippet& snippet, std::string_view message) {
  const std::vector<std::string_view> fields = split(message, ":");
  if (fields.size() < 4 || !fields[0].starts_with('<') || !contains(fields[3], "error")) return {};
  const auto line = static_cast<std::size_t>(parse_integer(fields[1]).value_or(0));
  const auto column = static_cast<std::size_t>(parse_integer(fields[2]).value_or(0));
  for (const auto* section : {&snippet.global_setup, &snippet.setup, &snippet.statement}) {
    if (section->empty() || section->back().origin != fields[0]) continue;
    const std::vector<std::string_view> lines = split_lines(section->back().text);
    if (line == 0 || line > lines.size() || column == 0 || column > lines[line - 1].size() + 1) {
      return {};
    }
    return fmt::format("    {}\n    {}^\n", lines[line - 1], std::string(column - 1, ' '));
  }
  return {};
}

}  // namespace

Source generate_source(const Snippet& snippet) {
  const bool is_c = snippet.language == Language::c;
  const bool is_cuda = snippet.language == Language::cuda;
  const std::string_view linkage = is_c ? "" : "extern \"C\" ";
  std::string source = line_directive(loop_line, "<loop>") + header_text(embedded::loop_header());
  source += is_c ? std::string(keep_for_c) : header_text(embedded::keep_header());
  if (is_cuda) {
    source += header_text(embedded::gpu_hooks_header());
    source += replace_all(header_text(embedded::gpu_timer_header()),
                          "#include <tallygrind/gpu_hooks.h>", "");
  }
  source += fmt::format("{0}void tallygrind_baseline(void);\n{0}void tallygrind_statement(void);",
                        linkage);
  source += line_directive(loop_line, "<loop>");
  source += "void tallygrind_baseline(void) {";
  if (is_cuda) source += "tallygrind::cuda::detail::open_gpu_for_snippet();";
  source += "TALLYGRIND_LOOP_BEGIN TALLYGRIND_LOOP_END }\n";
  source += placed(snippet.global_setup, "");
  const std::size_t preamble_size = snippet.global_setup.empty() ? 0 : source.rfind("#line ");
  source += "void tallygrind_statement(void) {";
  if (is_cuda) {
    source += "cudaStream_t stream = tallygrind::cuda::detail::gpu().stream; (void)stream;";
    source += "static cudaStream_t* tallygrind_stream; tallygrind_stream = &stream;";
    source +=
        "\n#define cudaSetDevice(device) tallygrind::cuda::detail::set_device(device, "
        "*tallygrind_stream)\n";
  }
  source += placed(snippet.setup, ";");
  if (is_cuda) source += "\n#undef cudaSetDevice\ntallygrind::cuda::detail::follow_device(stream);";
  source += line_directive(loop_line, "<loop>") + "TALLYGRIND_LOOP_BEGIN";
  source += placed(snippet.statement, ";");
  return {source + line_directive(loop_line, "<loop>") + "TALLYGRIND_LOOP_END }\n", preamble_size};
}

Error explain_build_error(const Snippet& snippet, const BuildError& error) {
  constexpr std::size_t most_lines = 40;
  const std::string_view log = error.what();
  const std::vector<std::string_view> lines = split_lines(trim(log));
  std::string shown;
  for (std::size_t i = 0; i < std::min(lines.size(), most_lines); ++i) {
    if (contains(lines[i], "In function 'void tallygrind_statement") ||
        contains(lines[i], "In function 'tallygrind_statement")) {
      continue;
    }
    shown.append(lines[i]).append("\n");
    const bool is_quoted = (i + 1 < lines.size() && lines[i + 1].starts_with(' ')) ||
                           (i + 2 < lines.size() && contains(lines[i + 2], "^"));
    if (!is_quoted) shown += quoted_line(snippet, lines[i]);
  }
  if (lines.size() > most_lines) shown += "[...]\n";
  shown = indented(shown, "  ");
  if (error.step() == BuildError::Step::link) {
    const std::string start = "the snippet does not link:\n" + shown;
    if (contains(log, "definition of `main") || contains(log, "symbol: main")) {
      return Error(start + "A snippet has no main(); give the code to measure as its statement.");
    }
    return {start + "Name the libraries and source files that it needs.", {"ldflags"}};
  }
  const std::string start = "the snippet does not compile:\n" + shown;
  if (contains(log, fmt::format("<loop>:{}:", loop_line)) ||
      contains(log, fmt::format("<loop>({})", loop_line))) {
    return Error(start + "Check its braces: <loop> is the code around it.");
  }
  return {start +
              "Includes and functions belong in the global setup, variables in the setup, and -I "
              "or -D in the flags.",
          {"global_setup", "setup", "cxxflags"}};
}

}  // namespace tallygrind::detail
