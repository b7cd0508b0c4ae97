#include "collector/tally/profile_text.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>
#include <unordered_map>
#include <utility>

#include "stats/profile/rewrite.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

constexpr std::string_view unknown_name = "???";

class ProfileWriter {
 public:
  ProfileWriter(const Sum& sum, Binaries& binaries, bool has_memory)
      : sum_(sum), binaries_(binaries), events_(has_memory ? tally::events : tally::allocations) {}

  std::string write() && {
    static constexpr std::array names{instructions_event, system_calls_event, allocations_event,
                                      allocated_bytes_event, peak_bytes_event};
    for (const auto& [key, function] : sum_.functions) write_function(key, function);
    const std::string totals =
        fmt::format("{}", fmt::join(totals_.begin(), totals_.begin() + events_, " "));
    return fmt::format(
        "# callgrind format\nversion: 1\ncreator: tally-{0}\ncmd: {1}\npart: 1\n\n"
        "positions: instr line\nevents: {2}\nsummary: {3}\n{4}\ntotals: {3}\n",
        sum_.valgrind_release, replace_all(sum_.command, "\n", " "),
        fmt::join(names.begin(), names.begin() + events_, " "), totals,
        std::string_view(text_.data(), text_.size()));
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

  void write_figures(std::uint64_t address, std::uint32_t line, const tally::Figures& figures) {
    fmt::format_to(fmt::appender(text_), FMT_COMPILE("0x{:x} {}"), address, line);
    for (std::size_t event = 0; event < events_; ++event) {
      fmt::format_to(fmt::appender(text_), FMT_COMPILE(" {}"), figures[event]);
    }
    text_.push_back('\n');
  }

  void write_self(std::uint64_t address, const tally::Figures& figures) {
    write_figures(address, move_to(address), figures);
    for (std::size_t event = 0; event < events_; ++event) totals_[event] += figures[event];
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
      write_figures(address, line, calls.inclusive);
    }
  }

  const Sum& sum_;
  Binaries& binaries_;
  std::size_t events_;
  fmt::memory_buffer text_;
  tally::Figures totals_{};
  Ids objects_;
  Ids files_;
  Ids functions_;
  /// Of the function that is being written.
  Lines* lines_ = nullptr;
  const std::string* home_ = nullptr;
  const std::string* file_ = nullptr;
};

}  // namespace

std::string profile_text(const Sum& sum, Binaries& binaries, bool has_memory) {
  return ProfileWriter(sum, binaries, has_memory).write();
}

}  // namespace tallygrind::detail
