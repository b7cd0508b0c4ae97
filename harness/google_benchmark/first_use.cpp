#include "harness/google_benchmark/first_use.hpp"

#include <cmath>
#include <tallygrind/error.hpp>

#include "collector/engine/repeat.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/result/conditions.hpp"

namespace tallygrind::google_benchmark {
namespace {

using namespace detail;

/// Of two runs of different lengths, the part that does not grow with the length.
double fixed_part(double shorter, double longer, const CallgrindStats& first,
                  const CallgrindStats& whole) {
  const auto few = static_cast<double>(first.number);
  const auto many = static_cast<double>(whole.number);
  return (many * shorter - few * longer) / (many - few);
}

/// A fresh heap makes every first iteration a little dearer, which is no work of the case's.
double without_allocator(const CallgrindStats& stats) {
  return static_cast<double>(stats.denoised()) *
         (1 - stats.allocator().value_or(AllocatorUse()).share);
}

Profile fixed_profile(const CallgrindStats& first, const CallgrindStats& whole) {
  std::map<std::pair<std::string_view, std::string_view>, const Costs*> in_first;
  for (const Profile::Function& function : first.profile.functions) {
    in_first[{function.name, first.profile.objects[function.object]}] = &function.self;
  }
  Profile fixed{.events = whole.profile.events, .objects = whole.profile.objects, .files = {""}};
  for (const Profile::Function& function : whole.profile.functions) {
    const Costs* const early = in_first[{function.name, fixed.objects[function.object]}];
    Costs self;
    for (std::size_t event = 0; event < fixed.events.size(); ++event) {
      if (fixed.events[event] == peak_bytes_event) continue;
      self.set(event,
               std::llround(fixed_part(early == nullptr ? 0 : static_cast<double>((*early)[event]),
                                       static_cast<double>(function.self[event]), first, whole)));
    }
    if (self.is_zero()) continue;
    fixed.functions.push_back(
        {.name = function.name, .object = function.object, .self = self, .inclusive = self});
  }
  sort_functions(fixed, [](const auto& a, const auto& b) { return a.self[0] > b.self[0]; });
  return fixed;
}

class FirstUsePass final : public ExtraPass {
 public:
  void prepare(Job& job) const override {
    if (job.plan.number < 2) throw Error("the case has chosen its iterations, or has only one");
    job.plan.number = 1;
  }

  void add(std::vector<Benchmark>& benchmarks, const Info& /*known*/, std::vector<Repeat> repeats,
           const Ended& /*ended*/) const override {
    Benchmark& benchmark = benchmarks.at(0);
    const CallgrindStats& first = repeats.at(0).stats;
    if (!benchmark.counts) return;
    CallgrindStats& whole = *benchmark.counts;
    if (first.number >= whole.number || first.profile.events != whole.profile.events ||
        first.chance || whole.chance || !whole.stable()) {
      return;
    }
    // Less is the way into the loop, or too little to move a verdict.
    const double least = std::max(1000.0, 0.005 * static_cast<double>(whole.denoised()));
    if (fixed_part(without_allocator(first), without_allocator(whole), first, whole) < least) {
      return;
    }
    whole.baseline_profile = fixed_profile(first, whole);
    whole.routines
        .reset();  // They hold the first use too, which a comparison would set aside twice.
    benchmark.info.context[method_key] = "3";
    warn_of_first_call(benchmark.info, whole, static_cast<double>(whole.denoised_baseline()));
  }

  bool forgive(std::vector<Benchmark>& /*benchmarks*/,
               const std::string& /*reason*/) const override {
    return true;
  }
};

}  // namespace

std::shared_ptr<const ExtraPass> first_use_pass() { return std::make_shared<FirstUsePass>(); }

}  // namespace tallygrind::google_benchmark
