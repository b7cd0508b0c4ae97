#pragma once

#include "collector/callgrind/count.hpp"

namespace tallygrind::detail {

/// Told of each order as it ends. Calling `read` gives its counts, or throws why there are none.
using OnCounted = std::function<void(std::size_t order, const std::function<Repeat()>& read)>;

struct ManyCases {
  const Launch& launch;
  const Valgrind& valgrind;
  const CallgrindOptions& options;
  const std::vector<Order>& orders;
  int jobs;
  OnCounted on_counted;

  /// Loads the program once and forks it for each order. False, with nothing counted, if it has
  /// threads by then. Throws if the program fails before that.
  bool count_forked() const;
  void count_in_new_processes() const;
};

}  // namespace tallygrind::detail
