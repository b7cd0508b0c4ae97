#pragma once

/// A keeper is a process between us and a measured child. All that the child leaves behind becomes
/// the keeper's, even what left its process group, and is killed when the child ends, when the
/// keeper gets SIGTERM, or when we die.
namespace tallygrind::detail {

/// The keeper writes the child's id, as an `int`, and at its end this.
struct KeeperReport {
  int wait_status = 0;
  /// The descendants that outlived the child.
  int left_running = 0;
};

/// For between fork and exec. The caller becomes the keeper, and only its new child returns.
void become_keeper(int report_descriptor);

}  // namespace tallygrind::detail
