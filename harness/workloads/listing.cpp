#include "harness/workloads/listing.hpp"

#include "stats/text/strings.hpp"

namespace tallygrind::detail {

std::vector<Case> listed_cases(const ChildStatus& status, const Case& blank) {
  std::vector<Case> cases;
  for (const auto& [key, value] : status.records()) {
    if (key == protocol::case_key) {
      cases.push_back(blank);
      cases.back().info.name = value;
      cases.back().index = static_cast<std::uint32_t>(cases.size() - 1);
    }
    if (cases.empty()) continue;
    Case& described = cases.back();
    Info& info = described.info;
    if (key == protocol::tag_key) info.tags.push_back(value);
    if (key == protocol::case_skip_key) described.skip = value;
    if (key == protocol::case_failure_key) described.failure = value;
    if (key == protocol::load_key) {
      described.load = static_cast<int>(parse_integer(value).value_or(0));
    }
    if (key == protocol::compiler_key) info.context["compiler"] = value;
    if (key == protocol::warning_key) info.warn(WarningCode::unoptimised, value);
    if (key == protocol::number_key) {
      described.number = parse_integer(value).value_or(described.number);
    }
    if (key == protocol::parameter_key) {
      info.parameters.emplace_back(value.substr(0, value.find('=')),
                                   value.substr(value.find('=') + 1));
    }
  }
  return cases;
}

}  // namespace tallygrind::detail
