#include "stats/profile/callgrind_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <utility>

#include "stats/profile/builder.hpp"
#include "stats/profile/compressed_names.hpp"
#include "stats/profile/cost_line.hpp"
#include "stats/profile/framing.hpp"
#include "stats/profile/ownership.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/printable.hpp"

namespace tallygrind::detail {
namespace {

constexpr std::size_t max_positions = 3;  // instr, bb, line
using Position = std::array<std::uint64_t, max_positions>;

class Reader {
 public:
  Reader(Input& input, Detail detail, Callers callers)
      : input_(input), detail_(detail), callers_(callers) {}

  ProfileFile read() && {
    for (std::string_view line; input_.next_line(line);) {
      try {
        read_line(line);
      } catch (const Error& error) {
        if (input_.line_was_cut()) fail_truncated("its last line is cut short");
        throw Error(fmt::format(
            "{}:{}: the profile is damaged: {}. The line reads \"{}\". Make the profile again.",
            input_.name(), input_.line_number(), error.what(),
            abbreviate(printable(line.substr(0, 200)), 60)));
      }
    }
    end_run();
    check_complete();
    ProfileBuilder::Positions positions;
    file_.profile = std::move(builder_).finish(&positions);
    renumber_code(positions);
    file_.profile.has_calls = !framing_.is_cachegrind();
    return std::move(file_);
  }

 private:
  enum class Next : char { self_cost, call_cost, jump_source };

  [[gnu::always_inline]] void read_line(std::string_view line) {
    if (line.empty()) return;
    const char first = line.front();
    if (is_digit(first) || first == '+' || first == '-' || first == '*') {
      if (!read_plain_costs(line)) read_costs(line);
      return;
    }
    std::size_t end = 0;
    while (end < line.size() && line[end] != '=' && line[end] != ':' && line[end] != ' ') ++end;
    if (first == '#' || (is_blank(first) && trim(line).empty())) return;
    if (Framing::is_banner(line) && !in_trigger_) {
      framing_.on_banner();
    } else if (end < line.size() && line[end] == '=' && !in_trigger_) {
      read_specification(line.substr(0, end), line.substr(end + 1));
    } else if (end < line.size() && line[end] == ':') {
      end_run();
      read_header(line.substr(0, end), trim(line.substr(end + 1)));
    } else if (!in_trigger_) {
      throw Error("this is no line of the Callgrind format");
    }
  }

  void renumber_code(const ProfileBuilder::Positions& positions) {
    const auto renumber = [&](Code::Place& place) {
      place.function = positions.functions[place.function];
      place.file = positions.files[place.file];
    };
    for (Code::Instruction& instruction : file_.code.instructions) renumber(instruction.place);
    for (Code::Call& call : file_.code.calls) {
      renumber(call.place);
      call.call.callee = positions.functions[call.call.callee];
    }
  }

  [[gnu::always_inline]] bool read_plain_costs(std::string_view text) {
    if (!has_plain_columns_ || function_ == no_index || in_trigger_) return false;
    Position position = base_;
    const std::optional<std::size_t> count = read_plain_line(
        text, position_count_, position, std::span(plain_costs_.data(), columns_.size()));
    if (!count) return false;
    const std::span costs(plain_costs_.data(), *count);
    if (std::exchange(next_, Next::self_cost) == Next::call_cost) {
      Costs inclusive;
      inclusive.add(costs);
      add_call(position, std::move(inclusive));
    } else {
      add_self_cost(position, costs);
    }
    return true;
  }

  [[gnu::noinline]] void add_call(const Position& position, Costs&& costs) {
    if (detail_ == Detail::everything || (detail_ != Detail::none && has_own_lines())) {
      file_.code.calls.push_back({place_at(position), {callee_, call_count_, costs}, call_target_});
    }
    builder_.add_call(current_function(), {callee_, call_count_, std::move(costs)});
  }

  [[gnu::noinline]] void read_costs(std::string_view text) {
    if (in_trigger_) return;
    CostLine line(text);
    Position position{};
    for (std::size_t i = 0; i < position_count_; ++i) position[i] = line.position(base_[i]);
    Costs costs = read_event_columns(line);
    const Next kind = std::exchange(next_, Next::self_cost);
    if (kind == Next::call_cost) {
      add_call(position, std::move(costs));
      return;
    }
    if (kind == Next::jump_source && costs.is_zero()) {
      add_self_cost(position, {});
      return;
    }
    current_function();
    for (std::size_t event = 0; event < costs.size(); ++event) plain_costs_[event] = costs[event];
    add_self_cost(position, std::span(plain_costs_.data(), costs.size()));
  }

  [[gnu::always_inline]] void add_self_cost(const Position& position, std::span<const Cost> costs) {
    base_ = position;
    framing_.on_costs();
    if (detail_ == Detail::everything) keep_instruction(costs);
    if (costs.empty()) return;
    if (line_at(position) != run_line_ || source_ != run_source_) end_run();
    run_line_ = line_at(position);
    run_source_ = source_;
    if (!run_.add(costs)) end_run();
  }

  /// Must come before the function changes, and before the sums are looked at.
  void end_run() {
    if (run_.costs().empty()) return;
    part_sum_.add(run_.costs());
    builder_.add_line(function_, run_source_, run_line_, run_.costs());
    run_.clear();
  }

  [[gnu::noinline]] void keep_instruction(std::span<const Cost> costs) {
    if (costs.empty()) return;
    file_.code.instructions.push_back({place_at(base_)});
    file_.code.instructions.back().self.add(costs);
  }

  bool has_own_lines() const {
    return source_at_function_ != 0 && !is_system_object_path(file_.code.object_paths[path_]);
  }

  std::uint32_t line_at(const Position& position) const {
    return static_cast<std::uint32_t>(line_column_ < position_count_ ? position[line_column_] : 0);
  }

  Code::Place place_at(const Position& position) {
    return {current_function(), path_, position[0], source_, line_at(position)};
  }

  [[gnu::always_inline]] Costs read_event_columns(CostLine& line) const {
    if (columns_.empty()) throw Error("costs come before the \"events:\" line");
    Costs costs;
    for (std::size_t column = 0; !line.at_end(); ++column) {
      if (column == columns_.size()) throw Error("there are more costs than events");
      // Callgrind's inclusive cost of a call that spans a zeroing or a dump can come out negative.
      if (next_ == Next::call_cost && line.take_wrapped()) continue;
      costs.set(columns_[column], line.cost());
    }
    return costs;
  }

  /// Made on first use, since `fn=` also serves just to define an id.
  std::uint32_t current_function() {
    if (function_ == no_index) {
      if (name_ == no_index) throw Error("costs come before any \"fn=\" line");
      function_ = builder_.function(name_, object_);
      builder_.define_in(function_, source_at_function_);
    }
    return function_;
  }

  void read_specification(std::string_view key, std::string_view value) {
    if (next_ == Next::call_cost) throw Error("the call before this line has no cost line");
    if (key == "cfn") {
      framing_.on_callee();
      callee_name_ = is_left_out(names_, value)
                         ? builder_.name(fmt::format("(not listed: {})", trim(value)))
                         : function_name(value);
    } else if (key == "calls") {
      read_call(value);
    } else if (key == "fi" || key == "fe") {
      source_ = file(value);
    } else if (key == "cfi" || key == "cfl" || key == "jfi") {
      if (!is_left_out(files_, value)) file(value);
    } else if (key == "fn") {
      end_run();
      framing_.on_function();
      name_ = function_name(value);
      function_ = no_index;
      if (function_source_ != no_index) source_ = function_source_;
      source_at_function_ = source_;
    } else if (key == "fl") {
      source_ = function_source_ = file(value);
    } else if (key == "cob") {
      callee_object_ = is_left_out(objects_, value) ? 0 : object_of_path_[object_path(value)];
    } else if (key == "ob") {
      path_ = object_path(value);
      object_ = object_of_path_[path_];
    } else if (key == "jump" || key == "jcnd") {
      next_ = Next::jump_source;
    } else if (key == "jfn" || key == "frfn") {
      function_name(value);  // It may give the name its number.
    } else if (key != "bb" && key != "ln" && key != "rec") {
      throw Error("the Callgrind format has no such key");
    }
  }

  /// yappi calls functions that it then leaves out. From Valgrind, that would be damage.
  bool is_left_out(const CompressedNames& names, std::string_view reference) const {
    return !framing_.is_callgrind() && names.is_undefined(reference);
  }

  void read_call(std::string_view value) {
    if (callee_name_ == no_index) throw Error("a call comes before any \"cfn=\" line");
    // A count of 0 is a real call that was already running when collection began.
    call_count_ = CostLine(value).cost();
    if (detail_ == Detail::everything) {
      call_target_ =
          CostLine(value.substr(std::min(value.find(' '), value.size()))).position(base_[0]);
    }
    const std::uint32_t object = std::exchange(callee_object_, no_index);
    callee_ = builder_.function(callee_name_, object == no_index ? object_ : object);
    next_ = Next::call_cost;
  }

  std::uint32_t object_path(std::string_view text) {
    return objects_.resolve(text, [&](std::string_view path) {
      const auto [known, is_new] =
          path_indexes_.emplace(path, static_cast<std::uint32_t>(object_of_path_.size()));
      if (is_new) {
        file_.object_paths.emplace(path);
        file_.code.object_paths.emplace_back(path);
        object_of_path_.push_back(builder_.object(path));
      }
      return known->second;
    });
  }

  std::uint32_t file(std::string_view text) {
    return files_.resolve(text, [&](std::string_view path) { return builder_.file(path); });
  }

  std::uint32_t function_name(std::string_view text) {
    return names_.resolve(text, [&](std::string_view name) {
      if (callers_ == Callers::merged) name = without_callers(name);
      std::string_view probe = name;
      return CompressedNames::take_id(probe) ? builder_.name(expand_nested(name))
                                             : builder_.name(name);
    });
  }

  /// --compress-mangled writes "f'2'main" as "(4)'2'(1)".
  std::string expand_nested(std::string_view name) const {
    std::string expanded;
    for (std::string_view part : split(name, "'")) {
      if (!expanded.empty()) expanded += '\'';
      if (const auto id = CompressedNames::take_id(part)) {
        expanded += builder_.name_text(names_.find(*id));
      }
      expanded += part;
      if (expanded.size() > (std::size_t{1} << 20U)) throw Error("a name expands to over 1 MiB");
    }
    return expanded;
  }

  void read_header(std::string_view key, std::string_view value) {
    if (key == "events") {
      read_events(value);
    } else if (key == "positions") {
      read_positions(value);
    } else if (!in_trigger_) {
      if (framing_.states_total(key)) check_part_total(value);
      framing_.on_header(key, value);
      if (key == "cmd") file_.command = value;
      if (key == "creator") file_.creator = value;
      if (key == "desc" && consume(value, "Trigger: ")) {
        file_.trigger = value;
        // A dump's label is written raw, line breaks and all.
        in_trigger_ = true;
      }
    }
  }

  void read_events(std::string_view value) {
    columns_.clear();
    for (const std::string_view name : split(value)) {
      const std::size_t event = builder_.event(name);
      if (std::ranges::count(columns_, event) != 0) throw Error("an event is named twice");
      columns_.push_back(event);
    }
    if (columns_.empty()) throw Error("no event is named");
    has_plain_columns_ = std::ranges::is_sorted(columns_) && columns_.back() < columns_.size();
    in_trigger_ = false;
    framing_.on_costs();
  }

  void read_positions(std::string_view value) {
    const std::vector<std::string_view> names = split(value);
    if (names.empty() || names.size() > max_positions) {
      throw Error("expected one to three positions");
    }
    position_count_ = names.size();
    line_column_ = static_cast<std::size_t>(std::ranges::find(names, "line") - names.begin());
    in_trigger_ = false;
  }

  void check_part_total(std::string_view value) {
    CostLine line(value);
    const Costs stated = read_event_columns(line);
    for (const std::size_t event : columns_) {
      if (stated[event] == part_sum_[event]) continue;
      throw Error(fmt::format("the costs add up to {}, not to the stated {}",
                              grouped(part_sum_[event]), grouped(stated[event])));
    }
    part_sum_ = {};
  }

  void check_complete() {
    if (columns_.empty()) fail_truncated("it has no \"events:\" line");
    if (next_ == Next::call_cost) fail_truncated("its last call has no cost line");
    if (in_trigger_) fail_truncated("it ends within a header");
    if (const auto missing = framing_.missing_end()) fail_truncated(*missing);
    if (input_.line_was_cut() && !framing_.has_closing_line()) {
      file_.warnings.emplace_back(
          "The profile has neither a closing total nor a final line break, so nothing shows that "
          "it is whole.");
    }
  }

  [[noreturn]] void fail_truncated(std::string_view sign) const {
    throw Error(
        fmt::format("{} is truncated: {}. Its program may have been killed or its disk full; make "
                    "or copy the profile again.",
                    input_.name(), sign));
  }

  Input& input_;
  Detail detail_;
  Callers callers_;
  Framing framing_;
  ProfileFile file_;
  ProfileBuilder builder_;
  CompressedNames objects_;
  CompressedNames files_;
  CompressedNames names_;

  std::map<std::string, std::uint32_t> path_indexes_;
  std::vector<std::uint32_t> object_of_path_{0};

  std::vector<std::size_t> columns_;
  bool has_plain_columns_ = false;  ///< They are the profile's first events, in order.
  std::array<Cost, ProfileBuilder::max_events> plain_costs_{};
  std::size_t position_count_ = 1;
  std::size_t line_column_ = 0;
  Position base_{};
  Costs part_sum_;
  /// The instructions of one source line follow each other.
  CostRun run_;
  std::uint32_t run_source_ = 0;
  std::uint32_t run_line_ = 0;
  bool in_trigger_ = false;

  std::uint32_t object_ = 0;
  std::uint32_t path_ = 0;
  std::uint32_t name_ = no_index;
  std::uint32_t function_ = no_index;
  std::uint32_t source_ = 0;
  std::uint32_t function_source_ = no_index;
  std::uint32_t source_at_function_ = 0;

  Next next_ = Next::self_cost;
  std::uint64_t call_target_ = 0;
  std::uint32_t callee_object_ = no_index;
  std::uint32_t callee_name_ = no_index;
  std::uint32_t callee_ = 0;
  std::int64_t call_count_ = 0;
};

}  // namespace

bool looks_like_callgrind(std::string_view head) {
  static constexpr std::array starts{
      "events:",    "version:", "creator:", "cmd:",   "desc:",
      "positions:", "pid:",     "part:",    "event:", "# callgrind format"};
  for (const std::string_view line : split_lines(head.substr(0, 4096))) {
    if (std::ranges::any_of(starts, [&](const char* start) { return line.starts_with(start); })) {
      return true;
    }
    if (!trim(line).empty() && !line.starts_with('#') && !Framing::is_banner(line)) break;
  }
  return false;
}

ProfileFile read_callgrind(Input& input, Detail detail, Callers callers) {
  if (!looks_like_callgrind(input.head())) {
    throw Error(fmt::format("{} is not a Callgrind or Cachegrind profile.", input.name()));
  }
  return Reader(input, detail, callers).read();
}

}  // namespace tallygrind::detail

namespace tallygrind {

Profile read_profile(const std::filesystem::path& path) {
  detail::Input input(path);
  return detail::read_callgrind(input).profile;
}

}  // namespace tallygrind
