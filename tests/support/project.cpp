#include "tests/support/project.hpp"

#include <fmt/format.h>

#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"
#include "tests/support/locations.hpp"

namespace tallygrind::test {

Project::Project() {
  folder = "repo";
  environment["PATH"] = program().parent_path().string() + ":" + environment["PATH"];
  environment["GIT_CONFIG_GLOBAL"] = write("gitconfig", R"([user]
name = test
email = test@example.invalid
[protocol "file"]
allow = always
[init]
defaultBranch = main
)");
  write("repo/.gitignore", "*.so\n*.json\n");
  write("repo/tallygrind.toml",
        "build = 'gcc -O2 -g -shared -fPIC x.c -o libx.so'\n"
        "measure = 'count --load ./libx.so --symbol hot --name hot'\n");
  git("init -q");
}

detail::Outcome Project::run(const std::string& line) const {
  return detail::run(command(detail::split_words(line)));
}

std::string Project::git(const std::string& arguments) const {
  return std::string(detail::trim(must_run(detail::split_words("git " + arguments))));
}

std::string Project::commit(const std::string& message) const {
  git("add --all");
  must_run({"git", "commit", "-q", "--allow-empty", "-m", message});
  return git("rev-parse HEAD");
}

std::string Project::commit_cost(int cost, const std::string& message) const {
  write(folder + "/x.c", fmt::format("__attribute__((noinline)) static void work(void) {{ {} }}\n"
                                     "void hot(void) {{ work(); }}\n",
                                     cost < 0 ? "broken" : nops(cost)));
  return commit(message);
}

}  // namespace tallygrind::test
