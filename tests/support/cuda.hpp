#pragma once

#include "tests/support/sandbox.hpp"

namespace tallygrind::test {

/// Each reports a skip if it is true.
bool lacks_toolkit();
bool lacks_disassembler();
bool lacks_gpu();

bool has_gpu();
std::string nvcc();
/// One of the programs of kernels/.
std::string kernels_program(const std::string& name);

}  // namespace tallygrind::test
