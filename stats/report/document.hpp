#pragma once

#include <variant>

#include "stats/text/table.hpp"

namespace tallygrind::detail {

/// A report laid out once, for the terminal, Markdown and HTML.
struct Document {
  struct Title {
    std::string text;
    Tone tone = Tone::strong;
  };
  /// A benchmark's name.
  struct Heading {
    std::string name;
  };
  /// Keeps its spacing, as code does.
  struct Verbatim {
    std::vector<std::string> lines;
  };
  /// Sentences, which may be wrapped.
  struct Lines {
    std::vector<std::string> lines;
  };
  /// A sentence about a place in the source, and some lines of diff from there.
  struct Quotation {
    std::string lead;
    std::string place;
    /// Empty for no link.
    std::string url;
    std::string rest;
    /// Each begins with "-" or "+".
    std::vector<std::string> lines;
  };
  /// In Markdown, all that follows is shown only on a click.
  struct Fold {
    std::string summary;
  };
  using Block = std::variant<Title, Heading, Verbatim, Lines, Table, Quotation, Fold>;

  /// Most important first.
  std::vector<Block> blocks{};

  /// Each adds nothing if it is given nothing.
  void add_lines(std::vector<std::string> lines);
  void add_table(Table table);

  std::string to_text(const Terminal& terminal = {}) const;
  /// Cut short, with a note, if it would not fit a GitHub comment.
  std::string to_markdown() const;
};

}  // namespace tallygrind::detail
