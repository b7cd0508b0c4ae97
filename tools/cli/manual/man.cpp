#include <fmt/format.h>

#include <cctype>

#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"
#include "tools/cli/manual/reference.hpp"

namespace tallygrind::cli {
namespace {

constexpr const char* man_start = R"(.TH TALLYGRIND 1 {} "tallygrind {}"
.nh
.ad l
.SH NAME
tallygrind \- count the instructions of a piece of code, exactly and repeatably
.SH SYNOPSIS
.B tallygrind
.I COMMAND
.RI [ OPTIONS ]
)";

constexpr const char* man_end = R"(.SH SEE ALSO
.BR valgrind (1)
.PP
The manual, which starts with
.IR tutorial.md ,
is in
.I share/doc/tallygrind/docs
of the installation.
)";

/// Keeps roff from taking anything for a request, or from setting it in other characters.
std::string roff_lines(std::string_view lines) {
  std::string text;
  for (const std::string_view line : detail::split_lines(lines)) {
    text += line.starts_with('.') ? "\\&" : "";
    text.append(line).append("\n");
  }
  for (const auto& [plain, escaped] :
       {std::pair{"-", "\\-"}, {"'", "\\(aq"}, {"~", "\\(ti"}, {"^", "\\(ha"}, {"×", "\\(mu"}}) {
    text = detail::replace_all(text, plain, escaped);
  }
  return text;
}

std::string roff_prose(std::string_view prose) {
  std::string text;
  bool in_code = false;
  for (const char c :
       roff_lines(detail::replace_all(detail::wrapped("", prose, 0, 56), "\\", "\\e"))) {
    if (c != '`') {
      text += c;
      continue;
    }
    in_code = !in_code;
    text += in_code ? "\\fB" : "\\fR";
  }
  return text;
}

std::string man_section(std::string_view title) {
  std::string line = fmt::format(".SH {}\n", title);
  for (char& c : line) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return line;
}

std::string man_subsection(std::string_view title, std::string_view first_paragraph) {
  return fmt::format(".SS {}\n{}", title, roff_prose(first_paragraph));
}

std::string man_link(std::string_view words, std::string_view /*title*/) {
  return fmt::format("`{}`", words);
}

std::string man_paragraph(std::string_view text) { return ".PP\n" + roff_prose(text); }

std::string man_code(std::string_view lines) {
  return ".RS 4\n.PP\n.EX\n" + roff_lines(detail::replace_all(lines, "\\", "\\e")) + ".EE\n.RE\n";
}

std::string man_option(std::string_view usage, const std::vector<std::string_view>& paragraphs) {
  std::vector<std::string> texts;
  texts.reserve(paragraphs.size());
  for (const std::string_view paragraph : paragraphs) texts.push_back(roff_prose(paragraph));
  return ".TP\n" + roff_prose(usage) + detail::join(texts, ".IP\n");
}

}  // namespace

std::string man_page(const Listing& listing, std::string_view version, std::string_view date) {
  return fmt::format(man_start, date, version) +
         reference(listing,
                   {man_section, man_subsection, man_link, man_paragraph, man_code, man_option}) +
         man_end;
}

}  // namespace tallygrind::cli
