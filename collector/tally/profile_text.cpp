#include "collector/tally/profile_text.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>
#include <span>
#include <unordered_map>
#include <utility>

#include "stats/counts/cycles.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

constexpr std::string_view unknown_name = "???";
constexpr cycles::Figures no_simulated{};

/// Turns ticks into cycles. What one figure loses by rounding goes to the next, so that their sum
/// is right however small each is.
class Rounding {
 public:
  cycles::Figures operator()(cycles::Figures figures) {
    for (std::size_t event = cycles::issuing; event < cycles::events; ++event) {
      const cycles::Time before = std::exchange(sum_[event], sum_[event] + figures[event]);
      figures[event] = rounded(sum_[event]) - rounded(before);
    }
    return figures;
  }

 private:
  static std::uint64_t rounded(cycles::Time time) {
    return (time + cycles::cycle / 2) / cycles::cycle;
  }

  cycles::Figures sum_{};
};

class ProfileWriter {
 public:
  ProfileWriter(const Sum& sum, Binaries& binaries, const Recording& recording)
      : sum_(sum),
        binaries_(binaries),
        events_(recording.memory ? tally::events : tally::allocations),
        simulates_(recording.cycles) {}

  std::string write() && {
    for (const auto& [key, function] : sum_.functions) write_function(key, function);
    const std::string body = fmt::to_string(text_);
    text_.clear();
    write_columns(totals_, simulated_totals_);
    return fmt::format(
        "# callgrind format\nversion: 1\ncreator: tally-{0}\ncmd: {1}\npart: 1\n\n"
        "positions: instr line\nevents: {2}\nsummary:{3}{4}\ntotals:{3}",
        sum_.valgrind_release, replace_all(sum_.command, "\n", " "), fmt::join(names(), " "),
        fmt::to_string(text_), body);
  }

 private:
  using Ids = std::unordered_map<std::string_view, std::size_t>;

  void write_name(std::string_view key, Ids& ids, std::string_view name) {
    const auto [known, is_new] = ids.emplace(name, ids.size() + 1);
    fmt::format_to(fmt::appender(text_), "{}=({}){}{}\n", key, known->second, is_new ? " " : "",
                   is_new ? replace_all(name.empty() ? unknown_name : name, "\n", " ") : "");
  }

  Lines* lines_of(std::string_view object) {
    return object.empty() ? nullptr : &binaries_.at(std::string(object)).lines;
  }
  static Lines::Line line_at(Lines* lines, std::uint64_t address) {
    return lines == nullptr ? Lines::Line() : lines->at(address);
  }
  static std::string_view path_of(const std::string* file) {
    return file == nullptr ? std::string_view() : *file;
  }

  /// Gives the line, and makes its file the current one.
  std::uint32_t move_to(std::uint64_t address) {
    const Lines::Line line = line_at(lines_, address);
    const std::string* const file = line.file == nullptr ? home_ : line.file;
    if (std::exchange(file_, file) != file) {
      write_name(path_of(file) == path_of(home_) ? "fe" : "fi", files_, path_of(file));
    }
    return line.number;
  }

  /// In the order of `write_columns`, which is the one that reports list them in.
  std::vector<std::string_view> names() const {
    std::vector<std::string_view> names{instructions_event};
    if (simulates_) {
      names.insert(names.end(), {modelled_cycles_event, "Dr", "Dw", "I1mr", "D1mr", "D1mw", "ILmr",
                                 "DLmr", "DLmw", "Bc", "Bcm", "Bi", "Bim"});
      for (const CycleCause& cause : cycle_causes) names.push_back(cause.event);
    }
    names.push_back(system_calls_event);
    if (events_ == tally::events) {
      names.insert(names.end(), {allocations_event, allocated_bytes_event, peak_bytes_event});
    }
    return names;
  }

  void write_columns(const tally::Figures& figures, const cycles::Figures& simulated) {
    static_assert(cycles::events - cycles::issuing == cycle_causes.size());
    const auto write = [&](std::uint64_t figure) {
      fmt::format_to(fmt::appender(text_), FMT_COMPILE(" {}"), figure);
    };
    write(figures[tally::instructions]);
    if (simulates_) {
      write(
          std::accumulate(simulated.begin() + cycles::issuing, simulated.end(), std::uint64_t{0}));
      for (const std::uint64_t figure : simulated) write(figure);
    }
    for (std::size_t event = tally::system_calls; event < events_; ++event) write(figures[event]);
    text_.push_back('\n');
  }

  void write_figures(std::uint64_t address, std::uint32_t line, const tally::Figures& figures,
                     const cycles::Figures& simulated) {
    fmt::format_to(fmt::appender(text_), FMT_COMPILE("0x{:x} {}"), address, line);
    write_columns(figures, simulated);
  }

  void write_self(std::uint64_t address, const tally::Figures& figures) {
    write_figures(address, move_to(address), figures, no_simulated);
    for (std::size_t event = 0; event < events_; ++event) totals_[event] += figures[event];
  }

  void write_simulated(const Sum::Function& function) {
    Rounding round;
    for (const auto& [address, ticks] : function.simulated) {
      const cycles::Figures figures = round(ticks);
      write_figures(address, move_to(address), {}, figures);
      cycles::add(simulated_totals_, figures);
    }
  }

  void write_function(const Sum::Key& key, const Sum::Function& function) {
    lines_ = lines_of(key.first);
    file_ = home_ = line_at(lines_, function.address).file;
    text_.push_back('\n');
    write_name("ob", objects_, key.first);
    write_name("fl", files_, path_of(home_));
    write_name("fn", functions_, key.second);
    for (const auto& [place, count] : function.runs) {
      std::uint64_t address = place.first;
      for (const char length : place.second) {
        write_self(address, {count});
        address += static_cast<unsigned char>(length);
      }
    }
    for (const auto& [address, figures] : function.charges) write_self(address, figures);
    write_simulated(function);
    for (const auto& [place, calls] : function.calls) {
      const auto& [address, callee] = place;
      const std::uint32_t line = move_to(address);
      const std::uint64_t target = sum_.functions.at(callee).address;
      const Lines::Line entry = line_at(lines_of(callee.first), target);
      write_name("cob", objects_, callee.first);
      write_name("cfi", files_, path_of(entry.file));
      write_name("cfn", functions_, callee.second);
      fmt::format_to(fmt::appender(text_), "calls={} 0x{:x} {}\n", calls.count, target,
                     entry.number);
      write_figures(address, line, calls.inclusive,
                    calls.simulated ? Rounding()(*calls.simulated) : no_simulated);
    }
  }

  const Sum& sum_;
  Binaries& binaries_;
  std::size_t events_;
  bool simulates_;
  fmt::memory_buffer text_;
  tally::Figures totals_{};
  cycles::Figures simulated_totals_{};
  Ids objects_;
  Ids files_;
  Ids functions_;
  /// Of the function that is being written.
  Lines* lines_ = nullptr;
  const std::string* home_ = nullptr;
  const std::string* file_ = nullptr;
};

}  // namespace

std::string profile_text(const Sum& sum, Binaries& binaries, const Recording& recording) {
  return ProfileWriter(sum, binaries, recording).write();
}

}  // namespace tallygrind::detail
