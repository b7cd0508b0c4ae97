#include "stats/profile/annotate_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tallygrind/error.hpp>
#include <utility>

#include "stats/profile/builder.hpp"
#include "stats/profile/checked_sum.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// Stands in for a count of 0. No run under Valgrind makes this many calls.
constexpr std::int64_t zero_calls = std::int64_t{1} << 44U;
/// Comes between a path and the id that makes it unique.
constexpr char file_tag = '\x01';
constexpr std::size_t npos = std::string_view::npos;

struct Symbol {
  std::string file;
  std::string name;
  std::string object;
};

struct Row {
  char mark = '*';  ///< `--tree` puts '<' on a caller and '>' on a callee.
  Costs costs;
  Symbol symbol;
  std::int64_t calls = 0;
};

std::optional<Cost> parse_count(std::string_view text) {
  const auto value = text == "." ? 0 : parse_integer(replace_all(text, ",", ""));
  return value && *value <= max_cost && *value >= -max_cost ? value : std::nullopt;
}

/// Takes `columns` counts, each with or without "( 0.27%)", off the front of `text`.
std::optional<Costs> take_costs(std::string_view& text, std::size_t columns) {
  Costs costs;
  for (std::size_t column = 0; column < columns; ++column) {
    text = trim(text);
    const std::string_view word = text.substr(0, text.find_first_of(" \t"));
    const std::optional<Cost> cost = parse_count(word);
    if (!cost) return std::nullopt;
    costs.set(column, *cost);
    text = trim(text.substr(word.size()));
    const std::size_t close = text.find(')');
    if (text.starts_with('(') && close != npos && text[close - 1] == '%') {
      text.remove_prefix(close + 1);
    }
  }
  text = trim(text);
  return costs;
}

/// A closing "[...]" is the object unless it is part of the name: "[clone .cold]", "int [3]".
std::string_view take_object(std::string_view& text) {
  if (!text.ends_with(']')) return {};
  std::size_t open = text.rfind(" [/");
  if (open == npos) open = text.rfind(" [");
  if (open == npos) return {};
  const std::string_view object = text.substr(open + 2, text.size() - open - 3);
  const bool is_path = object == "???" || object.starts_with('/') || object.starts_with('.') ||
                       contains(object, ".so");
  if (!is_path && !object.empty()) return {};
  text = text.substr(0, open);
  return object;
}

std::int64_t take_call_count(std::string_view& text) {
  const std::size_t open = text.rfind(" (");
  if (open == npos || !text.ends_with("x)")) return 0;
  const auto count = parse_count(text.substr(open + 2, text.size() - open - 4));
  text = text.substr(0, open);
  return count.value_or(0) % zero_calls;
}

/// The colon between file and function: not one of "::", and not that of a drive letter.
std::size_t find_separator(std::string_view text) {
  for (std::size_t at = text.find(':'); at != npos; at = text.find(':', at + 1)) {
    const std::string_view after = text.substr(at + 1);
    if (after.starts_with(':')) {
      ++at;
    } else if (at != 1 || !(after.starts_with('/') || after.starts_with('\\'))) {
      return at;
    }
  }
  return npos;
}

class AnnotateReader {
 public:
  explicit AnnotateReader(Input& input) : input_(input) {}

  ProfileFile read() && {
    read_header();
    read_rows();
    add_rows();
    reconcile_with_total();
    file_.profile = std::move(builder_).finish();
    file_.is_annotate_text = true;
    return std::move(file_);
  }

 private:
  void read_header() {
    for (std::string_view line; input_.next_line(line);) {
      line = trim(line);
      if (const std::size_t at = line.find("(creator: "); at != npos && line.ends_with(')')) {
        file_.creator = line.substr(at + 10, line.size() - at - 11);
      } else if (consume(line, "Profiled target:")) {
        file_.command = trim(line.substr(0, line.rfind(" (PID ")));
      } else if (consume(line, "Trigger: ")) {
        file_.trigger = line;
      } else if (consume(line, "Events shown:")) {
        for (const std::string_view name : split(line)) builder_.event(name);
        columns_ = split(line).size();
      } else if (consume(line, "Thresholds:")) {
        const auto thresholds = split(line);
        is_complete_ = !thresholds.empty() && parse_number(thresholds[0]).value_or(0) >= 100;
      } else if (contains(line, "PROGRAM TOTALS")) {
        stated_total_ = take_costs(line, columns_);
      } else if (line.ends_with("file:function") && columns_ != 0) {
        input_.next_line(line);
        return;
      }
    }
    fail("is truncated: it ends before the table of functions. Save the whole output again.");
  }

  /// Annotated source follows the table and looks just like it, so the first rule ends it.
  void read_rows() {
    bool after_blank_line = false;
    for (std::string_view line; input_.next_line(line) && !line.starts_with("-----");) {
      after_blank_line = trim(line).empty();
      if (after_blank_line) continue;
      if (input_.line_was_cut()) break;
      rows_.push_back(parse_row(line));
    }
    is_closed_ = after_blank_line;
  }

  Row parse_row(std::string_view text) const {
    Row row;
    std::optional<Costs> costs = take_costs(text, columns_);
    if (text.starts_with("* ") || text.starts_with("< ") || text.starts_with("> ")) {
      row.mark = text.front();
      text = trim(text.substr(1));
    }
    const std::string_view object = take_object(text);
    if (row.mark != '*') row.calls = take_call_count(text);
    const std::size_t colon = find_separator(text);
    if (!costs || colon == npos) {
      fail(fmt::format("is damaged: line {} is not a row of counts and \"file:function\".",
                       input_.line_number()));
    }
    row.costs = std::move(*costs);
    row.symbol = {std::string(text.substr(0, colon)), std::string(text.substr(colon + 1)),
                  std::string(object)};
    return row;
  }

  /// Rows for code inlined from another file name no object; their function's main row does.
  std::uint32_t function_of(const Symbol& symbol) {
    std::string_view object = symbol.object;
    if (object.empty() && symbol.file.find(file_tag) != npos) object = object_of_file_[symbol.file];
    if (object.empty()) object = object_of_name_[symbol.name];
    return builder_.function(builder_.name(symbol.name), builder_.object(object));
  }

  void add_rows() {
    for (const Row& row : rows_) {
      if (row.symbol.object.empty()) continue;
      file_.object_paths.insert(row.symbol.object);
      object_of_name_.emplace(row.symbol.name, row.symbol.object);
      object_of_file_.emplace(row.symbol.file, row.symbol.object);
    }
    // --tree=both lists each call twice.
    const bool lists_callees =
        std::ranges::any_of(rows_, [](const Row& row) { return row.mark == '>'; });
    std::vector<const Row*> callers;
    std::uint32_t current = no_index;
    for (const Row& row : rows_) {
      if (row.mark == '<') {
        if (!lists_callees) callers.push_back(&row);
      } else if (row.mark == '>') {
        if (current != no_index) {
          builder_.add_call(current, {function_of(row.symbol), row.calls, row.costs});
        }
      } else {
        current = function_of(row.symbol);
        const std::uint32_t file =
            builder_.file(row.symbol.file.substr(0, row.symbol.file.find(file_tag)));
        if (!row.symbol.object.empty() || object_of_name_[row.symbol.name].empty()) {
          builder_.define_in(current, file);
        }
        builder_.add_line(current, {file, 0, row.costs});
        sum_ += row.costs;
        for (const Row* caller : std::exchange(callers, {})) {
          builder_.add_call(function_of(caller->symbol), {current, caller->calls, caller->costs});
        }
      }
    }
  }

  void reconcile_with_total() {
    // With the cache simulation, the total that the script prints is 2 too high.
    const Cost missing = stated_total_ ? (*stated_total_)[0] - sum_[0] : 0;
    if (missing < 0) {
      fail(
          fmt::format("cannot be trusted: its rows add up to {}, more than its total of {}. "
                      "callgrind_annotate does that with "
                      "--inclusive=yes, with several parts, and with calls that span a dump. Use "
                      "the profile itself.",
                      grouped(sum_[0]), grouped(sum_[0] + missing)));
    }
    if (stated_total_ && missing <= 2) return;
    if (!is_closed_) {
      fail("is truncated: its table of functions stops early. Save the whole output again.");
    }
    if (!stated_total_ && !is_complete_) {
      fail("has no usable total and lists only some functions. Save it with --threshold=100.");
    }
    if (is_complete_) {
      file_.warnings.emplace_back(
          "The rows of this text do not add up to its stated total, which callgrind_annotate often "
          "gets wrong; the "
          "sum of the rows is shown. The profile itself would settle it.");
    } else if (stated_total_) {
      add_unlisted(*stated_total_);
    }
  }

  void add_unlisted(const Costs& total) {
    Costs rest;
    for (std::size_t event = 0; event < columns_; ++event) {
      rest.set(event, total[event] - sum_[event]);
    }
    file_.warnings.push_back(fmt::format(
        "This text leaves out functions worth {}; they are shown as \"(not listed)\". Save it with "
        "callgrind_annotate --threshold=100 to have them all.",
        grouped(rest[0])));
    builder_.add_line(builder_.function(builder_.name("(not listed)"), 0), {0, 0, std::move(rest)});
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw Error(fmt::format("{} {}", input_.name(), problem));
  }

  Input& input_;
  ProfileFile file_;
  ProfileBuilder builder_;
  std::size_t columns_ = 0;
  bool is_complete_ = false;
  bool is_closed_ = false;
  std::optional<Costs> stated_total_;
  Costs sum_;
  std::vector<Row> rows_;
  std::map<std::string, std::string> object_of_name_;
  std::map<std::string, std::string> object_of_file_;
};

}  // namespace

bool looks_like_annotate(std::string_view head) {
  return contains(head, "Profile data file '") || contains(head, "\nEvents shown:");
}

ProfileFile read_annotate(Input& input) { return AnnotateReader(input).read(); }

std::string prepare_for_annotate(Input& profile) {
  std::string prepared;
  for (std::string_view line; profile.next_line(line);) {
    if (line.starts_with("summary:") || line.starts_with("totals:")) continue;
    if (consume(line, "calls=0 ")) prepared += fmt::format("calls={} ", zero_calls);
    prepared += line;
    // Callgrind gives a file a new id in each object.
    const std::string_view key = line.substr(0, line.find("=("));
    const std::size_t id_end = line.find(") ");
    if ((key == "fl" || key == "fi" || key == "fe" || key == "cfi") && id_end != npos) {
      prepared.append(1, file_tag).append(line.substr(key.size() + 2, id_end - key.size() - 2));
    }
    prepared += '\n';
  }
  return prepared;
}

}  // namespace tallygrind::detail
