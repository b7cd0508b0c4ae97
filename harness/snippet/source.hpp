#pragma once

#include "collector/compile/compiler.hpp"
#include "harness/snippet/snippet.hpp"

namespace tallygrind::detail {

struct Source {
  std::string text;
  /// Up to the end of the global setup, or 0 if there is none.
  std::size_t preamble_size = 0;
};

/// The translation unit around a snippet. `#line` makes errors and line costs point into the
/// user's own text.
Source generate_source(const Snippet& snippet);

/// The tool's output, with the user's line where the compiler could not show it, and a remedy.
Error explain_build_error(const Snippet& snippet, const BuildError& error);

}  // namespace tallygrind::detail
