#pragma once

#include <functional>
#include <tallygrind/gate.hpp>
#include <unordered_map>

#include "stats/history/entry.hpp"

namespace tallygrind::detail {

/// The figures of each benchmark along a line of commits.
struct History {
  struct Commit {
    std::string id{};
    std::string subject{};
    /// Such as "2025-03-31".
    std::string date{};
    /// How many commits without figures come between it and the one before.
    std::size_t gap = 0;
    /// As in its latest entry.
    std::optional<std::string> carried{};
  };
  struct Point {
    /// Indexes into `commits` and `toolchains`.
    std::uint32_t commit = 0;
    std::uint32_t toolchain = 0;
    double value = 0;
    double spread = 0;
    std::array<char, 16> hash{};
    std::optional<HistoryEntry::Routines> routines{};
    /// How far layout alone has moved `value` since the first point.
    double layout = 0;

    double judged() const { return value - layout; }
    std::string profile() const { return {hash.begin(), hash.end()}; }
  };
  /// A judged change of more than the limit, from the point before.
  struct Step {
    std::size_t point = 0;
    Change change{};
    /// The largest changes, and then one row for the rest.
    std::vector<DiffRow> functions{};
    /// Why the functions are not known, if they are not.
    std::string note{};
    /// The part of `change` that is not judged.
    double layout = 0;
  };
  /// From this point on the toolchain is another, or the benchmark itself may be.
  struct Break {
    std::size_t point = 0;
    std::string reason{};
  };
  struct Series {
    std::string name{};
    std::vector<Point> points{};
    std::vector<Step> steps{};
    std::vector<Break> breaks{};

    /// From the last break, or else from the start.
    Change overall() const;
  };

  /// Oldest first; each has figures.
  std::vector<Commit> commits{};
  std::vector<Context> toolchains{};
  std::vector<Series> benchmarks{};
  /// The first of `commits` is from before the range, and only there for the next one's steps.
  bool has_lead_in = false;
  /// By commit, for the latest with steps: a comparison of those benchmarks, with its causes.
  std::map<std::uint32_t, Comparison> priced{};
  std::vector<std::string> warnings{};
  /// A renamed benchmark is one series, under its new name.
  std::map<std::string, std::string> renamed{};

  /// Adds the next commit, unless its entries have no figures.
  void append(Commit commit, std::vector<HistoryEntry> entries);
  /// Whether both of these `commits` were measured with carried files, and with different ones.
  bool differ_in_carried(std::size_t earlier, std::size_t later) const;
  void find_steps(const GateConfig& limits);

  /// Gives the text of each profile, in order.
  using ReadProfiles = std::function<std::vector<std::string>(const std::vector<std::string>&)>;
  /// Gives the `most` latest steps the gate's own figures, and the functions behind them.
  void explain_steps(const GateConfig& limits, const ReadProfiles& read, std::size_t most);

  struct Move {
    const Series* series;
    const Step* step;
  };
  /// The steps by commit, the latest first. Each commit's largest comes first.
  std::map<std::uint32_t, std::vector<Move>, std::greater<>> moves() const;

  std::unordered_map<std::string, std::size_t> index_by_name{};
  std::size_t commits_without_figures = 0;
};

using PointsByName = std::map<std::string, const History::Point*>;
Result result_at(const PointsByName& points, const History::ReadProfiles& read);

}  // namespace tallygrind::detail
