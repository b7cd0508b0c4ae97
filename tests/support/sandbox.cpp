#include "tests/support/sandbox.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <tallygrind/error.hpp>

#include "stats/io/files.hpp"
#include "stats/profile/callgrind_reader.hpp"
#include "stats/result/json.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"
#include "tests/support/locations.hpp"

namespace tallygrind::test {

namespace fs = std::filesystem;

Sandbox::Sandbox() {
  fs::create_directory(scratch_.path() / "tmp");
  fs::create_directory(scratch_.path() / "work");
  environment["TMPDIR"] = scratch_.path() / "tmp";
  environment["TALLYGRIND_CACHE_DIR"] = scratch_.path() / "cache";
}

fs::path Sandbox::path(const std::string& name) const {
  return (scratch_.path() / "work" / name).lexically_normal();
}

std::string Sandbox::write(const std::string& name, std::string_view text) const {
  fs::create_directories(path(name).parent_path());
  detail::write_file(path(name), text);
  return path(name);
}

void Sandbox::write_script(const std::string& name, const std::string& body) const {
  fs::permissions(write(name, "#!/bin/sh\n" + body + "\n"), fs::perms::owner_all);
}

std::string Sandbox::read(const std::string& name) const {
  return detail::read_if_present(path(name));
}

Words Sandbox::leftovers() const {
  Words names;
  for (const auto& entry : fs::directory_iterator(scratch_.path() / "tmp")) {
    names.push_back(entry.path().filename());
  }
  return names;
}

detail::Command Sandbox::command(Words words) const {
  // `tools/dev test --unit` does not build the command, so it may be stale.
  if (std::getenv("TALLYGRIND_TEST_UNIT") != nullptr &&
      (words.at(0) == "tallygrind" || words[0] == "valgrind")) {
    throw Error("a test that starts " + words[0] + " needs the tag [end-to-end]");
  }
  const fs::path found = words.at(0) == "tallygrind" ? program() : detail::find_program(words[0]);
  if (found.empty()) throw Error("the tests need " + words[0]);
  words[0] = found;
  fs::create_directories(path(folder));
  return {.arguments = std::move(words),
          .environment = environment,
          .folder = path(folder),
          .timeout_s = 500,
          .capture_output = true};
}

detail::Outcome Sandbox::tallygrind(Words arguments) const {
  arguments.insert(arguments.begin(), "tallygrind");
  return detail::run(command(std::move(arguments)));
}

std::string Sandbox::must_run(Words words) const {
  const std::string shown = detail::quote_words(words);
  const detail::Outcome outcome = detail::run(command(std::move(words)));
  if (!outcome.succeeded()) {
    throw Error(fmt::format("{} failed:\n{}{}", shown, outcome.output, outcome.log));
  }
  return outcome.output;
}

Benchmark Sandbox::measure(Words arguments) const {
  arguments.insert(arguments.begin() + 1, {"--format", "json"});
  arguments.insert(arguments.begin(), "tallygrind");
  return parse_result(must_run(std::move(arguments))).benchmarks.at(0);
}

Result parse_result(const std::string& json) {
  detail::Input input("result.json", json);
  return detail::read_json(input);
}

detail::JsonValue parse_json(const std::string& text) {
  return detail::parse_json(text, "no such key", [](const auto&, const auto&) {});
}

bool skip_if(bool lacks, const char* what) {
  if (lacks) std::cout << "SKIPPED: there is no " << what << ".\n";
  return lacks;
}

std::string nops(int count) {
  return fmt::format(R"(__asm__ volatile(".rept {}\nnop\n.endr");)", count);
}

const Profile::Function& function_named(const Profile& profile, std::string_view name) {
  const auto found = std::ranges::find(profile.functions, name, &Profile::Function::name);
  if (found == profile.functions.end()) {
    throw Error(fmt::format("the profile has no function {}", name));
  }
  return *found;
}

Profile profile_of(const std::string& text) {
  detail::Input input("profile", text);
  return detail::read_callgrind(input).profile;
}

std::string all_warnings(const Info& info) { return detail::join(info.warnings, "\n"); }

bool is_running(const std::string& marker) {
  return std::ranges::any_of(fs::directory_iterator("/proc"), [&](const fs::path& process) {
    return detail::all_digits(process.filename().string()) &&
           detail::contains(detail::read_if_present(process / "cmdline") +
                                detail::read_if_present(process / "environ"),
                            marker);
  });
}

bool eventually(const std::function<bool()>& condition) {
  for (int tries = 0; tries < 3000; ++tries) {
    if (condition()) return true;
    ::usleep(20'000);
  }
  return false;
}

}  // namespace tallygrind::test
