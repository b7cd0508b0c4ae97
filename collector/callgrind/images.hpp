#pragma once

#include "collector/callgrind/dumps.hpp"

namespace tallygrind::detail {

/// What Callgrind left of one program in one process.
struct Image {
  /// Programs are numbered in the order of starting. A forked child has its parent's number.
  int program = 0;
  int process = 0;
  bool is_forked = true;
  /// In order, and each with its thread. Where threads are not kept apart, that is 1.
  std::vector<std::pair<int, Dump>> dumps{};
  bool has_final_dump = false;
  /// The process went on to another program.
  bool is_replaced = false;
};

/// By program, and each parent before its children.
std::vector<Image> find_images(const std::filesystem::path& folder);

}  // namespace tallygrind::detail
