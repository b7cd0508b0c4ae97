#include "stats/report/document.hpp"

#include <fmt/format.h>

#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// GitHub refuses a comment of over 65,536 characters. This leaves room for a bot's own words.
constexpr std::size_t markdown_budget = 60'000;
constexpr std::size_t longest_markdown_text = 1000;

/// A character reference is never markup.
std::string with_references(std::string_view text) {
  const auto is_word = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const bool is_inert = c == '_' && is_word(at - 1) && is_word(at + 1);
    if (c == '<' || c == '>' || c == '&') {
      escaped += c == '&' ? "&amp;" : fmt::format("&{}t;", c == '<' ? 'l' : 'g');
    } else if (!is_inert && contains("\\`*_[]|~$", std::string_view(&c, 1))) {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else {
      escaped += c;
    }
  }
  return escaped;
}

std::string markdown_name(std::string_view name) {
  const std::string text = abbreviate(printable(name), longest_markdown_text);
  if (text.empty()) return {};
  if (text.find_first_of("`|<\\") == std::string::npos) return "`" + text + "`";
  return "<code>" + with_references(text) + "</code>";
}

/// GitHub makes mentions, references and links out of plain text, but not out of code.
std::string markdown_prose(std::string_view line) {
  const bool may_link = line.find_first_of("@#") != std::string_view::npos ||
                        contains(line, "://") || contains(line, "www.");
  return may_link ? markdown_name(line)
                  : with_references(abbreviate(printable(line), longest_markdown_text));
}

std::vector<std::string> markdown_lines(const Table& table) {
  std::vector<std::string> lines{"|", "|"};
  for (const Table::Column& column : table.columns) {
    lines[0] += " " + markdown_prose(column.heading) + " |";
    lines[1] += column.align == Table::Align::right ? " ---: |" : " :--- |";
  }
  for (std::vector<std::string> cells : table.rows) {
    cells.resize(table.columns.size());
    std::string& line = lines.emplace_back("|");
    for (std::size_t i = 0; i < cells.size(); ++i) {
      line += " " +
              (table.columns[i].align == Table::Align::name ? markdown_name(cells[i])
                                                            : markdown_prose(cells[i])) +
              " |";
    }
  }
  return lines;
}

std::vector<std::string> markdown_lines(const Document::Title& title) {
  return {"### " + markdown_prose(title.text)};
}
std::vector<std::string> markdown_lines(const Document::Heading& heading) {
  return {"#### " + markdown_name(heading.name)};
}

std::vector<std::string> markdown_lines(const Document::Verbatim& block) {
  // The comment ends any list before it, within which indentation would not make a code block.
  std::vector<std::string> lines{"<!-- -->", ""};
  for (const std::string& line : block.lines) {
    lines.push_back("    " + abbreviate(printable(line), longest_markdown_text));
  }
  return lines;
}

std::vector<std::string> markdown_lines(const Document::Lines& block) {
  std::vector<std::string> lines;
  lines.reserve(block.lines.size());
  for (const std::string& line : block.lines) lines.push_back("- " + markdown_prose(line));
  return lines;
}

std::vector<std::string> markdown_lines(const Document::Quotation& block) {
  const std::string place = markdown_name(block.place);
  std::vector<std::string> lines{
      fmt::format("{} {} {}", markdown_prose(block.lead),
                  block.url.empty() ? place : fmt::format("[{}]({})", place, block.url),
                  markdown_prose(block.rest))};
  if (block.lines.empty()) return lines;
  // No line can close the fence, since each begins with its sign.
  std::string fenced = "```diff\n";
  for (const std::string& line : block.lines) fenced += printable(line) + "\n";
  lines.push_back(fenced + "```");
  return lines;
}

std::vector<std::string> markdown_lines(const Document::Fold& fold) {
  return {"<details><summary>" + with_references(fold.summary) + "</summary>"};
}

std::string text_of(const Document::Quotation& block, const Terminal& terminal) {
  std::string text =
      wrapped("  ", printable(join({block.lead, block.place, block.rest}, " ")), 4, terminal.width);
  for (const std::string& line : block.lines) {
    text += "    " +
            abbreviate(printable(line), std::max<std::size_t>(terminal.table_width(), 40) - 4) +
            "\n";
  }
  return text;
}

}  // namespace

void Document::add_lines(std::vector<std::string> lines) {
  if (!lines.empty()) blocks.emplace_back(Lines{std::move(lines)});
}

void Document::add_table(Table table) {
  if (!table.rows.empty()) blocks.emplace_back(std::move(table));
}

std::string Document::to_text(const Terminal& terminal) const {
  std::string text;
  for (const Block& block : blocks) {
    if (!text.empty()) text += "\n";
    if (const auto* title = std::get_if<Title>(&block)) {
      text += terminal.painted(printable(title->text), title->tone) + "\n";
    }
    if (const auto* heading = std::get_if<Heading>(&block)) {
      text += terminal.painted(printable(heading->name), Tone::strong) + "\n";
    }
    if (const auto* quotation = std::get_if<Quotation>(&block)) {
      text += text_of(*quotation, terminal);
    }
    if (const auto* table = std::get_if<Table>(&block)) text += table->to_text(terminal);
    if (const auto* verbatim = std::get_if<Verbatim>(&block)) {
      text += indented(join(verbatim->lines, "\n"), "  ");
    }
    if (const auto* lines = std::get_if<Lines>(&block)) {
      for (const std::string& line : lines->lines) {
        text += wrapped("  ", printable(line), 4, terminal.width);
      }
    }
  }
  return inert_in_logs(text);
}

std::string Document::to_markdown() const {
  std::string text;
  std::string ending;
  for (const Block& block : blocks) {
    if (!text.empty() && !text.ends_with("\n```\n")) text += "\n";
    if (std::holds_alternative<Fold>(block)) ending = "\n</details>\n";
    for (const std::string& line :
         std::visit([](const auto& content) { return markdown_lines(content); }, block)) {
      if (text.size() + line.size() > markdown_budget) {
        return text.append("\n*Cut short to fit a comment. The JSON report has the rest.*\n")
            .append(ending);
      }
      text += inert_in_logs(line + "\n");
    }
  }
  return text + ending;
}

}  // namespace tallygrind::detail
