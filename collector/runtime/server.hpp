#pragma once

namespace tallygrind::runtime {

/// If the plan is to serve, returns only in each forked child, with that child's own plan. So
/// Valgrind starts and the program loads once, and every case begins from the same state.
///
/// With `can_start`, it also returns, giving false, if the program has to go further before the job
/// of that number can start. The next call begins with that job.
bool serve_if_asked(bool (*can_start)(int job) = nullptr);

}  // namespace tallygrind::runtime
