#pragma once

#include "collector/protocol.hpp"

namespace tallygrind::runtime {

/// Whether tallygrind started this process. The plan was read before any static constructor ran.
bool has_job();
const protocol::Plan& plan();

/// Appends a line to the status file.
void note(const char* key, const char* value);
[[noreturn]] void fail(const char* message);
/// Ends the process without destructors, which may wait for threads that setup left running.
[[noreturn]] void leave(int status);

}  // namespace tallygrind::runtime
