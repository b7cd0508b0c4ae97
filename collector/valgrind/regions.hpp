#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tallygrind::detail {

/// A region's name. The regions without one, or the whole command, have none.
using RegionName = std::optional<std::string>;

/// The region that a dump with this label begins, if it is one of TALLYGRIND_START_NAMED.
RegionName region_named_by(std::string_view label);

/// Works out from the markers' dumps which region each dump belongs to.
class RegionBook {
 public:
  struct Region {
    std::int64_t entries = 0;
    /// Why its count cannot be trusted.
    std::optional<std::string> failure{};
  };

  /// One dump.
  struct Mark {
    RegionName starts{};
    /// It was asked for without a label, as by TALLYGRIND_STOP.
    bool stops = false;
    /// Counting was on since the dump before.
    bool has_run = false;
  };

  /// Gives the region of each dump of one program in one process. A process that was forked within
  /// a region starts in it.
  std::vector<RegionName> follow(const std::vector<Mark>& marks, RegionName open, bool has_ended);

  /// In the order in which they were first entered.
  const std::vector<std::string>& names() const { return names_; }
  /// Call it when all images have been followed.
  Region operator[](const RegionName& name) const;
  /// Whether a stop followed the end of a region without a name. If that region was within
  /// another, it has cut the other short.
  bool has_spare_stop() const { return has_spare_stop_; }

 private:
  void fail(const RegionName& name, const std::string& reason);
  void enter(const std::string& name, const RegionName& open, bool is_counting);

  std::vector<std::string> names_;
  std::map<RegionName, Region> regions_;
  bool has_spare_stop_ = false;
};

}  // namespace tallygrind::detail
