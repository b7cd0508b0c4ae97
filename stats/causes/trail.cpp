#include "stats/causes/trail.hpp"

#include <algorithm>
#include <utility>

namespace tallygrind::detail {
namespace {

// The lengths of the steps. The shortest way to an edit wins.
constexpr int to_enclosing = 1;
constexpr int to_caller = 1;
constexpr int to_guard = 2;
constexpr int to_writer = 2;
constexpr int to_parameter = 2;
constexpr int to_declaration = 3;
constexpr int to_pragma = 4;
constexpr int to_reader = 5;
constexpr int to_body_of_callee = 6;
constexpr int to_same_function = 7;
constexpr int farthest = 16;

bool mentions(const Tokens& tokens, std::string_view name) {
  return std::ranges::count(tokens, name) != 0;
}

bool can_leave(const Tokens& tokens) {
  return std::ranges::any_of(tokens, [](std::string_view token) {
    return token == "return" || token == "continue" || token == "break" || token == "throw" ||
           token == "raise" || token == "goto";
  });
}

/// By declaring it, assigning to it or calling one of its members.
bool may_write(const Tokens& tokens, std::string_view name, Syntax syntax) {
  if (!mentions(tokens, name)) return false;
  return (tokens.size() > 1 && tokens[0] == name && (tokens[1] == "." || tokens[1] == "-")) ||
         assigned_in(tokens).contains(name) || declared_in(tokens, syntax).contains(name);
}

/// Where a sum starts has no bearing on what it costs to add to it.
bool only_starts_sum(const Tokens& writer, const Tokens& user, std::string_view name) {
  const auto value = std::ranges::find(writer, "=");
  const auto is_plain = [](std::string_view token) { return !is_name(token); };
  return user.size() > 2 && user[0] == name && user[1] != "=" && user[2] == "=" &&
         value != writer.end() && std::all_of(value, writer.end(), is_plain);
}

/// Such as one that sets how the functions after it are optimised.
bool steers_compiler(const Tokens& tokens) {
  return tokens.size() > 2 && tokens[0] == "#" && tokens[1] == "pragma" &&
         !mentions(tokens, "once") && !mentions(tokens, "diagnostic") &&
         !mentions(tokens, "warning");
}

/// Those of a head or a declaration, without its parameters.
Names names_given_by(const Outline& outline, std::uint32_t statement, const Tokens& tokens) {
  Names names = declared_in(tokens, outline.syntax);
  if (outline.statements[statement].function == statement) {
    for (const std::string_view local : outline.locals_of(statement)) names.erase(local);
  } else {
    names.merge(assigned_in(tokens));
  }
  return names;
}

}  // namespace

Trail::Trail(const Sources& sources) : sources_(sources) {
  for (std::uint32_t edit = 0; edit < sources.patch.edits().size(); ++edit) {
    for (const std::size_t side : {1U, 0U}) add_touches(edit, side);
  }
  for (std::uint32_t file = 0; sources.is_changed(file); ++file) {
    const Outline& outline = sources.outline(file);
    for (std::uint32_t index = 0; index < outline.statements.size(); ++index) {
      if (outline.statements[index].function) continue;
      for (const std::string_view name :
           declared_in(outline.statements[index].tokens, outline.syntax)) {
        declarations_.emplace(name, Spot{file, index});
      }
    }
  }
}

void Trail::add_touches(std::uint32_t edit, std::size_t side) {
  const auto& [file, lines] = sources_.patch.edits()[edit];
  const Outline& outline = sources_.patch.files()[file].side(side);
  std::optional<std::uint32_t> last;
  for (std::uint32_t line = lines[side].first; line < lines[side].end; ++line) {
    const std::optional<std::uint32_t> index = outline.statement_at(line);
    if (!index || is_bare(outline.tokens[line]) || std::exchange(last, index) == index) continue;
    const Outline::Statement& statement = outline.statements[*index];
    const Suspect suspect{edit, side == 1 ? line : lines[1].first};
    const Tokens tokens =
        side == 1 ? statement.tokens
                  : sources_.patch.old_tokens(file, {statement.first_line, statement.end_line});
    if (!statement.function && steers_compiler(tokens)) pragmas_.emplace(file, suspect);
    if (side == 1) edited_.emplace(Spot{file, *index}, suspect);
    if (const std::optional<Spot> function = sources_.function_at(side, {file, line})) {
      touches_[*function].push_back(
          {suspect, tokens, side == 1 ? std::optional(Spot{file, *index}) : std::nullopt});
    }
    const auto provide = [&](const Names& names, int distance) {
      for (const std::string_view name : names) {
        providers_.emplace(name, Provider{suspect, distance, statement.function.has_value()});
      }
    };
    if (statement.function && statement.function != index) {
      Names assigned = assigned_in(tokens);
      for (const std::string_view local : outline.locals_of(*statement.function)) {
        assigned.erase(local);
      }
      provide(assigned, to_declaration + 1);
      provide(names_given_by(outline, *statement.function,
                             outline.statements[*statement.function].tokens),
              to_body_of_callee);
      continue;
    }
    provide(names_given_by(outline, *index, tokens), to_declaration);
    // A member or an element changes the type or the table that it is in.
    if (const std::optional<std::uint32_t> outer = statement.parent; outer && !statement.function) {
      provide(names_given_by(outline, *outer, outline.statements[*outer].tokens),
              to_declaration + 1);
    }
  }
}

class Trail::Search {
 public:
  Search(const Trail& trail, const Landings& landings)
      : trail_(trail), sources_(trail.sources_), landings_(landings) {}

  void reach(Spot spot, int distance) {
    if (distance <= farthest) open_.emplace(distance, spot);
  }
  void offer(Suspect suspect, int distance) {
    if (distance >= best_distance_) return;
    best_ = suspect;
    best_distance_ = distance;
  }
  const std::vector<Touch>& touches_in(Spot function) const {
    static const std::vector<Touch> none;
    const auto touches = trail_.touches_.find(function);
    return touches == trail_.touches_.end() ? none : touches->second;
  }

  /// A call that an edit has taken away has left no statement.
  void reach_call(Patch::Line line, const Landings::Amounts& calls, int distance) {
    if (calls[0] > 0 && calls[1] == 0) {
      const std::vector<Patch::Edit>& edits = sources_.patch.edits();
      for (std::uint32_t edit = 0; edit < edits.size(); ++edit) {
        if (edits[edit].file == line.file && edits[edit].lines[1].first == line.line) {
          offer({edit, line.line}, distance);
        }
      }
    }
    if (const std::optional<Spot> spot = sources_.spot_at(line)) reach(*spot, distance);
  }

  std::optional<Suspect> run() {
    while (!open_.empty() && open_.begin()->first < best_distance_) {
      const auto [distance, spot] = open_.extract(open_.begin()).value();
      if (seen_.insert(spot).second) visit(spot, distance);
    }
    return best_;
  }

 private:
  void visit(Spot spot, int distance) {
    if (const auto edited = trail_.edited_.find(spot); edited != trail_.edited_.end()) {
      offer(edited->second, distance);
    }
    const Outline::Statement& statement = sources_[spot];
    if (!statement.function) {
      for (const std::string_view name : read_in(statement.tokens)) follow_outside(name, distance);
      return;
    }
    const Spot function{spot.file, *statement.function};
    const Names locals = sources_.outline(spot.file).locals_of(function.statement);
    for (const std::string_view name : read_in(statement.tokens)) {
      if (spot != function) follow_within(name, spot, function, distance);
      if (!locals.contains(name)) follow_outside(name, distance);
    }
    if (spot != function) follow_control(spot, function, distance);
  }

  /// To what decides how often it runs.
  void follow_control(Spot spot, Spot function, int distance) {
    const Outline::Statement& statement = sources_[spot];
    if (statement.parent && statement.parent != statement.function) {
      reach({spot.file, *statement.parent}, distance + to_enclosing);
    }
    for (const Touch& touch : touches_in(function)) {
      if (touch.suspect.line <= statement.first_line && can_leave(touch.tokens)) {
        offer(touch.suspect, distance + to_guard);
      }
    }
    for (std::uint32_t index = function.statement + 1; index < spot.statement; ++index) {
      if (can_leave(sources_[{spot.file, index}].tokens)) {
        reach({spot.file, index}, distance + to_guard);
      }
    }
    if (const auto known = landings_.functions.find(function); known != landings_.functions.end()) {
      const Landings::Function& own = known->second;
      for (const auto& [line, calls] : own.callers) {
        if (own.is_inlined ? calls[0] + calls[1] == 0
                           : own.calls[0] != own.calls[1] && calls[0] != calls[1]) {
          reach_call(line, calls, distance + (own.is_inlined ? to_reader : to_caller));
        }
      }
    }
  }

  void follow_within(std::string_view name, Spot user, Spot function, int distance) {
    const Syntax syntax = sources_.outline(function.file).syntax;
    const auto step_to = [&](const Tokens& writer) {
      return only_starts_sum(writer, sources_[user].tokens, name) ? to_reader : to_writer;
    };
    for (const Touch& touch : touches_in(function)) {
      if (!mentions(touch.tokens, name)) continue;
      offer(touch.suspect,
            distance + (may_write(touch.tokens, name, syntax) ? step_to(touch.tokens) : to_reader));
    }
    for (Spot other = function; other.statement < sources_[function].end; ++other.statement) {
      if (other == user || !may_write(sources_[other].tokens, name, syntax)) continue;
      reach(other, distance + step_to(sources_[other].tokens));
      const auto known =
          other == function ? landings_.functions.find(function) : landings_.functions.end();
      if (known == landings_.functions.end()) continue;
      for (const auto& [line, calls] : known->second.callers) {
        reach_call(line, calls, distance + to_parameter + to_caller);
      }
    }
  }

  void follow_outside(std::string_view name, int distance) {
    for (auto [at, end] = trail_.providers_.equal_range(name); at != end; ++at) {
      // A setup is not counted, so any work in the file has to do as a sign.
      const auto& [suspect, further, is_in_function] = at->second;
      const std::uint32_t file = sources_.patch.edits()[suspect.edit].file;
      const auto next = landings_.functions.lower_bound(Spot{file, 0});
      const bool has_run = next != landings_.functions.end() && next->first->file == file;
      if (has_run || !is_in_function) offer(suspect, distance + further);
    }
    for (auto [at, end] = trail_.declarations_.equal_range(name); at != end; ++at) {
      reach(at->second, distance + to_declaration);
    }
  }

  const Trail& trail_;
  const Sources& sources_;
  const Landings& landings_;
  std::set<std::pair<int, Spot>> open_;
  std::set<Spot> seen_;
  std::optional<Suspect> best_;
  /// Where a nearer edit may be unseen, a far one would be a guess.
  int best_distance_ = sources_.may_lack_edits ? to_reader : farthest + 1;
};

std::optional<Suspect> Trail::from_cost(Patch::Line line, const Landings& landings) const {
  const std::optional<Spot> spot = sources_.spot_at(line);
  if (!spot) return std::nullopt;
  Search search(*this, landings);
  search.reach(*spot, 0);
  for (auto [at, end] = pragmas_.equal_range(line.file); at != end; ++at) {
    if (at->second.line <= line.line) search.offer(at->second, to_pragma);
  }
  if (const std::optional<Spot> function = sources_.function_at(1, line)) {
    // A head has the cost of saving registers, and at times that of the whole body.
    const bool is_head = function == spot;
    for (const Touch& touch : search.touches_in(*function)) {
      search.offer(touch.suspect, is_head ? to_enclosing : to_same_function);
    }
    for (Spot body = *function; is_head && ++body.statement < sources_[*function].end;) {
      search.reach(body, to_enclosing);
    }
  }
  return search.run();
}

std::optional<Suspect> Trail::from_call(Patch::Line line, const Landings& landings) const {
  Search search(*this, landings);
  search.reach_call(line, {1, 0}, 0);
  return search.run();
}

}  // namespace tallygrind::detail
