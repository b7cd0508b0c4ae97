#pragma once

#include "tests/support/sandbox.hpp"

namespace tallygrind::test {

/// A git repository in "repo", whose tallygrind.toml builds x.c and counts its function `hot`.
class Project : public Sandbox {
 public:
  Project();

  /// Splits `line` as a shell would.
  detail::Outcome run(const std::string& line) const;
  std::string git(const std::string& arguments) const;
  /// Commits all that has changed, and gives the id.
  std::string commit(const std::string& message = "change") const;
  /// `hot` then calls `work`, which has so many nops; with a negative number it does not compile.
  std::string commit_cost(int cost, const std::string& message = "change") const;
};

}  // namespace tallygrind::test
