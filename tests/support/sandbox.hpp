#pragma once

#include <tallygrind/result.hpp>

#include "collector/system/process.hpp"
#include "collector/system/scratch.hpp"
#include "stats/io/json_value.hpp"

namespace tallygrind::test {

using Words = std::vector<std::string>;

/// A folder to work in as a user would, with its own TMPDIR and build cache.
class Sandbox {
 public:
  Sandbox();

  std::filesystem::path path(const std::string& name = ".") const;
  /// Makes the folders on the way. Gives the full path.
  std::string write(const std::string& name, std::string_view text) const;
  /// A program that runs `body` with /bin/sh.
  void write_script(const std::string& name, const std::string& body) const;
  std::string read(const std::string& name) const;
  /// The names of what tallygrind has left in its TMPDIR.
  Words leftovers() const;

  /// Standard output is in `output`, standard error in `log`.
  detail::Command command(Words words) const;
  detail::Outcome tallygrind(Words arguments) const;
  /// Runs another program, which must succeed, and gives its output.
  std::string must_run(Words words) const;
  /// Runs tallygrind, which must succeed, with --format json, and reads the one benchmark.
  Benchmark measure(Words arguments) const;

  detail::Environment environment = detail::caller_environment();
  /// Where commands run, within the sandbox.
  std::string folder = ".";

 private:
  detail::Scratch scratch_;
};

Result parse_result(const std::string& json);
detail::JsonValue parse_json(const std::string& text);

/// Has CTest report a skip, because there is no `what`. Gives `lacks`.
bool skip_if(bool lacks, const char* what);

/// Inline assembly of `count` nops, in C or C++.
std::string nops(int count);
/// The function of that name. Fails the test if there is none.
const Profile::Function& function_named(const Profile& profile, std::string_view name);
/// Reads profile text.
Profile profile_of(const std::string& text);
std::string all_warnings(const Info& info);
/// Whether any process has `marker` in its command line or environment.
bool is_running(const std::string& marker);
/// Polls for up to a minute. False if `condition` never held.
bool eventually(const std::function<bool()>& condition);

}  // namespace tallygrind::test
