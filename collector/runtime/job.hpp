#pragma once

#include "collector/protocol.hpp"

namespace tallygrind::runtime {

/// Whether tallygrind started this process. The plan was read before any static constructor ran.
bool has_job();
const protocol::Plan& plan();
/// For code that says itself how often it may run.
void set_iterations(std::uint64_t number, std::uint64_t warm_up);

/// Negative if it cannot be opened.
int open_in_job(const char* name, int flags);
/// For a forked child: takes up the job in a subfolder, and sends standard error there.
void enter_subjob(int number);

/// Appends a record to the status file.
void note(const char* key, const char* value);
void note(const char* key, std::uint64_t value);
/// Reports that the job is done, and leaves.
[[noreturn]] void finish();
[[noreturn]] void fail(const char* message);
/// Ends the process without destructors, which may wait for threads that setup left running.
[[noreturn]] void leave(int status);

}  // namespace tallygrind::runtime
