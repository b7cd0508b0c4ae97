#pragma once

#include <tallygrind/timer.hpp>

namespace tallygrind::detail {

/// Some of the user's text, and where it came from.
struct Fragment {
  std::string text;
  /// A path, or a name such as "<stmt>".
  std::string origin;
  std::size_t first_line = 1;
};

struct Snippet {
  Language language = Language::cpp;
  std::vector<Fragment> global_setup{};
  std::vector<Fragment> setup{};
  std::vector<Fragment> statement{};

  /// Reads `options.file` if there is one. Text given directly follows the file's.
  static Snippet from(const TimerOptions& options);
};

Language language_of(const TimerOptions& options);
/// Its name and parameters, and what else the options say of it.
Info describe_snippet(const TimerOptions& options);

std::string joined_text(const std::vector<Fragment>& fragments);

}  // namespace tallygrind::detail
