#include <set>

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

/// Recorded counts hold for the compiler and the libraries that they were made with.
bool lacks_released_toolchain() {
  const Context context = Shell().measure({"count", ";"}).info.context;
  const bool has_it = context.at("compiler").ends_with(" 12.2.0") &&
                      context.at("libc") == "glibc 2.36" &&
                      detail::contains(context.at("cpu_features"), "avx2") && prefix_path().empty();
  return skip_if(!has_it, "Debian 12 toolchain");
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
      GENERATE("docs/snippets.md", "docs/comparing.md", "docs/commands.md", "docs/blame.md",
               "docs/cycles.md", "docs/reports.md", "docs/python.md");
  const std::string script = code_blocks(project_file(page), "sh");
  REQUIRE_FALSE(script.empty());
  const auto outcome = Shell().run(script);
  CAPTURE(page, outcome.log);
  CHECK(outcome.succeeded());
}

TEST_CASE("the Python example in the manual runs") {
  Shell shell;
  shell.environment["PYTHONPATH"] = build_folder() / "share/tallygrind/python";
  shell.write("example.py", code_blocks(project_file("docs/python.md"), "python"));
  CHECK_THAT(shell.must_run({"/usr/bin/python3", "-B", "example.py"}), has("To blame: join"));
}

TEST_CASE("the C++ examples in the manual run") {
  const Shell shell;
  build_suite(shell, "suite", code_blocks(project_file("docs/suites.md"), "cpp"), "g++ -O2");
  CHECK(run_suite(shell, "./suite --tag short").count("sort/n=16") > 0);
  shell.write("snippet.cpp", code_blocks(project_file("docs/snippets.md"), "cpp"));
  CHECK(shell.measure({"count", "--file", "snippet.cpp"}).info.stmt == "v.push_back(1);");
  // The install test builds and runs that project.
  CHECK(code_blocks(project_file("docs/library.md"), "cpp") ==
        project_file("examples/library/push_back.cpp"));
}

TEST_CASE("the CUDA examples in the manual run or say that they need a GPU") {
  if (lacks_disassembler()) return;
  const Shell shell;
  const std::string page = project_file("docs/cuda.md");
  CHECK_THAT(shell.run(code_blocks(page, "sh")).output, has("128-bit loads"));
  const detail::Outcome timed = shell.run(code_blocks(page, "text"));
  CHECK_THAT(timed.output + timed.log, has(has_gpu() ? "Launch overhead" : "error: no GPU"));
  shell.write("suite.cu", code_blocks(page, "cuda"));
  shell.must_run({nvcc(), "-std=c++20", "-O2", "-arch=native", "-I",
                  source_folder() / "harness/include", "-I", source_folder() / "collector/include",
                  "suite.cu", build_folder() / "harness/libtallygrind_main.a", "-o", "suite"});
  CHECK(run_suite(shell, "./suite --mode time").result.benchmarks.at(0).status ==
        (has_gpu() ? Status::ok : Status::skipped));
}

/// As GitHub makes them of the headings.
std::set<std::string> anchors_of(const std::filesystem::path& page) {
  std::set<std::string> anchors;
  const std::string text = detail::read_if_present(page);
  for (const std::string_view line : detail::split_lines(text)) {
    if (!line.starts_with('#')) continue;
    std::string anchor;
    for (const char c : line.substr(line.find(' ') + 1)) {
      if (c == ' ' || c == '-') anchor += '-';
      if (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_') {
        anchor += static_cast<char>(std::tolower(c));
      }
    }
    anchors.insert(anchor);
  }
  return anchors;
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
      const std::string link = text.substr(at + 2, text.find(')', at) - at - 2);
      // The parameters of a lambda look the same.
      if (detail::contains(link, " ")) continue;
      const std::size_t anchor = link.find('#');
      const std::filesystem::path target =
          anchor == 0 ? page : page.parent_path() / link.substr(0, anchor);
      CAPTURE(page, link);
      CHECK(std::filesystem::exists(target));
      if (anchor != std::string::npos) CHECK(anchors_of(target).contains(link.substr(anchor + 1)));
    }
  }
}

TEST_CASE("the command reference is up to date") {
  const bool is_current = Sandbox().must_run({"tallygrind", "--reference", "markdown"}) ==
                          project_file("docs/reference.md");
  INFO("Run `tools/dev reference`, and commit docs/reference.md.");
  CHECK(is_current);
}

TEST_CASE("the man page is well formed and keeps its text") {
  const Sandbox sandbox;
  sandbox.write("tallygrind.1", sandbox.must_run({"tallygrind", "--reference", "man"}));
  CHECK(sandbox.must_run({"mandoc", "-T", "lint", "-W", "warning", "tallygrind.1"}).empty());
  CHECK_THAT(sandbox.must_run({"mandoc", "-T", "html", "tallygrind.1"}),
             has("<b>--cache-sim</b>") && has("<b>\\xe9</b>") && has("<b>.valgrindrc</b>"));
}

TEST_CASE("the examples count what they did in the first release") {
  if (lacks_released_toolchain()) return;
  const Shell shell;
  build_suite(shell, "sorting", project_file("examples/suite/sorting.cpp"));
  REQUIRE(run_suite(shell, "./sorting -o new.json").outcome.succeeded());
  CHECK_THAT(
      shell.must_run({"tallygrind", "diff",
                      source_folder() / "tests/stats/released/sorting.baseline.json", "new.json"}),
      has("Result: 12 unchanged."));
}

TEST_CASE("the demo prints what the README shows") {
  const std::string readme = project_file("README.md");
  const std::size_t start = readme.find("$ tallygrind revs main");
  REQUIRE(start != std::string::npos);
  Shell shell;
  shell.environment["COLUMNS"] = "100";
  const std::string output = shell.must_run({source_folder() / "examples/demo.sh"});
  CHECK_THAT(output, has("Gate FAILED") && has("cause: text.cpp:4 costs +") &&
                         has("cause: text.cpp:7 costs +") && !has("cause: text.cpp:9"));
  if (lacks_released_toolchain()) return;
  const std::string shown = readme.substr(start, readme.find("```", start) - start);
  for (const std::string_view line : detail::split_lines(shown)) {
    // The commit has another id each time.
    if (!detail::contains(line, "Old: main")) CHECK_THAT(output, has(std::string(line)));
  }
}

TEST_CASE("the tutorial's commands run, and print what it shows") {
  Shell shell;
  shell.environment["COLUMNS"] = "100";
  shell.environment["TALLYGRIND"] = source_folder();
  shell.environment["GIT_CONFIG_GLOBAL"] =
      shell.write("gitconfig", "[user]\nname = test\nemail = test@example.invalid\n");
  const std::string page = project_file("docs/tutorial.md");
  const detail::Outcome outcome = shell.run(code_blocks(page, "sh"));
  CAPTURE(outcome.log);
  REQUIRE(outcome.succeeded());
  CHECK_THAT(outcome.output, has("Gate FAILED") && has("rose as accepted") && has("History of"));
  if (lacks_released_toolchain()) return;
  const std::string shown = code_blocks(page, "text");
  for (const std::string_view line : detail::split_lines(shown)) {
    // Commits have other ids and dates each time.
    if (!detail::contains(line, "...")) CHECK_THAT(outcome.output, has(std::string(line)));
  }
}

}  // namespace
}  // namespace tallygrind::test
