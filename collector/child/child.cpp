#include "collector/child/child.hpp"

#include <fmt/format.h>
#include <sys/socket.h>

#include "collector/child/environment.hpp"
#include "collector/child/failure.hpp"
#include "collector/child/whereabouts.hpp"
#include "collector/system/elf.hpp"
#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

std::string null_terminated(const std::vector<std::string>& strings) {
  std::string text;
  for (const std::string& string : strings) text.append(string).append(1, '\0');
  return text;
}

void write_records(const fs::path& path, const Records& records) {
  std::string text;
  for (const auto& [key, value] : records) {
    text.append(key).append(" ").append(value).append(1, '\0');
  }
  if (!text.empty()) write_file(path, text);
}

std::array<Descriptor, 2> make_channel() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw Error("cannot make a socket: " + errno_text());
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

}  // namespace

Child::Child(Job job, const Conditions& conditions, const Wrap& wrap)
    : job_(std::move(job)), conditions_(conditions), process_(command(wrap)) {
  channel_[1] = Descriptor();
}

Command Child::command(const Wrap& wrap) {
  const bool serves = job_.plan.mode == protocol::Mode::serve;
  if (serves || job_.plan.mode == protocol::Mode::time) {
    channel_ = make_channel();
    job_.plan.channel = channel_[1].get();
  }
  Command command{.arguments = program_arguments(job_),
                  .environment = starting_environment(job_, conditions_, scratch_),
                  .input = job_.input,
                  .shared_descriptor = job_.plan.channel,
                  // A server's limit is for loading and for each case, not for all together.
                  .timeout_s = serves ? 0 : conditions_.timeout,
                  .has_keeper = true,
                  .on_log = conditions_.on_output,
                  .on_timeout = [](int process) { return whereabouts(process); }};
  if (wrap) wrap(command, scratch_);
  if (job_.recording.following) return command;

  write_plan(scratch_.path(), job_);
  write_records(scratch_.path() / protocol::hooks_file, job_.hooks);
  std::vector<std::string> variables;
  for (const auto& [name, value] : visible_environment(job_, conditions_)) {
    variables.push_back(fmt::format("{}={}", name, value));
  }
  write_file(scratch_.path() / protocol::environment_file, null_terminated(variables));
  command.environment[protocol::job_variable] = scratch_.padded_path();
  return command;
}

ChildStatus Child::finish() {
  const Outcome outcome = process_.wait();
  require_finished(job_, outcome, status());
  return status();
}

void Child::send_bytes(const void* bytes, std::size_t size) const {
  ::send(channel_[0].get(), bytes, size, MSG_NOSIGNAL);
}

bool Child::receive_bytes(void* bytes, std::size_t size, const std::function<void()>& on_tick) {
  return process_.wait_until_readable(channel_[0].get(), on_tick) &&
         ::recv(channel_[0].get(), bytes, size, 0) > 0;
}

bool uses_cuda(const fs::path& program) {
  const ElfFile elf(program);
  return elf.has_section(".nv_fatbin") || elf.needs_library("libcuda") ||
         elf.needs_library("libtorch_cuda") || elf.needs_library("libc10_cuda");
}

void write_plan(const fs::path& folder, const Job& job) {
  protocol::Plan plan = job.plan;
  plan.uses_cuda = uses_cuda(job.program);
  write_file(folder / protocol::plan_file, {reinterpret_cast<const char*>(&plan), sizeof plan});
  write_records(folder / protocol::choice_file, job.choice);
}

std::vector<std::string> program_arguments(const Job& job) {
  constexpr std::size_t program_path_length = 512;
  // Whatever its length, the C library's start-up searches the path, at a cost that follows its
  // text.
  std::vector<std::string> arguments{
      job.program.is_absolute() ? pad_path(job.program, program_path_length)
                                : "." + pad_path("/" / job.program, program_path_length - 1)};
  append(arguments, job.arguments);
  return arguments;
}

std::string as_given(const Job& job, std::string_view text) {
  return job.mirror.empty() ? std::string(text) : replace_all(text, job.mirror, "");
}

std::vector<CodeFile> code_files_among(const std::set<std::string>& paths, const Job& job) {
  std::vector<CodeFile> files;
  for (const fs::path path : paths) {
    std::error_code absent;
    const bool is_ours = path.filename() == preload_name ||
                         path.filename().string().starts_with("vgpreload_") ||
                         (job.is_generated && fs::equivalent(path, job.program, absent));
    if (!is_ours && path.is_absolute()) {
      files.push_back(describe_code_file(as_given(job, path.string())));
    }
  }
  return files;
}

}  // namespace tallygrind::detail
