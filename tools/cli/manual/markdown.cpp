#include <fmt/format.h>

#include <cctype>

#include "stats/text/strings.hpp"
#include "tools/cli/manual/reference.hpp"

namespace tallygrind::cli {
namespace {

std::string markdown_paragraph(std::string_view text) {
  std::string escaped;
  bool in_code = false;
  for (const char c : text) {
    if (c == '`') in_code = !in_code;
    if (!in_code && (c == '*' || c == '<')) escaped += '\\';
    escaped += c;
  }
  return escaped + "\n\n";
}

std::string markdown_section(std::string_view title) { return fmt::format("## {}\n\n", title); }

std::string markdown_subsection(std::string_view title, std::string_view first_paragraph) {
  return fmt::format("### {}\n\n{}", title, markdown_paragraph(first_paragraph));
}

std::string markdown_link(std::string_view words, std::string_view title) {
  std::string anchor = detail::replace_all(title, " ", "-");
  for (char& c : anchor) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return fmt::format("[{}](#{})", words, anchor);
}

std::string markdown_code(std::string_view lines) {
  return fmt::format("```text\n{}\n```\n\n", lines);
}

std::string markdown_option(std::string_view usage,
                            const std::vector<std::string_view>& paragraphs) {
  std::string text = fmt::format("- {}:", usage);
  for (const std::string_view paragraph : paragraphs) {
    text += (text.ends_with('\n') ? "  " : " ") + markdown_paragraph(paragraph);
  }
  return text;
}

}  // namespace

std::string markdown_reference(const Listing& listing) {
  std::string text =
      "# Command reference\n\n"
      "<!-- `tools/dev reference` writes this page from the descriptions in tools/cli. -->\n\n"
      "`man tallygrind` has the same text, and `tallygrind COMMAND --help` a short form of it.\n\n"
      "| Command | What it does |\n| --- | --- |\n";
  for (const ListedCommand& command : listing) {
    text += fmt::format("| {} | {} |\n", markdown_link(command.help.name, command.help.name),
                        command.headline());
  }
  text += "\n" + reference(listing, {markdown_section, markdown_subsection, markdown_link,
                                     markdown_paragraph, markdown_code, markdown_option});
  text.pop_back();
  return text;
}

}  // namespace tallygrind::cli
