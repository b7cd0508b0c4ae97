#include "stats/report/annotations.hpp"

#include <fmt/format.h>

#include "stats/io/json_text.hpp"
#include "stats/report/causes_section.hpp"
#include "stats/text/hash.hpp"
#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

std::string message_of(const Cause& cause, const CauseWriter& writer) {
  return printable(fmt::format(
      "{} this edit {}", cause.proven ? "Proven cause:" : "Likely cause:", writer.price_of(cause)));
}

std::string with_percent_codes(std::string_view text, std::string_view special) {
  std::string coded;
  for (const char c : text) {
    coded += contains(special, {&c, 1}) ? fmt::format("%{:02X}", static_cast<int>(c))
                                        : std::string(1, c);
  }
  return coded;
}

}  // namespace

std::string github_annotations(const Comparison& comparison) {
  if (!comparison.revisions || !comparison.revisions->second.commit) return {};
  const CauseWriter writer(comparison);
  std::string lines;
  for (const Cause& cause : comparison.causes) {
    lines += fmt::format("::{} file={},line={},title=tallygrind::{}\n",
                         writer.breaks_limit(cause) ? "error" : "notice",
                         with_percent_codes(printable(cause.edit.file), "%:,"), cause.edit.line,
                         with_percent_codes(message_of(cause, writer), "%"));
  }
  return lines;
}

std::string code_quality_report(const Comparison& comparison) {
  const CauseWriter writer(comparison);
  Json list = Json::array();
  for (const Cause& cause : comparison.causes) {
    const Edit& edit = cause.edit;
    list.push_back(
        {{"description", message_of(cause, writer)},
         {"check_name", "tallygrind"},
         {"fingerprint", short_hash(fmt::format("{}:{}\n{}", edit.file, edit.line, edit.new_text))},
         {"severity", writer.breaks_limit(cause) ? "major" : "info"},
         {"location", {{"path", edit.file}, {"lines", {{"begin", edit.line}}}}}});
  }
  return json_text(list) + "\n";
}

}  // namespace tallygrind::detail
