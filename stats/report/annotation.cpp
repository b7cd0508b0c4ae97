#include "stats/report/annotation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tallygrind/error.hpp>
#include <utility>

#include "stats/compare/blame_text.hpp"
#include "stats/compare/suspects.hpp"
#include "stats/counts/cycles.hpp"
#include "stats/counts/events.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/report/listing.hpp"
#include "stats/report/waits.hpp"
#include "stats/sass/events.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

using Row = std::vector<std::string>;

/// All cells but the last are aligned right. Unlike a table's, that one keeps its indentation.
std::string aligned(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows[0].size() - 1);
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      text += fmt::format("  {:>{}}", row[i], widths[i]);
    }
    text += "  " + printable(row.back());
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

std::string unless_zero(double figure, std::string (*format)(double)) {
  return figure == 0 ? "" : format(figure);
}

std::string source_text(const Listing& listing, bool shows_change, const Waits::ByLine& waits) {
  std::vector<Row> rows{{"Change", "Self", "With calls", "Waits on", "Line", listing.name}};
  std::uint32_t last = 0;
  for (const Listing::Line& line : listing.lines) {
    if (last != 0 && line.number > last + 1) rows.push_back({"", "", "", "", "...", ""});
    last = std::max(last, line.number);
    const auto wait = waits.find({listing.file, line.number});
    rows.push_back(
        {unless_zero(line.with_calls.delta, signed_amount), unless_zero(line.self.after, amount),
         unless_zero(line.with_calls.after, amount), wait == waits.end() ? "" : wait->second,
         (line.is_edited ? "* " : "") + (line.number == 0 ? "" : std::to_string(line.number)),
         line.text});
  }
  for (Row& row : rows) {
    if (waits.empty()) row.erase(row.begin() + 3);
    if (!shows_change) row.erase(row.begin());
  }
  return aligned(rows);
}

class Annotator {
 public:
  Annotator(const Subject& subject, Tally functions, const AnnotationOptions& options)
      : subject_(subject), functions_(std::move(functions)), options_(options) {}

  std::string sources(SourceFiles& files) const {
    Lister lister(functions_, subject_.view.event, subject_.latest().info.stmt, files);
    const bool has_old_lines = functions_.sides[0]->profile.files.size() > 1;
    Waits waits(functions_, subject_.view.event);
    const std::string listings = of_each_function([&](std::uint32_t entry) {
      std::string text;
      const std::vector<Listing> files_of_entry = lister.list(entry);
      const Waits::ByLine by_line = files_of_entry.empty() ? Waits::ByLine() : waits.of(entry);
      for (const Listing& listing : files_of_entry) {
        text += source_text(listing, subject_.is_compared() && has_old_lines, by_line);
      }
      return text;
    });
    return listings + waits.advice();
  }

  std::string instructions() const {
    const FunctionLines lines(functions_, subject_.view.event);
    return of_each_function([&](std::uint32_t entry) {
      std::string text;
      for (std::size_t side = subject_.is_compared() ? 0 : 1; side < 2; ++side) {
        for (const Profile::Function* function : lines.functions_of(entry, side)) {
          text += instruction_text(*function, side);
        }
      }
      return text;
    });
  }

 private:
  /// Those that are to blame, then the user's other functions, then the system's.
  std::vector<std::pair<std::uint32_t, bool>> chosen() const {
    Suspects suspects(functions_, subject_.view.event);
    std::vector<std::tuple<double, bool, double, std::uint32_t>> ranked;
    for (std::uint32_t i = 0; i < functions_.entries.size(); ++i) {
      const Tally::Entry& entry = functions_.entries[i];
      const bool is_own = suspects.is_own(i);
      const Change cost =
          per_iteration(is_own ? with_libraries(suspects, i) : entry.cost, functions_.sides);
      const double size = subject_.is_compared() ? std::abs(cost.delta) : cost.after;
      const bool is_edited = is_own && suspects.text_of(i).edits == Suspects::Edits::some;
      const bool is_wanted =
          options_.functions.empty()
              ? size != 0 || blame_of(entry) != 0 || is_edited
              : std::ranges::any_of(options_.functions, [&](const std::string& glob) {
                  return matches_function(glob, entry.name, entry.object);
                });
      if (is_wanted) ranked.emplace_back(-blame_of(entry), !is_own, -size, i);
    }
    std::ranges::sort(ranked);
    std::vector<std::pair<std::uint32_t, bool>> entries;
    entries.reserve(ranked.size());
    for (const auto& rank : ranked) entries.emplace_back(std::get<3>(rank), !std::get<1>(rank));
    return entries;
  }

  BothSides<Cost> with_libraries(Suspects& suspects, std::uint32_t entry) const {
    BothSides<Cost> sum = functions_.entries[entry].cost;
    // A baseline file has no costs of calls to set against them.
    if (!suspects.has_old_lines()) return sum;
    for (const auto& [place, line] : suspects.text_of(entry).lines) {
      for (const auto& [callee, cost] : line.calls) {
        if (!suspects.is_own(callee)) sum = {sum[0] + cost[0], sum[1] + cost[1]};
      }
    }
    return sum;
  }

  double blame_of(const Tally::Entry& entry) const {
    if (subject_.diff == nullptr) return 0;
    const auto found = std::ranges::find(subject_.diff->blame, entry.name, &Blame::name);
    return found == subject_.diff->blame.end() ? 0 : std::abs(found->delta);
  }

  std::string of_each_function(const std::function<std::string(std::uint32_t)>& body_of) const {
    std::string text;
    std::size_t shown = 0;
    bool shows_own = false;
    for (const auto& [entry, is_own] : chosen()) {
      // Library headers would bury the user's own lines.
      const bool is_enough =
          shown == options_.top || (shows_own && !is_own && !options_.shows_instructions);
      if (is_enough && options_.functions.empty()) break;
      const std::string body = body_of(entry);
      if (body.empty()) continue;
      ++shown;
      shows_own = shows_own || is_own;
      text +=
          fmt::format("\n{}\n{}", printable(short_name(functions_.entries[entry].name, 160)), body);
    }
    if (text.empty()) return text;
    const std::string blame = subject_.diff != nullptr ? blame_sentence(*subject_.diff) : "";
    return fmt::format("{}: {} per iteration{}\n{}{}", printable(subject_.pair.name()),
                       functions_.sides[1]->describe(subject_.view.event).label,
                       subject_.is_compared() ? "; * marks an edited line" : "",
                       blame.empty() ? "" : printable(blame) + "\n", text);
  }

  std::string instruction_text(const Profile::Function& function, std::size_t side) const {
    if (function.instructions.empty()) return {};
    const CallgrindStats& stats = *functions_.sides[side];
    const std::size_t event = require_event(stats.profile, subject_.view.event);
    const std::size_t cycles = require_event(stats.profile, modelled_cycles_event);
    const auto each = [&](Cost cost) {
      return unless_zero(static_cast<double>(cost) / static_cast<double>(stats.number), amount);
    };
    const char* const old_or_new = side == 0 ? "Old" : "New";
    std::vector<Row> rows{{stats.profile.events[event], "Cycles", "Line", "Address",
                           subject_.is_compared() ? old_or_new : ""}};
    std::string last;
    for (const auto& [address, text, line] : function.instructions) {
      const std::string place =
          line.number == 0
              ? ""
              : fmt::format("{}:{}", printable(file_name(stats.profile.files[line.file])),
                            line.number);
      rows.push_back({each(line.self[event]), each(line.self[cycles]),
                      std::exchange(last, place) == place ? "" : place,
                      fmt::format("{:#x}", address), text});
    }
    return aligned(rows);
  }

  const Subject& subject_;
  Tally functions_;
  const AnnotationOptions& options_;
};

/// The rows of a kernel are opcodes, and a line of its source has several.
Tally kernel_as_one(const Subject& subject, BothSides<CallgrindStats>& merged) {
  const CallgrindStats& latest = subject.latest().counts.value();
  const Sides sides = subject.is_compared() ? subject.pair.sides() : Sides{&latest, &latest};
  for (const std::size_t side : {0U, 1U}) {
    merged[side] = *sides[side];
    merged[side].profile =
        renamed(sides[side]->profile, [](const Profile::Function&, std::string& name,
                                         std::string&) { name = sass::whole_kernel; });
  }
  return tally({&merged.front(), &merged.back()}, subject.view);
}

/// Instructions belong to the functions as they were compiled. The result may point into `storage`.
std::optional<Tally> functions_of(const Subject& subject, const AnnotationOptions& options,
                                  BothSides<CallgrindStats>& storage) {
  const std::optional<CallgrindStats>& counts = subject.latest().counts;
  if (counts && counts->scope == Scope::device_code) return kernel_as_one(subject, storage);
  if (!options.shows_instructions || !counts) return subject.functions();
  return tally(subject.is_compared() ? subject.pair.sides() : Sides{&*counts, &*counts},
               subject.view);
}

}  // namespace

std::string annotation(const std::vector<Subject>& subjects, const AnnotationOptions& options) {
  SourceFiles files;
  std::vector<std::string> parts;
  bool is_all_unchanged = !subjects.empty();
  for (const Subject& subject : subjects) {
    is_all_unchanged = is_all_unchanged && subject.is_compared() && subject.diff->rows.empty();
    BothSides<CallgrindStats> storage;
    std::optional<Tally> functions = functions_of(subject, options, storage);
    if (!functions || (subject.diff != nullptr && !subject.is_compared())) continue;
    const Annotator annotator(subject, std::move(*functions), options);
    std::string text =
        options.shows_instructions ? annotator.instructions() : annotator.sources(files);
    if (!text.empty()) parts.push_back(std::move(text));
  }
  if (!parts.empty()) return inert_in_logs(join(parts, "\n"));
  if (is_all_unchanged && options.functions.empty()) return "No function has changed.\n";
  const std::string_view chosen = options.functions.empty() ? "" : " that matches";
  if (options.shows_instructions) {
    throw Error(
        fmt::format("no function{} has instructions here. A count with --cycles keeps those "
                    "of each function that takes at least 0.5% of the cycles.",
                    chosen));
  }
  throw Error(fmt::format(
      "no function{} has source lines at hand. They need a build with -g (for sass, -lineinfo), a "
      "result and not a baseline file, and the sources where they were built.",
      chosen));
}

}  // namespace tallygrind::detail
