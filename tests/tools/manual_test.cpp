#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cuda.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/suites.hpp"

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
      GENERATE("README.md", "docs/snippets.md", "docs/comparing.md", "docs/commands.md",
               "docs/reports.md", "docs/install.md", "docs/from-pytorch.md");
  const std::string script = code_blocks(project_file(page), "sh");
  REQUIRE_FALSE(script.empty());
  const auto outcome = Shell().run(script);
  CAPTURE(page, outcome.log);
  CHECK(outcome.succeeded());
}

TEST_CASE("the C++ examples in the manual run") {
  const Shell shell;
  build_suite(shell, "suite", code_blocks(project_file("docs/suites.md"), "cpp"), "g++ -O2");
  CHECK(run_suite(shell, "./suite --tag short").count("sort/n=16") > 0);
  shell.write("snippet.cpp", code_blocks(project_file("docs/snippets.md"), "cpp"));
  CHECK(shell.measure({"count", "--file", "snippet.cpp"}).info.stmt == "v.push_back(1);");
  // The install test builds and runs that project.
  CHECK_THAT(project_file("examples/library/push_back.cpp"),
             has(code_blocks(project_file("docs/library.md"), "cpp")));
}

TEST_CASE("the CUDA examples in the manual run") {
  if (lacks_disassembler()) return;
  const Shell shell;
  const std::string page = project_file("docs/cuda.md");
  CHECK_THAT(shell.run(code_blocks(page, "sh")).output, has("128-bit loads"));
  const detail::Outcome timed = shell.run(code_blocks(page, "text"));
  CHECK_THAT(timed.output + timed.log, has("Launch overhead") || has("error: no GPU"));
  shell.write("suite.cu", code_blocks(page, "cuda"));
  shell.must_run({nvcc(), "-std=c++20", "-O2", "-arch=native", "-I",
                  source_folder() / "harness/include", "-I", source_folder() / "collector/include",
                  "suite.cu", build_folder() / "harness/libtallygrind_main.a", "-o", "suite"});
  CHECK(run_suite(shell, "./suite --mode time").outcome.succeeded());
}

TEST_CASE("every link within the manual leads somewhere") {
  std::vector<std::filesystem::path> pages{source_folder() / "README.md"};
  for (const auto& entry : std::filesystem::directory_iterator(source_folder() / "docs")) {
    if (entry.path().extension() != ".md") continue;
    pages.push_back(entry.path());
    CHECK_THAT(project_file("README.md"), has("(docs/" + entry.path().filename().string() + ")"));
  }
  for (const std::filesystem::path& page : pages) {
    const std::string text = detail::read_if_present(page);
    for (std::size_t at = 0; (at = text.find("](", at + 1)) != std::string::npos;) {
      const std::string target = text.substr(at + 2, text.find_first_of(")#", at) - at - 2);
      // The parameters of a lambda look the same.
      if (detail::contains(target, " ")) continue;
      CAPTURE(page, target);
      CHECK(std::filesystem::exists(page.parent_path() / target));
    }
  }
}

TEST_CASE("the folders include each other only as the architecture page says") {
  const Words layers{"stats", "collector", "harness", "kernels", "tools", "tests"};
  for (auto layer = layers.begin(); *layer != "tests"; ++layer) {
    Words forbidden(layer + 1, layers.end());
    if (*layer == "kernels") forbidden.insert(forbidden.end(), layers.begin(), layer);
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(source_folder() / *layer)) {
      if (!entry.is_regular_file() || entry.path().extension() == ".py") continue;
      const std::string text = detail::read_if_present(entry.path());
      CAPTURE(entry.path());
      for (const std::string& other : forbidden) {
        CHECK_FALSE(detail::contains(text, "#include \"" + other + "/"));
      }
    }
  }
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
