#pragma once

#include <string_view>

namespace tallygrind::detail::embedded {

/// Starts Valgrind for each program of a command.
std::string_view launcher_program();

}  // namespace tallygrind::detail::embedded
