// TALLYGRIND_START_NAMED dumps with the name as a label, and TALLYGRIND_STOP dumps without one.

#include "collector/valgrind/regions.hpp"

#include <fmt/format.h>

#include <charconv>
#include <tallygrind/error.hpp>
#include <utility>

#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

std::string described(const RegionName& name) {
  return name ? fmt::format("the region \"{}\"", *name) : "a region without a name";
}

}  // namespace

RegionName region_named_by(std::string_view label) {
  std::string_view digits = label;
  if (!consume(digits, "tallygrind region ")) return std::nullopt;
  if (digits.empty()) throw Error("TALLYGRIND_START_NAMED was given an empty name.");
  std::string name;
  for (; digits.size() >= 2; digits.remove_prefix(2)) {
    unsigned byte = 0;
    std::from_chars(digits.begin(), digits.begin() + 2, byte, 16);
    name += static_cast<char>(byte);
  }
  return name;
}

std::vector<RegionName> RegionBook::follow(const std::vector<Mark>& marks, RegionName open,
                                           bool has_ended) {
  std::vector<RegionName> owners;
  RegionName last_closed;
  bool has_closed = false;
  bool was_opened_here = false;
  for (const auto& [name, stops, has_run] : marks) {
    owners.push_back(open);
    if (name) {
      enter(*name, open, has_run);
      open = name;
      was_opened_here = true;
    } else if (stops) {
      // After a named region, that may be the end of one without a name within it.
      if (!open && !has_run && last_closed) {
        fail(last_closed,
             "TALLYGRIND_STOP() was called again after this region had ended. Regions do not nest, "
             "and each needs one stop.");
      }
      if (!open && !has_run && has_closed && !last_closed) has_spare_stop_ = true;
      last_closed = std::exchange(open, std::nullopt);
      has_closed = true;
    }
  }
  if (open && was_opened_here && has_ended) {
    fail(open, "the program ended within this region. Close it with TALLYGRIND_STOP().");
  }
  return owners;
}

void RegionBook::enter(const std::string& name, const RegionName& open, bool is_counting) {
  if (regions_[name].entries++ == 0) names_.push_back(name);
  if (!open && !is_counting) return;
  const std::string reason = fmt::format(
      "{} began while {} was open. Regions do not nest, and those of two threads must not overlap. "
      "Look for a way out that skips TALLYGRIND_STOP().",
      described(name), described(open));
  fail(name, reason);
  fail(open, reason);
}

void RegionBook::fail(const RegionName& name, const std::string& reason) {
  std::optional<std::string>& failure = regions_[name].failure;
  if (!failure) failure = reason;
}

RegionBook::Region RegionBook::operator[](const RegionName& name) const {
  const auto found = regions_.find(name);
  return found == regions_.end() ? Region() : found->second;
}

}  // namespace tallygrind::detail
