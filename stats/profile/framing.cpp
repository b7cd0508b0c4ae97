#include "stats/profile/framing.hpp"

#include <tallygrind/error.hpp>

#include "stats/text/strings.hpp"

namespace tallygrind::detail {

void Framing::on_header(std::string_view key, std::string_view value) {
  if (states_total(key)) {
    part_is_closed_ = true;
  } else if (key == "summary") {
    has_summary_ = true;
  } else if (key == "cmd") {
    has_command_ = !value.empty();
  } else if (key == "creator") {
    has_creator_ = !value.empty();
    is_callgrind_ = value.starts_with("callgrind") || value.starts_with("tally-");
    is_xdebug_ = value.starts_with("xdebug");
  } else if (key == "version") {
    has_version_ = true;
    is_xdebug_ = is_xdebug_ || value == "0.9.6";  // Before it named itself.
    if (parse_integer(value.substr(0, value.find('.'))).value_or(2) > 1) {
      throw Error("only version 1 of the format is known");
    }
  } else if (key == "part" && promises_total() && !part_is_closed_) {
    throw Error("the part before this line has no \"totals:\"");
  }
}

void Framing::on_banner() {
  if (has_functions_ && !has_summary_) throw Error("the run before this line has no \"summary:\"");
  has_summary_ = false;
}

bool Framing::is_cachegrind() const {
  return has_command_ && !has_creator_ && !has_version_ && !has_callees_ && has_functions_;
}

bool Framing::states_total(std::string_view key) const {
  return key == "totals" || (key == "summary" && is_cachegrind());
}

std::optional<std::string_view> Framing::missing_end() const {
  if (part_is_closed_) return std::nullopt;
  if (promises_total()) return "the closing line with its totals is missing";
  if (is_xdebug_ && !has_summary_) {
    return "the \"summary:\" that Xdebug writes at the end is missing";
  }
  if (!has_functions_) return "it has no costs";
  return std::nullopt;
}

}  // namespace tallygrind::detail
