#include <cmath>
#include <tallygrind/error.hpp>

#include "stats/profile/name_table.hpp"
#include "stats/report/flame.hpp"
#include "stats/report/formats.hpp"
#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// The tools split a line at each semicolon, and have no way to escape one.
std::string frame_name(std::string_view name) { return replace_all(printable(name), ";", ":"); }

void add_stacks(std::string& text, const Subject& subject, const Tally& functions,
                std::vector<std::string> stack) {
  const std::size_t outer = stack.size();
  // The old side is scaled to the new one's iterations. Rounding the running sums keeps the totals.
  BothSides<double> scale{static_cast<double>(functions.sides[1]->number) /
                              static_cast<double>(functions.sides[0]->number),
                          1};
  if (subject.diff != nullptr && !subject.is_compared()) {
    scale[subject.pair.after != nullptr ? 0 : 1] = 0;
  }
  BothSides<double> sums{};
  for (const Frame& frame : flame_frames(functions, 1e-5)) {
    stack.resize(outer + frame.depth);
    stack.push_back(frame_name(frame.entry == no_index
                                   ? std::string(smaller_calls)
                                   : frame_label(functions.entries[frame.entry])));
    BothSides<double> counts{};
    for (const std::size_t side : {0U, 1U}) {
      const double so_far = std::round(sums[side]);
      sums[side] += std::max(frame.self[side], 0.0) * scale[side];
      counts[side] = std::round(sums[side]) - so_far;
    }
    if (counts[0] + counts[1] == 0) continue;
    text += join(stack, ";");
    if (subject.diff != nullptr) text += fmt::format(" {:.0f}", counts[0]);
    text += fmt::format(" {:.0f}\n", counts[1]);
  }
}

}  // namespace

std::string folded_stacks(const std::vector<Subject>& subjects) {
  std::string text;
  bool has_counts = false;
  for (const Subject& subject : subjects) {
    const std::optional<Tally> functions = subject.functions();
    if (!functions) continue;
    has_counts = true;
    std::vector<std::string> outer;
    if (subjects.size() > 1) outer.push_back(frame_name(subject.pair.name()));
    add_stacks(text, subject, *functions, std::move(outer));
  }
  if (!has_counts) throw Error("folded stacks are made of counts, and there are none here.");
  return inert_in_logs(text);
}

}  // namespace tallygrind::detail
