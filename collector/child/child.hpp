#pragma once

#include <array>
#include <set>

#include "collector/child/job.hpp"
#include "collector/child/status.hpp"
#include "collector/system/scratch.hpp"

namespace tallygrind::detail {

/// A process that does a job, and the folder through which it gets its plan and reports back.
class Child {
 public:
  /// Changes the command that would run the job natively, as an engine does to count it.
  using Wrap = std::function<void(Command&, const Scratch&)>;

  Child(Job job, const Conditions& conditions, const Wrap& wrap = {});

  const Scratch& scratch() const { return scratch_; }
  Process& process() { return process_; }
  ChildStatus status() const { return ChildStatus().read(scratch_.path()); }
  /// Of a native child: waits, and throws unless it did all its work.
  ChildStatus finish();

  /// For the modes that have a channel. Messages stay whole.
  template <typename Message>
  void send(const Message& message) const {
    send_bytes(&message, sizeof message);
  }
  /// False if the child ends first. `on_tick` runs several times a second meanwhile. Where an
  /// older runtime sends a shorter message, the last fields keep their values.
  template <typename Message>
  bool receive(Message& message, const std::function<void()>& on_tick = {}) {
    return receive_bytes(&message, sizeof message, on_tick);
  }

 private:
  Command command(const Wrap& wrap);
  void send_bytes(const void* bytes, std::size_t size) const;
  bool receive_bytes(void* bytes, std::size_t size, const std::function<void()>& on_tick);

  Job job_;
  const Conditions& conditions_;
  Scratch scratch_;
  std::array<Descriptor, 2> channel_;
  Process process_;
};

/// Whether it has device code, or is linked with a library for that.
bool uses_cuda(const std::filesystem::path& program);
/// Writes the files that tell the runtime what to do into `folder`.
void write_plan(const std::filesystem::path& folder, const Job& job);

/// The program's path, padded, and its arguments.
std::vector<std::string> program_arguments(const Job& job);

/// Those of `paths` that are the user's or the system's, and not our own.
std::vector<CodeFile> code_files_among(const std::set<std::string>& paths, const Job& job);

}  // namespace tallygrind::detail
