#pragma once

namespace tallygrind::runtime {

/// If the plan is to serve, returns only in each forked child, with that child's own plan. So
/// Valgrind starts and the program loads once, and every case begins from the same state.
void serve_if_asked();

}  // namespace tallygrind::runtime
