#include <algorithm>

#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/results.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

std::size_t widest_line(const std::string& text) {
  std::size_t widest = 0;
  for (const std::string_view line : detail::split_lines(text)) {
    widest = std::max(widest, detail::display_width(line));
  }
  return widest;
}

/// A grid of long names and large figures.
void save_grid(const Sandbox& sandbox, const std::string& file, Cost scale) {
  Result result;
  for (int cell = 0; cell < 100; ++cell) {
    Benchmark& benchmark = result.benchmarks.emplace_back(counted(
        fmt::format("copy/device=cpu/from=type{}/variant=specialised/to=type{}/elements=10485760",
                    cell / 10, cell % 10),
        fmt::format("ob=/lib/libsomething_with_a_long_name.so\nfn=ns::{}<int>(char)\n1 {}\n",
                    std::string(300, 'f'), scale * (1'000'000'000 + cell))));
    benchmark.info.parameters = {{"from", std::to_string(cell / 10)},
                                 {"to", std::to_string(cell % 10)}};
    benchmark.info.bytes = benchmark.info.items = 1'000'000;
    benchmark.add(timed({1234.5 * static_cast<double>(scale)}));
  }
  save(result, sandbox.path(file));
}

TEST_CASE("tables fit 80 and 200 columns and lose no figure") {
  Sandbox sandbox;
  save_grid(sandbox, "old.json", 1);
  save_grid(sandbox, "new.json", 3);
  const std::size_t columns = GENERATE(80U, 200U);
  sandbox.environment["COLUMNS"] = std::to_string(columns);
  for (const char* command :
       {"show new.json", "show new.json --details", "show new.json --pivot from,to",
        "diff old.json new.json", "check old.json new.json"}) {
    const std::string text = sandbox.tallygrind(detail::split_words(command)).output;
    CAPTURE(command, text.substr(0, 1500));
    CHECK(widest_line(text) <= columns);
    for (int cell = 0; cell < 100; cell += 11) {
      CHECK_THAT(text, has(fmt::format("3,000,000,{:03}", 3 * cell)));
    }
  }
}

TEST_CASE("colour shows on a terminal only and never with NO_COLOR") {
  Sandbox sandbox;
  save({{costing("b", 100)}}, sandbox.path("old.json"));
  save({{costing("b", 200)}}, sandbox.path("new.json"));
  sandbox.environment["TERM"] = "xterm";
  sandbox.environment.erase("NO_COLOR");
  const Words words{program(), "check", "old.json", "new.json", "--export", "text=saved.txt"};
  const auto on_terminal = [&] {
    return detail::run(sandbox.command({"script", "-qec", detail::quote_words(words), "/dev/null"}))
        .output;
  };
  CHECK_THAT(on_terminal(), has("\033[1;31mGate FAILED"));
  CHECK_THAT(sandbox.read("saved.txt"), has("Gate FAILED") && !has("\033"));
  CHECK_THAT(detail::run(sandbox.command(words)).output, has("Gate FAILED") && !has("\033"));
  sandbox.environment["NO_COLOR"] = "1";
  CHECK_THAT(on_terminal(), has("Gate FAILED") && !has("\033[1"));
}

Words completions(const std::string& line) {
  const std::string script =
      "source <(\"$0\" completion); COMP_WORDS=(tallygrind \"$@\"); COMP_CWORD=$#; _tallygrind; "
      "echo \"${COMPREPLY[*]}\"";
  Words words{"bash", "-c", script, program()};
  detail::append(words, detail::split_words(line));
  return detail::split_words(Sandbox().must_run(words));
}

TEST_CASE("bash completes commands and options and their choices") {
  CHECK(completions("c") == Words{"count", "check", "completion"});
  CHECK(completions("check a b --li") == Words{"--limit"});
  CHECK(completions("count --lang c") == Words{"c++", "c", "cuda"});
  CHECK(completions("diff --format = h") == Words{"html"});
  CHECK(completions("show ''").empty());
  CHECK(completions("exec -- ls --f").empty());
}

TEST_CASE("each help fits 80 columns and has an example") {
  const Sandbox sandbox;
  const Words commands = completions("''");
  REQUIRE(commands.size() > 12);
  for (const std::string& command : commands) {
    if (command == "--version") continue;
    const std::string help = sandbox.must_run({"tallygrind", command, "--help"});
    CAPTURE(help);
    CHECK(widest_line(help) <= 80);
    const std::string example = help.substr(help.find("xample:"));
    CHECK_THAT(example, has(command == "--help" ? "tallygrind count" : "tallygrind " + command));
  }
  CHECK_THAT(sandbox.tallygrind({"show", "x", "--format", "htlm"}).log, has("Did you mean html?"));
}

TEST_CASE("a file given as a statement or a report given to -o is pointed out") {
  const Sandbox sandbox;
  sandbox.write("step.cpp", "");
  CHECK_THAT(sandbox.tallygrind({"count", "step.cpp"}).log, has("use --file step.cpp"));
  CHECK_THAT(sandbox.tallygrind({"diff", "a", "b", "-o", "r.html"}).log,
             has("--export html=r.html"));
}

}  // namespace
}  // namespace tallygrind::test
