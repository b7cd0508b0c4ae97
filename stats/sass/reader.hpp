#pragma once

#include <tallygrind/result.hpp>

#include "stats/io/input.hpp"
#include "stats/sass/kernel.hpp"

namespace tallygrind::detail {

/// By a kernel's symbol and its opcodes, since one symbol can have several versions.
using SassLines =
    std::map<std::pair<std::string, std::vector<std::string>>, std::vector<sass::SourceLine>>;

/// Adds those in the output of `nvdisasm -g -c`.
void read_sass_lines(std::string_view listing, SassLines& lines);

/// Reads the output of `cuobjdump -sass -res-usage`. Gives a benchmark, named "sm_90/kernel(...)",
/// for each kernel and architecture, in the order of their names. Throws on text that is cut short
/// or not understood.
std::vector<Benchmark> read_sass(Input& input, const SassLines& lines = {});

}  // namespace tallygrind::detail
