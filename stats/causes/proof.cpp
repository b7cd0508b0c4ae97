#include "stats/causes/proof.hpp"

#include <algorithm>
#include <utility>

namespace tallygrind::detail {
namespace {

using Prices = std::vector<double>;

Prices less(Prices first, const Prices& second) {
  for (std::size_t i = 0; i < first.size(); ++i) first[i] -= second[i];
  return first;
}

class Prover {
 public:
  Prover(const Comparison& comparison, const Patch& patch, const std::vector<Priced>& inferred,
         const Trial& trial, int budget)
      : comparison_(comparison),
        trial_(trial),
        budget_(budget),
        row_(inferred),
        inferred_(inferred.size()) {
    for (Bundle& bundle : bundles_of(patch)) {
      if (std::ranges::count(inferred, bundle, &Priced::edits) != 0) continue;
      const Suspect shown{bundle[0], patch.edits()[bundle[0]].lines[1].first};
      row_.push_back({std::move(bundle), shown});
    }
    starts_[0] = Prices(comparison.benchmarks.size());
    Prices& all = starts_[row_.size()] = starts_[0];
    for (std::size_t i = 0; i < all.size() && !row_.empty(); ++i) {
      const BenchmarkDiff& diff = comparison.benchmarks[i];
      if (has_moved_count(diff)) all[i] = diff.events[0].judged().delta;
    }
  }

  Proof run() && {
    search(0, row_.size());
    for (Found& found : found_) find_partner(found);
    for (const Found& found : found_) {
      if (!found.cause.edits.empty()) proof_.causes.push_back(found.cause);
    }
    return std::move(proof_);
  }

 private:
  /// The bundles from `first` to before `end` of the row.
  struct Found {
    std::size_t first;
    std::size_t end;
    Priced cause;
  };

  bool matters(const Prices& prices) const {
    for (std::size_t i = 0; i < prices.size(); ++i) {
      if (matters_to(comparison_.benchmarks[i], prices[i])) return true;
    }
    return false;
  }

  /// Half an edit can build, and then give up early, as a parser does that fails on its input.
  bool has_lost_its_work(const Prices& prices) const {
    for (std::size_t i = 0; i < prices.size(); ++i) {
      const BenchmarkDiff& diff = comparison_.benchmarks[i];
      if (!has_moved_count(diff)) continue;
      const Change whole = diff.events[0].judged();
      if (whole.before + prices[i] < std::min(whole.before, whole.after) / 2) return true;
    }
    return false;
  }

  bool may_build() const { return proof_.builds < budget_; }

  /// With the first `length` bundles, and these edits.
  std::optional<Prices> try_with(std::size_t length, const Bundle& more = {}) {
    std::set<std::uint32_t> edits(more.begin(), more.end());
    for (std::size_t i = 0; i < length; ++i) {
      edits.insert(row_[i].edits.begin(), row_[i].edits.end());
    }
    ++proof_.builds;
    const std::optional<Prices> prices = trial_(edits);
    return prices && has_lost_its_work(*prices) ? std::nullopt : prices;
  }

  /// The places at which a stretch can be cut, the most promising first.
  std::vector<std::size_t> cuts_of(std::size_t first, std::size_t end) const {
    std::size_t best = (first + end) / 2;
    if (first < inferred_) best = inferred_ < end ? inferred_ : first + 1;
    std::vector<std::size_t> cuts;
    for (std::size_t cut = first + 1; cut < end; ++cut) {
      if (!broken_.contains(cut)) cuts.push_back(cut);
    }
    std::ranges::stable_sort(
        cuts, {}, [&](std::size_t cut) { return std::max(cut, best) - std::min(cut, best); });
    return cuts;
  }

  void search(std::size_t first, std::size_t end) {
    const Prices step = less(starts_.at(end), starts_.at(first));
    if (!matters(step)) return;
    for (const std::size_t cut : cuts_of(first, end)) {
      if (!may_build()) {
        proof_.is_complete = false;
        for (std::size_t i = first; i < std::min(end, inferred_); ++i) {
          proof_.causes.push_back(row_[i]);
        }
        return;
      }
      if (std::optional<Prices> prices = try_with(cut)) {
        starts_[cut] = std::move(*prices);
        search(first, cut);
        search(cut, end);
        return;
      }
      broken_.insert(cut);
    }
    Priced cause{{}, row_[first].shown, step, true};
    for (std::size_t i = first; i < end; ++i) {
      cause.edits.insert(cause.edits.end(), row_[i].edits.begin(), row_[i].edits.end());
    }
    found_.push_back({first, end, std::move(cause)});
  }

  /// It was tried on top of the bundles before it, and may cost nothing without one of those.
  void find_partner(Found& found) {
    const auto costs_with = [&](std::size_t length) {
      const std::optional<Prices> prices = try_with(length, found.cause.edits);
      return prices && matters(less(*prices, std::prev(starts_.upper_bound(length))->second));
    };
    if (found.first == 0 || !may_build() || costs_with(0)) return;
    std::size_t too_few = 0;
    std::size_t enough = found.first;
    while (enough - too_few > 1 && may_build()) {
      const std::size_t middle = (too_few + enough) / 2;
      (costs_with(middle) ? enough : too_few) = middle;
    }
    if (enough - too_few > 1) {
      proof_.is_complete = false;
      return;
    }
    const auto partner = std::ranges::find_if(found_, [&](const Found& other) {
      return !other.cause.edits.empty() && other.first <= too_few && too_few < other.end;
    });
    const Bundle edits =
        partner == found_.end() ? row_[too_few].edits : std::exchange(partner->cause.edits, {});
    found.cause.edits.insert(found.cause.edits.end(), edits.begin(), edits.end());
    for (std::size_t i = 0; partner != found_.end() && i < found.cause.prices.size(); ++i) {
      found.cause.prices[i] += partner->cause.prices[i];
    }
    if (too_few < inferred_) found.cause.shown = row_[too_few].shown;
  }

  const Comparison& comparison_;
  const Trial& trial_;
  int budget_;
  std::vector<Priced> row_;
  std::size_t inferred_;
  /// By the length of a start of the row.
  std::map<std::size_t, Prices> starts_;
  std::set<std::size_t> broken_;
  std::vector<Found> found_;
  Proof proof_;
};

}  // namespace

Proof prove(const Comparison& comparison, const Patch& patch, const std::vector<Priced>& inferred,
            const Trial& trial, int budget) {
  return Prover(comparison, patch, inferred, trial, budget).run();
}

}  // namespace tallygrind::detail
