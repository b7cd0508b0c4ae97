#pragma once

#include "tools/cli/manual/listing.hpp"

namespace tallygrind::cli {

/// A form in which the reference can be written. Texts come with `code` in backticks.
struct Markup {
  std::string (*section)(std::string_view title);
  std::string (*subsection)(std::string_view title, std::string_view first_paragraph);
  /// Words for a paragraph that refer to the subsection of that title.
  std::string (*link)(std::string_view words, std::string_view title);
  std::string (*paragraph)(std::string_view text);
  std::string (*code)(std::string_view lines);
  std::string (*option)(std::string_view usage, const std::vector<std::string_view>& paragraphs);
};

/// Each command, and then the options that several of them share, once.
std::string reference(const Listing& listing, const Markup& markup);

}  // namespace tallygrind::cli
