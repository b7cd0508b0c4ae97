#pragma once

#include "collector/engine/pass.hpp"

namespace tallygrind::detail {

inline constexpr const char* frame_hook_name = "libtallygrind_frame_hook.so";

/// Finds the Python functions that ran, through the library of child/frame_hook.cpp at `hook`.
///
/// The interpreter's functions that run a frame, or lead from one frame to the next, are kept apart
/// by their callers. Each then becomes a part of the Python or C function that it worked for.
std::shared_ptr<const ExtraPass> frames_pass(std::filesystem::path hook);

}  // namespace tallygrind::detail
