#pragma once

#include <fmt/format.h>

#include "tests/support/project.hpp"
#include "tests/support/results.hpp"

namespace tallygrind::test {

/// A project whose commits hold their own made-up figures, where only the bookkeeping is tested.
/// Each part of the cost of "hot" is in a file of its own, so that branches merge.
class FiguresProject : public Project {
 public:
  FiguresProject() {
    write("repo/tallygrind.toml",
          "build = '(echo version: 1; echo cmd: hot; echo events: Ir; cat *.part) >all.out'\n"
          "measure = 'show all.out'\n");
  }

  std::string commit_part(const std::string& part, Cost cost,
                          const std::string& message = "change") const {
    write(fmt::format("{}/{}.part", folder, part), fmt::format("fn={}\n1 {}\n", part, cost));
    return commit(message);
  }
  /// `arguments` are split as a shell would.
  detail::Outcome revs(const std::string& arguments = "HEAD~ HEAD") const {
    return run("tallygrind revs " + arguments);
  }
};

}  // namespace tallygrind::test
