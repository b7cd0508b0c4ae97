#include "collector/child/libraries.hpp"

#include "collector/child/environment.hpp"
#include "collector/system/elf.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {

namespace fs = std::filesystem;

std::vector<Library> libraries_of(const Job& job, const Conditions& conditions) {
  const fs::path loader = ElfFile(job.program).loader();
  if (find_program(loader).empty()) return {};
  const Scratch scratch;
  const Job bare{.library_folders = job.library_folders, .variables = job.variables};
  Environment environment = starting_environment(bare, conditions, scratch);
  // Unlike with --list alone, glibc's then goes on after a library that it does not find.
  environment["LD_TRACE_LOADED_OBJECTS"] = "1";
  const Outcome outcome = run({.arguments = {loader, "--list", fs::canonical(job.program)},
                               .environment = std::move(environment),
                               .capture_output = true});
  std::vector<Library> libraries;
  for (std::string_view line : split_lines(outcome.output)) {
    // "NAME => PATH (ADDRESS)", or without a name if the path was given.
    line = trim(line.substr(0, line.rfind(" (0x")));
    if (const std::size_t arrow = line.find(" => "); arrow != std::string_view::npos) {
      line.remove_prefix(arrow + 4);
    }
    std::error_code absent;
    const fs::path path = fs::canonical(line, absent);
    if (contains(line, "/") && !absent) libraries.push_back({std::string(file_name(line)), path});
  }
  return libraries;
}

}  // namespace tallygrind::detail
