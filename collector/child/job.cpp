#include "collector/child/job.hpp"

#include <fmt/format.h>

#include "collector/child/environment.hpp"
#include "collector/system/machine.hpp"
#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {

ChildStatus::ChildStatus(const std::filesystem::path& file) : text_(read_if_present(file)) {}

std::vector<std::string> ChildStatus::all(std::string_view key) const {
  std::vector<std::string> values;
  for (std::string_view line : split_lines(text_)) {
    if (consume(line, key) && consume(line, " ")) add_once(values, line);
  }
  return values;
}

std::string ChildStatus::last(std::string_view key) const {
  const std::vector<std::string> values = all(key);
  return values.empty() ? "" : values.back();
}

Context ChildStatus::context() const {
  Context context{{"libc", "glibc " + last(protocol::libc_key)},
                  {"cpu", cpu_info("model name")},
                  {"cpus", fmt::to_string(usable_cpus())},
                  {"cpu_features", join(all(protocol::features_key), " ")}};
  std::erase_if(context, [](const auto& entry) { return entry.second.empty(); });
  return context;
}

Job::Job(const Launch& launch, const protocol::Plan& plan) : launch_(launch), plan_(plan) {
  write_file(scratch_.path() / protocol::plan_file,
             {reinterpret_cast<const char*>(&plan), sizeof plan});
  std::string variables;
  for (const auto& [name, value] : visible_environment(launch, plan.mode)) {
    variables += fmt::format("{}={}{}", name, value, '\0');
  }
  write_file(scratch_.path() / protocol::environment_file, variables);
}

Command Job::command(std::vector<std::string> wrapper) const {
  constexpr std::size_t program_path_length = 1024;
  wrapper.push_back(pad_path(launch_.program, program_path_length));
  append(wrapper, launch_.arguments);
  Environment environment = starting_environment(launch_, plan_.mode, scratch_);
  environment[protocol::job_variable] = scratch_.padded_path();
  return {.words = std::move(wrapper),
          .environment = std::move(environment),
          .shared_descriptor = plan_.channel,
          .timeout_s = launch_.timeout_s,
          .on_log = launch_.on_output};
}

}  // namespace tallygrind::detail
