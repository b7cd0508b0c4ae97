#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

/// Finds `tallygrind` on PATH, as the reader of the manual does.
class Shell : public Sandbox {
 public:
  Shell() { environment["PATH"] = program().parent_path().string() + ":" + environment["PATH"]; }
  detail::Outcome run(const std::string& script) const {
    return detail::run(command({"bash", "-ec", script}));
  }
};

std::string project_file(const std::string& name) {
  return detail::read_if_present(source_folder() / name);
}

std::string code_blocks(const std::string& page, std::string_view language) {
  std::string code;
  bool inside = false;
  for (std::string_view line : detail::split_lines(page)) {
    if (detail::consume(line, "```")) {
      inside = !inside && line == language;
    } else if (inside) {
      code.append(line).append("\n");
    }
  }
  return code;
}

TEST_CASE("the shell examples in the manual run") {
  const std::string page =
      GENERATE("README.md", "docs/snippets.md", "docs/comparing.md", "docs/commands.md");
  const std::string script = code_blocks(project_file(page), "sh");
  REQUIRE_FALSE(script.empty());
  const auto outcome = Shell().run(script);
  CAPTURE(page, outcome.log);
  CHECK(outcome.succeeded());
}

TEST_CASE("the demo ends in a gate that names the changed function") {
  CHECK_THAT(Shell().must_run({source_folder() / "examples/demo.sh"}),
             has("text.cpp:4") && has("Gate FAILED") && has("To blame: count_words"));
}

std::string tallygrind_commands(const std::string& recipe) {
  std::string script;
  for (std::string_view line : detail::split_lines(recipe)) {
    line = detail::trim(line);
    if ((detail::consume(line, "- ") || detail::consume(line, "run: ")) &&
        line.starts_with("tallygrind ")) {
      script.append(line).append("\n");
    }
  }
  return script;
}

TEST_CASE("the commands of the CI recipes catch a regression") {
  Shell shell;
  shell.environment["GIT_CONFIG_GLOBAL"] =
      shell.write("gitconfig", "[user]\nname = test\nemail = test@example.invalid\n");
  shell.environment["GITHUB_BASE_REF"] = "main";
  shell.environment["GITHUB_STEP_SUMMARY"] = shell.path("summary.md");
  shell.write("Makefile", "libx.so: x.c\n\tgcc -O2 -g -shared -fPIC x.c -o libx.so\n");
  shell.write("x.c", "void hot(void) { " + nops(10) + " }");
  REQUIRE(shell
              .run("git init -q; git add .; git commit -qm one; git update-ref "
                   "refs/remotes/origin/main HEAD; make\n"
                   "tallygrind count --load ./libx.so --symbol hot -o new.json; tallygrind check "
                   "baseline.json new.json --accept")
              .succeeded());
  const std::string script = tallygrind_commands(
      project_file(GENERATE("examples/ci/github.yml", "examples/ci/gitlab.yml")));
  CHECK(shell.run(script).exit_status == 0);
  shell.write("x.c", "void hot(void) { " + nops(17) + " }");
  REQUIRE(shell.run("git commit -qam two; make -B").succeeded());
  CHECK(shell.run(script).exit_status == 3);
  CHECK_THAT(shell.read("summary.md") + shell.read("gate.xml"), has("To blame: hot (+7)"));
}

}  // namespace
}  // namespace tallygrind::test
