#include "stats/report/html/element.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

Json block_json(const Document::Title& title) {
  return {{"title", title.text}, {"tone", tone_name(title.tone)}};
}
Json block_json(const Document::Heading& heading) { return {{"heading", heading.name}}; }
Json block_json(const Document::Verbatim& block) { return {{"code", block.lines}}; }
Json block_json(const Document::Lines& block) { return {{"lines", block.lines}}; }
Json block_json(const Document::Quotation& block) { return {{"code", block.lines}}; }
Json block_json(const Document::Fold& fold) { return {{"heading", fold.summary}}; }
Json block_json(const Table& table) {
  static constexpr std::array styles{"", "number", "name"};
  Json columns = Json::array();
  for (const Table::Column& column : table.columns) {
    columns.push_back(
        Json::array({column.heading, styles.at(static_cast<std::size_t>(column.align))}));
  }
  return {{"columns", columns}, {"rows", table.rows}};
}

/// A browser obeys the characters that reverse text, as a terminal does.
void spell_out_controls(Json& json) {
  if (json.is_string()) json = printable_lines(json.get_ref<const std::string&>());
  if (json.is_structured()) std::for_each(json.begin(), json.end(), spell_out_controls);
}

}  // namespace

const char* tone_name(Tone tone) {
  return std::array{"", "", "good", "bad"}.at(static_cast<std::size_t>(tone));
}

Json blocks_json(const Document& document) {
  Json blocks = Json::array();
  for (const Document::Block& block : document.blocks) {
    blocks.push_back(std::visit([](const auto& content) { return block_json(content); }, block));
  }
  return blocks;
}

/// Without a "<", no text can end the element or open a comment.
std::string data_element(std::string_view id, Json json) {
  spell_out_controls(json);
  return fmt::format("<script type=\"application/json\" id=\"{}\">{}</script>\n", id,
                     replace_all(json_text(json), "<", "\\u003c"));
}

}  // namespace tallygrind::detail
