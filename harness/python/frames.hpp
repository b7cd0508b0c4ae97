#pragma once

#include <string>
#include <vector>

#include "collector/callgrind/regions.hpp"

/// The second pass over Python code, which child/frame_hook.cpp makes possible.
namespace tallygrind::detail {

inline constexpr const char* frame_hook_name = "libtallygrind_frame_hook.so";

/// Has Callgrind keep apart, by their callers, the interpreter's functions that run a frame or lead
/// from one frame to the next.
std::vector<std::string> separating_arguments();

/// Makes each of those a part of the Python function, or the C function, that it worked for.
void name_python_functions(CallgrindStats& stats, const Ended& ended);

}  // namespace tallygrind::detail
