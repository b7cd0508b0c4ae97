#pragma once

#include "collector/tool/containers.hpp"

namespace tallygrind::tool {

/// From the options that records.hpp describes.
struct Settings {
  const char* folder = ".";
  bool counts_from_start = false;
  bool follows = false;
  bool watches_memory = false;
  bool simulates = false;
  bool records_requests = true;
  List<const char*> left_out;
  List<const char*> steady;
  List<const char*> glue;
  /// The program has asked for the glue to be booked to its callers.
  bool splits_glue = false;
  Addr evaluator = 0;
  Addr position_offset = 0;
};

inline constinit Settings settings;

}  // namespace tallygrind::tool
