#pragma once

#include <string_view>
#include <vector>

#include "collector/compile/inputs.hpp"

/// Works out a step's inputs from what compilers and linkers print. Files under `scratch` are our
/// own, and are covered by the key instead.
namespace tallygrind::detail {

/// From the make rules that -MD and -M wrote, and the search list that -E -v printed.
Inputs compile_inputs(const std::vector<std::string>& rules, std::string_view verbose_log,
                      const std::string& scratch);

/// From the files that -Wl,-t listed, and the linker command that -### printed.
Inputs link_inputs(std::string_view trace, std::string_view driver_log, const std::string& scratch);

/// Also watches for the headers that `source` asks about with `__has_include`.
void watch_optional_headers(Inputs& inputs, std::string_view source);

}  // namespace tallygrind::detail
