#pragma once

#include <array>
#include <tallygrind/info.hpp>

#include "collector/child/launch.hpp"
#include "collector/protocol.hpp"
#include "collector/system/scratch.hpp"

namespace tallygrind::detail {

/// What the runtime in a child has reported.
class ChildStatus {
 public:
  using Record = std::pair<std::string, std::string>;

  /// Adds what the job in `folder` has reported.
  ChildStatus& read(const std::filesystem::path& folder);

  const std::vector<Record>& records() const { return records_; }
  /// Each distinct value of `key`, in order.
  std::vector<std::string> all(std::string_view key) const;
  std::string last(std::string_view key) const;
  bool done() const { return last(protocol::stage_key) == protocol::stage_done; }
  /// The machine's share of the context, and what the case said it processes.
  Info info() const;

 private:
  std::vector<Record> records_;
};

/// Writes the files that tell a child what to do into `folder`.
void write_plan(const std::filesystem::path& folder, protocol::Plan plan, const Order& order);

/// The folder through which one child gets its plan and reports back.
class Job {
 public:
  Job(const Launch& launch, const protocol::Plan& plan, const Order& order = {});

  const Scratch& scratch() const { return scratch_; }
  /// Starts the program, under `wrapper` (Valgrind and its options) if that is given.
  Command command(std::vector<std::string> wrapper = {}) const;
  ChildStatus status() const { return ChildStatus().read(scratch_.path()); }

 private:
  const Launch& launch_;
  protocol::Plan plan_;
  Scratch scratch_;
};

/// The two ends of a socket that keeps messages whole.
std::array<Descriptor, 2> make_channel();

/// The program's path, padded, and its arguments.
std::vector<std::string> program_words(const Launch& launch);

}  // namespace tallygrind::detail
