#include "stats/report/causes_json.hpp"

namespace tallygrind::detail {

Json edit_json(const Edit& edit, Surroundings surroundings) {
  Json json{{"file", edit.file},
            {"line", edit.line},
            {"old_text", edit.old_text},
            {"new_text", edit.new_text},
            {"first_line", edit.first_line}};
  if (edit.knows_old_text) {
    json["old_first_line"] = edit.old_first_line;
  } else {
    json["old_text_unknown"] = true;
  }
  if (surroundings == Surroundings::included) {
    json["above"] = edit.above;
    json["below"] = edit.below;
  }
  return json;
}

Json causes_json(const std::vector<Cause>& causes, Surroundings surroundings) {
  Json list = Json::array();
  for (const Cause& cause : causes) {
    Json& json = list.emplace_back(edit_json(cause.edit, surroundings));
    json["proven"] = cause.proven;
    for (const Edit& edit : cause.together_with) {
      json["together_with"].push_back(edit_json(edit, surroundings));
    }
    for (const auto& [name, delta] : cause.benchmarks) {
      json["benchmarks"].push_back({{"name", name}, {"delta", delta}});
    }
  }
  return list;
}

}  // namespace tallygrind::detail
