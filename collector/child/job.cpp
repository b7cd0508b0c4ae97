#include "collector/child/job.hpp"

#include <fmt/format.h>
#include <sys/socket.h>

#include <algorithm>
#include <tallygrind/error.hpp>

#include "collector/child/environment.hpp"
#include "collector/system/machine.hpp"
#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {

namespace {

std::string null_terminated(const std::vector<std::string>& strings) {
  std::string text;
  for (const std::string& string : strings) text.append(string).append(1, '\0');
  return text;
}

}  // namespace

ChildStatus& ChildStatus::read(const std::filesystem::path& folder) {
  const std::string text = read_if_present(folder / protocol::status_file);
  for (const std::string_view record : split(text, std::string_view("\0", 1))) {
    records_.emplace_back(record.substr(0, record.find(' ')), record.substr(record.find(' ') + 1));
  }
  return *this;
}

std::vector<std::string> ChildStatus::all(std::string_view key) const {
  std::vector<std::string> values;
  for (const Record& record : records_) {
    if (record.first == key) add_once(values, record.second);
  }
  return values;
}

std::string ChildStatus::last(std::string_view key) const {
  const auto found = std::find_if(records_.rbegin(), records_.rend(),
                                  [&](const Record& record) { return record.first == key; });
  return found == records_.rend() ? "" : found->second;
}

Info ChildStatus::info() const {
  static const std::string cpu = cpu_info("model name");
  Info info{.bytes = parse_integer(last(protocol::bytes_key)).value_or(0),
            .items = parse_integer(last(protocol::items_key)).value_or(0),
            .context = {{"libc", last(protocol::libc_key)},
                        {"cpu", cpu},
                        {"cpus", fmt::to_string(usable_cpus())},
                        {"cpu_features", join(all(protocol::features_key), " ")}}};
  info.warnings = all(protocol::warning_key);
  for (const std::string& entry : all(protocol::context_key)) {
    info.context[entry.substr(0, entry.find('='))] = entry.substr(entry.find('=') + 1);
  }
  if (info.context.contains("gpu_driver")) {
    static const std::string module(trim(read_if_present("/sys/module/nvidia/version")));
    if (!module.empty()) info.context["gpu_driver"].insert(0, module + ", ");
  }
  std::erase_if(info.context, [](const auto& entry) { return entry.second.empty(); });
  if (info.context.contains("libc")) info.context["libc"].insert(0, "glibc ");
  return info;
}

void write_plan(const std::filesystem::path& folder, protocol::Plan plan, const Order& order) {
  plan.number = static_cast<std::uint64_t>(order.number);
  plan.warm_up = static_cast<std::uint64_t>(order.warm_up);
  plan.case_index = order.case_index;
  plan.threads = order.threads;
  write_file(folder / protocol::plan_file, {reinterpret_cast<const char*>(&plan), sizeof plan});
  write_file(folder / protocol::arguments_file, null_terminated(order.main_arguments));
}

Job::Job(const Launch& launch, const protocol::Plan& plan, const Order& order)
    : launch_(launch), plan_(plan) {
  write_plan(scratch_.path(), plan, order);
  std::vector<std::string> variables;
  for (const auto& [name, value] : visible_environment(launch, plan.mode)) {
    variables.push_back(fmt::format("{}={}", name, value));
  }
  write_file(scratch_.path() / protocol::environment_file, null_terminated(variables));
}

std::array<Descriptor, 2> make_channel() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw Error("cannot make a socket: " + errno_text());
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::vector<std::string> program_words(const Launch& launch) {
  constexpr std::size_t program_path_length = 512;
  std::vector<std::string> words{pad_path(launch.program, program_path_length)};
  append(words, launch.arguments);
  return words;
}

Command Job::command(std::vector<std::string> wrapper) const {
  append(wrapper, program_words(launch_));
  Environment environment = starting_environment(launch_, plan_.mode, scratch_);
  environment[protocol::job_variable] = scratch_.padded_path();
  return {.words = std::move(wrapper),
          .environment = std::move(environment),
          .shared_descriptor = plan_.channel,
          .timeout_s = launch_.timeout_s,
          .on_log = launch_.on_output};
}

}  // namespace tallygrind::detail
