#include "stats/counts/cycles.hpp"

#include <map>

namespace tallygrind::detail {
namespace {

/// Lowers one cause in the parts of a whole, so that they still add up to that when it is lowered.
class Lowering {
 public:
  Lowering(std::size_t cause, std::size_t sum, double share)
      : cause_(cause), sum_(sum), share_(share) {}

  void take(Costs& part) {
    const Cost before = lowered(taken_);
    taken_ += part[cause_];
    const Cost left = lowered(taken_) - before;
    part.set(sum_, part[sum_] - part[cause_] + left);
    part.set(cause_, left);
  }

 private:
  Cost lowered(Cost cost) const { return static_cast<Cost>(static_cast<double>(cost) * share_); }

  std::size_t cause_;
  std::size_t sum_;
  double share_;
  Cost taken_ = 0;
};

void lower(Profile::Function& function, const Lowering& fresh) {
  Lowering(fresh).take(function.self);
  Lowering(fresh).take(function.inclusive);
  for (Profile::Call& call : function.callees) Lowering(fresh).take(call.inclusive);
  Lowering lines = fresh;
  for (Profile::Line& line : function.lines) lines.take(line.self);
  Lowering instructions = fresh;
  for (Profile::Instruction& one : function.instructions) instructions.take(one.line.self);
  std::map<std::optional<std::uint32_t>, Lowering> sites;
  for (Profile::Site& site : function.sites) {
    sites.try_emplace(site.callee, fresh).first->second.take(site.cost);
  }
}

}  // namespace

void keep_cycles_positive(CallgrindStats& stats) {
  Profile& baseline = stats.baseline_profile;
  const std::optional<std::size_t> sum = baseline.find_event(modelled_cycles_event);
  if (!sum) return;
  for (const CycleCause& cause : cycle_causes) {
    if (stats.per_iteration(cause.event) >= 0) continue;
    const std::size_t event = baseline.find_event(cause.event).value();
    const double share = static_cast<double>(stats.denoised(cause.event)) /
                         static_cast<double>(stats.denoised_baseline(cause.event));
    for (Profile::Function& function : baseline.functions) lower(function, {event, *sum, share});
  }
}

}  // namespace tallygrind::detail
