#pragma once

#include <optional>
#include <string_view>

namespace tallygrind::detail {

/// Follows the lines that frame a profile's costs. They tell who wrote it, and so how it must end
/// if it is whole.
class Framing {
 public:
  /// Xdebug writes one before each run that it appends to a file.
  static bool is_banner(std::string_view line) {
    return line.starts_with("==== NEW PROFILING FILE");
  }

  /// These two throw an `Error` if what came before lacks its end.
  void on_header(std::string_view key, std::string_view value);
  void on_banner();
  void on_function() { has_functions_ = true; }
  void on_callee() { has_callees_ = true; }
  void on_costs() { part_is_closed_ = false; }

  bool is_callgrind() const { return is_callgrind_; }
  /// It names no creator. It is the one that writes a command but no version or calls.
  bool is_cachegrind() const;
  /// Whether this header has the sum of the part before it. Callgrind's own "summary:" can be 0,
  /// wrapped around or doubled, so it does not.
  bool states_total(std::string_view key) const;

  /// What the writer would still have written, if the file ends here.
  std::optional<std::string_view> missing_end() const;
  bool has_closing_line() const { return part_is_closed_ || has_summary_; }

 private:
  bool promises_total() const { return is_callgrind_ || is_cachegrind(); }

  bool has_command_ = false;
  bool has_creator_ = false;
  bool has_version_ = false;
  bool has_summary_ = false;
  bool has_functions_ = false;
  bool has_callees_ = false;
  bool is_callgrind_ = false;
  bool is_xdebug_ = false;
  bool part_is_closed_ = true;
};

}  // namespace tallygrind::detail
