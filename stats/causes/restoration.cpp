#include "stats/causes/restoration.hpp"

#include <algorithm>
#include <cmath>

#include "stats/profile/components.hpp"
#include "stats/profile/sites.hpp"
#include "stats/profile/source_text.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

std::string name_in_source(std::string_view symbol) {
  const std::string bare = bare_name(standard_name(symbol));
  const std::vector<std::string_view> parts = split(bare, ":.~ ");
  return parts.empty() || !is_name(parts.back()) ? "" : std::string(parts.back());
}

}  // namespace

std::set<std::string> own_names_in(const Profile& profile) {
  std::set<std::string> names;
  for (const Profile::Function& function : profile.functions) {
    if (!function.cost_by_text.empty()) names.insert(name_in_source(function.name));
  }
  names.erase("");
  return names;
}

Restorer::Restorer(const Sources& sources, std::size_t side) : sources_(sources), side_(side) {
  for (std::uint32_t file = 0; file < sources.size(); ++file) {
    const Outline& outline = sources.outline(side, file);
    for (std::uint32_t index = 0; index < outline.statements.size(); ++index) {
      const Outline::Statement& head = outline.statements[index];
      if (head.function != index) continue;
      Definition definition{file, head.first_line, declared_in(head.tokens, outline.syntax)};
      for (const std::string_view local : outline.locals_of(index)) definition.names.erase(local);
      for (std::uint32_t line = head.first_line; line < outline.statements[head.end - 1].end_line;
           ++line) {
        if (is_bare(outline.tokens[line])) continue;
        const std::uint16_t hash =
            line_hash(source_lines(outline.lines[line]).at(0), sources.path(side, file));
        if (!definition.lines.contains(hash)) {
          by_hash_.emplace(hash, static_cast<std::uint32_t>(definitions_.size()));
        }
        definition.lines.emplace(hash, line);
      }
      definitions_.push_back(std::move(definition));
    }
  }
}

class Restorer::Work {
 public:
  Work(const Restorer& restorer, Profile& profile)
      : restorer_(restorer), profile_(profile), lines_(profile.functions.size()) {}

  void run() && {
    for (Profile::Function& function : profile_.functions) {
      function.cost_by_text = cost_by_text(profile_, function);
      function.sites.clear();
    }
    profile_.frames.clear();
    profile_.files.resize(1);
    for (std::uint32_t file = 0; file < restorer_.sources_.size(); ++file) {
      profile_.files.push_back(restorer_.sources_.path(restorer_.side_, file));
    }
    for (std::uint32_t index = 0; index < lines_.size(); ++index) place(index);
    share_calls();
    for (std::uint32_t index = 0; index < lines_.size(); ++index) add_own_costs(index);
  }

 private:
  struct Line {
    std::uint32_t frame = 0;
    const Tokens* tokens = nullptr;
    double cost = 0;
    /// Its cost then counts the deeper levels more than once.
    bool is_recursive = false;
  };

  static const Line* first_to_name(const std::vector<Line>& lines, const Names& names) {
    const auto found = std::ranges::find_if(lines, [&](const Line& line) {
      return std::ranges::any_of(*line.tokens, [&](auto token) { return names.contains(token); });
    });
    return found == lines.end() ? nullptr : &*found;
  }

  void add_line(std::uint32_t function, const Definition& definition, std::uint32_t line,
                std::optional<std::uint32_t> outer, double cost) {
    lines_[function].push_back(
        {static_cast<std::uint32_t>(profile_.frames.size()),
         &restorer_.sources_.outline(restorer_.side_, definition.file).tokens[line], cost});
    profile_.frames.push_back({outer, 0, definition.file + 1, line + 1, true});
  }

  /// The definition that has most of the costs that are `left`. Null if none fits.
  const Definition* likeliest(const std::map<std::uint16_t, Cost>& left, const std::string& name,
                              const std::vector<Line>& lines) const {
    std::map<std::uint32_t, std::size_t> votes;
    for (const auto& [hash, cost] : left) {
      for (auto [at, end] = restorer_.by_hash_.equal_range(hash); at != end; ++at) {
        ++votes[at->second];
      }
    }
    // Two hashes can agree by chance, so an unnamed definition needs most of its lines.
    const Definition* best = nullptr;
    std::pair<bool, std::size_t> best_rank{false, 1};
    for (const auto& [index, count] : votes) {
      const Definition& definition = restorer_.definitions_[index];
      const bool is_named = lines.empty() ? definition.names.contains(name)
                                          : first_to_name(lines, definition.names) != nullptr;
      const std::pair rank(is_named, count);
      if (rank <= best_rank || (!is_named && 2 * count < definition.lines.size())) continue;
      best = &definition;
      best_rank = rank;
    }
    return best;
  }

  /// The function's own definition comes first, and then those that were inlined into it.
  void place(std::uint32_t function) {
    std::map<std::uint16_t, Cost> left = profile_.functions[function].cost_by_text;
    const std::string name = name_in_source(profile_.functions[function].name);
    std::vector<Line>& lines = lines_[function];
    while (true) {
      const Definition* const best = likeliest(left, name, lines);
      if (best == nullptr) break;
      std::optional<std::uint32_t> outer;
      if (!lines.empty()) {
        const Line* const caller = first_to_name(lines, best->names);
        outer = (caller != nullptr ? *caller : lines[0]).frame;
      } else {
        add_line(function, *best, best->head, outer, 0);
      }
      for (const auto& [hash, line] : best->lines) {
        if (!left.contains(hash)) continue;
        add_line(function, *best, line, outer,
                 static_cast<double>(left[hash]) / static_cast<double>(best->lines.count(hash)));
      }
      std::erase_if(left, [&](const auto& entry) { return best->lines.contains(entry.first); });
    }
    if (lines.empty()) return;
    for (const auto& [hash, cost] : left) lines[0].cost += static_cast<double>(cost);
  }

  /// Those that were placed, also where the system's code lies between.
  std::set<std::uint32_t> own_callees(std::uint32_t function) const {
    std::set<std::uint32_t> seen;
    for (std::vector open{function}; !open.empty();) {
      const Profile::Function& caller = profile_.functions[open.back()];
      open.pop_back();
      for (const Profile::Call& call : caller.callees) {
        if (seen.insert(call.callee).second && lines_[call.callee].empty()) {
          open.push_back(call.callee);
        }
      }
    }
    std::erase_if(seen, [&](std::uint32_t callee) { return lines_[callee].empty(); });
    return seen;
  }

  void share_calls() {
    struct Caller {
      std::uint32_t function;
      Line* line;
      double weight;
    };
    std::map<std::uint32_t, std::vector<Caller>> callers;
    for (std::uint32_t function = 0; function < lines_.size(); ++function) {
      if (lines_[function].empty()) continue;
      for (const std::uint32_t callee : own_callees(function)) {
        const std::string name = name_in_source(profile_.functions[callee].name);
        std::vector<Caller>& known = callers[callee];
        const std::size_t before = known.size();
        for (Line& line : lines_[function]) {
          const bool is_head =
              profile_.frames[line.frame].line == profile_.frames[lines_[function][0].frame].line;
          if (line.cost > 0 && std::ranges::count(*line.tokens, name) > (is_head ? 1 : 0)) {
            known.push_back({function, &line, line.cost});
          }
        }
        if (known.size() != before) continue;
        Line& costliest = *std::ranges::max_element(lines_[function], {}, &Line::cost);
        known.push_back({function, &costliest, std::max(costliest.cost, 1.0)});
      }
    }
    const Components circles = strong_components(profile_);
    for (const auto& [callee, lines] : callers) {
      const Profile::Function& called = profile_.functions[callee];
      double weights = 0;
      for (const Caller& caller : lines) weights += caller.weight;
      for (const auto& [function, line, weight] : lines) {
        line->cost -= static_cast<double>(called.inclusive[0]) * weight / weights;
        line->is_recursive =
            line->is_recursive || circles.of_node[function] == circles.of_node[callee];
        profile_.functions[function].sites.push_back(
            {line->frame, callee,
             std::llround(static_cast<double>(called.calls) * weight / weights)});
      }
    }
  }

  void add_own_costs(std::uint32_t index) {
    Profile::Function& function = profile_.functions[index];
    auto rest = static_cast<double>(function.self[0]);
    double recursive = 0;
    for (const Line& line : lines_[index]) {
      if (line.is_recursive) ++recursive;
      if (!line.is_recursive) rest -= std::max(line.cost, 0.0);
    }
    for (const Line& line : lines_[index]) {
      const double cost = std::max(line.is_recursive ? rest / recursive : line.cost, 0.0);
      function.sites.push_back({.frame = line.frame, .cost = {std::llround(cost)}});
    }
  }

  const Restorer& restorer_;
  Profile& profile_;
  /// By function. The first is its head, which also has whatever could not be placed.
  std::vector<std::vector<Line>> lines_;
};

void Restorer::restore_sites(Profile& profile) const { Work(*this, profile).run(); }

}  // namespace tallygrind::detail
