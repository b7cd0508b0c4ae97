#pragma once

#include "collector/engine/ended.hpp"
#include "collector/valgrind/regions.hpp"

namespace tallygrind::detail {

/// Turns what an engine has found in the processes of a command into the command's benchmarks.
class Ledger {
 public:
  explicit Ledger(const Ended& ended);
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;
  virtual ~Ledger() = default;

 protected:
  /// One program in one process. Programs are numbered in the order of starting.
  struct Place {
    int program;
    int process;
  };

  /// In the order in which processes are to be numbered.
  void note_process(Place place, bool is_lost);
  /// What one thread did within a region.
  void note_part(const RegionName& region, Place place, int thread, const std::string& command,
                 Cost instructions);
  void note_exec_in_region(Place place) { exec_in_region_ = place.program; }
  /// Completes "Left out of the count: ".
  void note_gap(const std::string& what);
  /// See `Profiles::processes`.
  std::vector<Repeat> conclude();

  const Ended& ended;
  const Following how;
  RegionBook book;

 private:
  /// Asked once for each region that has parts.
  virtual Recorded sum_of(const RegionName& region) = 0;

  Repeat conclude(const RegionName& name);
  void note_last_gaps();

  std::map<int, int> numbers_;
  std::map<RegionName, std::vector<CallgrindStats::Part>> parts_;
  std::vector<std::string> gaps_;
  std::size_t lost_ = 0;
  int exec_in_region_ = -1;
  int last_counted_program_ = 0;
};

/// Whether a function whose name begins so was called.
bool was_called(const Profile& profile, std::string_view start);

/// Globs for the functions that a whole command's count leaves out, with all that they call.
std::vector<std::string> left_out_of_commands();

}  // namespace tallygrind::detail
