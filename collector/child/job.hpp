#pragma once

#include <tallygrind/info.hpp>

#include "collector/child/launch.hpp"
#include "collector/protocol.hpp"
#include "collector/system/scratch.hpp"

namespace tallygrind::detail {

/// What the runtime in a child has reported.
class ChildStatus {
 public:
  explicit ChildStatus(const std::filesystem::path& file);

  /// Each distinct value of `key`, in order.
  std::vector<std::string> all(std::string_view key) const;
  std::string last(std::string_view key) const;
  bool done() const { return last(protocol::stage_key) == protocol::stage_done; }
  /// The machine's share of a result's context.
  Context context() const;

 private:
  std::string text_;
};

/// The folder through which one child gets its plan and reports back.
class Job {
 public:
  Job(const Launch& launch, const protocol::Plan& plan);

  const Scratch& scratch() const { return scratch_; }
  /// Starts the program, under `wrapper` (Valgrind and its options) if that is given.
  Command command(std::vector<std::string> wrapper = {}) const;
  ChildStatus status() const { return ChildStatus(scratch_.path() / protocol::status_file); }

 private:
  const Launch& launch_;
  protocol::Plan plan_;
  Scratch scratch_;
};

}  // namespace tallygrind::detail
