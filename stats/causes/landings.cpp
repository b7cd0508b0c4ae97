#include "stats/causes/landings.hpp"

#include <algorithm>

#include "stats/counts/events.hpp"
#include "stats/counts/noise.hpp"
#include "stats/profile/components.hpp"
#include "stats/profile/symbols.hpp"

namespace tallygrind::detail {
namespace {

class SideReader {
 public:
  SideReader(const CallgrindStats& stats, std::size_t side, Sources& sources, Landings& landings)
      : profile_(stats.profile),
        event_(require_event(profile_, stats.main_event())),
        number_(static_cast<double>(stats.number)),
        side_(side),
        sources_(sources),
        landings_(landings) {
    std::map<std::uint32_t, std::optional<std::uint32_t>> files;
    for (const Profile::Frame& frame : profile_.frames) {
      std::optional<Patch::Line>& line = lines_.emplace_back();
      if (!frame.is_own || frame.line == 0) continue;
      const auto [file, is_new] = files.try_emplace(frame.file);
      if (is_new) file->second = sources.file_for(side, profile_.files[frame.file]);
      const std::optional<std::uint32_t> known = file->second;
      if (!known) continue;
      const auto numbers = sources.old_numbers.find(*known);
      if (side == 1 || numbers == sources.old_numbers.end()) {
        line = {*known, frame.line - 1};
      } else if (numbers->second.contains(frame.line)) {
        line = {*known, numbers->second.at(frame.line) - 1};
      }
    }
  }

  void read(const std::vector<std::string>& noise, const Layout& layout) {
    const std::vector<double> loose = loose_shares(noise, layout);
    for (const Profile::Function& function : profile_.functions) {
      for (const Profile::Site& site : function.sites) {
        const std::vector<Patch::Line> chain = chain_of(site.frame);
        if (chain.empty()) continue;
        add_cost(chain[0],
                 static_cast<double>(site.cost[event_]) * (site.callee ? loose[*site.callee] : 1));
        for (std::size_t i = 1; i < chain.size(); ++i) {
          add_call(chain[i], chain[i - 1], std::nullopt);
        }
        if (!site.callee) continue;
        if (const std::optional<Patch::Line> callee = line_in(*site.callee)) {
          add_call(chain[0], *callee, site.count);
        }
      }
    }
  }

 private:
  /// The project's lines, from the innermost that was inlined.
  std::vector<Patch::Line> chain_of(std::uint32_t frame) const {
    std::vector<Patch::Line> chain;
    for (std::optional at = frame; at; at = profile_.frames[*at].outer) {
      if (const std::optional<Patch::Line>& line = lines_[*at]) chain.push_back(*line);
    }
    return chain;
  }

  /// Any of the function's own.
  std::optional<Patch::Line> line_in(std::uint32_t function) const {
    for (const Profile::Site& site : profile_.functions[function].sites) {
      if (const std::vector<Patch::Line> chain = chain_of(site.frame); !chain.empty()) {
        return chain.back();
      }
    }
    return std::nullopt;
  }

  double loose_share(const Profile::Function& function, const std::vector<double>& shares,
                     const std::vector<std::string>& noise, const Layout& layout) const {
    if (function.inclusive[event_] <= 0 ||
        is_noise(function.name, profile_.objects[function.object], noise)) {
      return 0.0;
    }
    auto loose = static_cast<double>(function.self[event_]);
    for (const Profile::Call& call : function.callees) {
      loose += static_cast<double>(call.inclusive[event_]) * shares[call.callee];
    }
    for (const Profile::Site& site : function.sites) {
      if (chain_of(site.frame).empty()) continue;
      loose -= static_cast<double>(site.cost[event_]) * (site.callee ? shares[*site.callee] : 1);
    }
    for (const Layout::Part& part : layout.parts()) {
      if (side_ == 1 && function.name.starts_with(part.routine->name) &&
          standard_name(function.name) == part.routine->name) {
        loose -= part.layout * number_;
      }
    }
    return std::max(loose, 0.0) / static_cast<double>(function.inclusive[event_]);
  }

  /// For each function, the share of its inclusive cost that falls on no line of the project, and
  /// so goes to its callers.
  std::vector<double> loose_shares(const std::vector<std::string>& noise,
                                   const Layout& layout) const {
    std::vector<double> shares(profile_.functions.size());
    for (const std::vector<std::uint32_t>& circle : strong_components(profile_).members) {
      const int rounds = circle.size() == 1 ? 1 : 8;
      for (int round = 0; round < rounds; ++round) {
        for (const std::uint32_t index : circle) {
          const double share = loose_share(profile_.functions[index], shares, noise, layout);
          shares[index] = circle.size() == 1 ? share : std::min(share, 1.0);
        }
      }
    }
    return shares;
  }

  void add_cost(Patch::Line line, double cost) {
    Landings::Function& function = landings_.functions[sources_.function_at(side_, line)];
    if (const std::optional<Patch::Line> now = sources_.line_now(side_, line)) {
      function.lines[*now][side_] += cost / number_;
    } else if (const std::optional<std::uint32_t> edit = sources_.patch.edit_at(0, line)) {
      function.removed[*edit] += cost / number_;
    }
  }

  /// An inlined one has no `count`.
  void add_call(Patch::Line from, Patch::Line into, std::optional<std::int64_t> count) {
    const std::optional<Sources::Spot> head = sources_.function_at(side_, into);
    if (!head || (!count && head == sources_.function_at(side_, from))) return;
    Landings::Function& callee = landings_.functions[head];
    const double calls = static_cast<double>(count.value_or(0)) / number_;
    callee.calls[side_] += calls;
    callee.is_inlined = callee.is_inlined || !count;
    std::optional<Patch::Line> now = sources_.line_now(side_, from);
    if (const auto edit = now ? std::nullopt : sources_.patch.edit_at(0, from)) {
      now = {from.file, sources_.patch.edits()[*edit].lines[1].first};
    }
    if (now) callee.callers[*now][side_] += calls;
  }

  const Profile& profile_;
  std::size_t event_;
  double number_;
  std::size_t side_;
  Sources& sources_;
  Landings& landings_;
  /// By frame.
  std::vector<std::optional<Patch::Line>> lines_;
};

}  // namespace

Landings::Landings(const Sides& sides, Sources& sources, const std::vector<std::string>& noise,
                   const Layout& layout) {
  for (const std::size_t side : {0U, 1U}) {
    SideReader(*sides[side], side, sources, *this).read(noise, layout);
  }
}

}  // namespace tallygrind::detail
