#pragma once

#include "stats/profile/name_table.hpp"
#include "stats/report/formats.hpp"
#include "stats/report/html/sources.hpp"
#include "stats/text/json_writer.hpp"

namespace tallygrind::detail {

void write_blocks(JsonWriter& json, const Document& document);

/// Writes the JSON that the page's script reads. Figures are per iteration, as old and new.
class PageData {
 public:
  explicit PageData(ReportOptions options);

  /// A row of the table of benchmarks.
  void write_summary(JsonWriter& json, const Subject& subject) const;
  /// All else of one benchmark. The page parses it only when that is opened.
  std::string details(const Subject& subject);
  /// Names and source lines, to which the details refer by index.
  std::string texts() const;

 private:
  void write_functions(JsonWriter& json, const Subject& subject, const Tally& functions);
  void write_listings(JsonWriter& json, const Subject& subject, const Tally& functions);

  ReportOptions options_;
  NameTable texts_;
  /// For each function, its whole name and its short one among the texts.
  std::map<std::string, std::array<std::uint32_t, 2>> names_;
  SourceLines sources_;
};

}  // namespace tallygrind::detail
