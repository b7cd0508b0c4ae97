#pragma once

#include "collector/compile/compiler.hpp"
#include "harness/snippet/snippet.hpp"

namespace tallygrind::detail {

/// The translation unit around a snippet. `#line` makes errors and line costs point into the
/// user's own text.
std::string generate_source(const Snippet& snippet);

/// The tool's output, with the user's line where the compiler could not show it, and a remedy.
Error explain_build_error(const Snippet& snippet, const BuildError& error);

}  // namespace tallygrind::detail
