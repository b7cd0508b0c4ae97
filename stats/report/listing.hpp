#pragma once

#include <map>
#include <string>
#include <vector>

#include "stats/compare/function_lines.hpp"

namespace tallygrind::detail {

/// The lines of a function in one file, with a few around them.
struct Listing {
  struct Line {
    /// 0 for one that was removed.
    std::uint32_t number = 0;
    std::string text{};
    Change self{};
    Change with_calls{};
    bool is_edited = false;
  };

  /// Without the folders in which the two builds differ.
  std::string name{};
  std::uint32_t file = 0;
  std::vector<Line> lines{};
};

/// Source files by path, each read once.
using SourceFiles = std::map<std::string, std::string>;

/// Puts source text to the costs of one benchmark.
class Lister {
 public:
  /// `stmt` is for a result that did not keep its statement among its sources.
  Lister(const Tally& functions, const std::string& event, const std::string& stmt,
         SourceFiles& files)
      : functions_(functions), lines_(functions, event), stmt_(stmt), files_(files) {}

  /// None for a file that is not at hand.
  std::vector<Listing> list(std::uint32_t entry);

 private:
  /// By line number.
  using Text = std::map<std::uint32_t, std::string_view>;

  const Text& text_of(std::uint32_t file);
  const std::string& content_of(std::uint32_t file);

  const Tally& functions_;
  FunctionLines lines_;
  const std::string& stmt_;
  SourceFiles& files_;
  std::map<std::uint32_t, Text> texts_;
};

}  // namespace tallygrind::detail
