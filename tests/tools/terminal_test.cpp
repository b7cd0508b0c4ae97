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
        "diff old.json new.json --details", "check old.json new.json --details"}) {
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

/// What bash offers for the last word of `line`.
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
  CHECK(completions("t") == Words{"table"});
  CHECK(completions("count --ti") == Words{"--timeout"});
  CHECK(completions("check a b --li") == Words{"--limit"});
  CHECK(completions("count --lang c") == Words{"c++", "c", "cuda"});
  CHECK(completions("diff --format = h") == Words{"html"});
  CHECK(completions("show ''").empty());
  CHECK(completions("exec -- ls --f").empty());
}

/// Types each argument and a tab into an interactive shell, and prints the line that this gives.
constexpr const char* typist = R"(zmodload zsh/zpty
zpty shell "$1"
shift
for line; do
  zpty -w shell "$line"$'\t\C-aprintf "<%s>" \C-e; printf "%s%s\\n" EN D'
  zpty -r shell text '*END*'
  print -r -- ${text//[$'\r\n']}
done
zpty -d shell)";

TEST_CASE("a tab completes the same in bash and zsh") {
  Sandbox sandbox;
  sandbox.environment["PATH"] =
      program().parent_path().string() + ":" + sandbox.environment["PATH"];
  sandbox.environment["HOME"] = sandbox.environment["ZDOTDIR"] = sandbox.path();
  sandbox.environment["TERM"] = "vt100";
  sandbox.write("report.html", "");
  sandbox.write(".bashrc", "source <(tallygrind completion bash)");
  sandbox.write("functions/_tallygrind", sandbox.must_run({"tallygrind", "completion", "zsh"}));
  sandbox.write(".zshrc", "bindkey -e; fpath+=~/functions; autoload compinit; compinit -u -D");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"cou", "<count>"},
      {"history fi", "<history><fill>"},
      {"history add --pu", "<add><--push>"},
      {"count --mode b", "<--mode><both>"},
      {"show --format=ju", "<--format=junit>"},
      {"show --export ht", "<--export><html=>"},
      {"show --export html=rep", "<--export><html=report.html>"},
      {"show rep", "<show><report.html>"},
      {"exec -- ls --who", "<ls><--who>"}};
  const std::string shell = GENERATE("bash --rcfile .bashrc -i", "zsh -d -i");
  Words words{"zsh", "-fc", typist, "typist", shell};
  for (const auto& [typed, completed] : cases) words.push_back("tallygrind " + typed);
  const std::string screen = sandbox.must_run(words);
  for (const auto& [typed, completed] : cases) CHECK_THAT(screen, has(completed + "END"));
}

TEST_CASE("fish completes commands and options and their choices") {
  Sandbox sandbox;
  sandbox.environment["HOME"] = sandbox.path();
  sandbox.write("report.html", "");
  sandbox.write("script.fish", sandbox.must_run({"tallygrind", "completion", "fish"}));
  const auto offered = [&](const std::string& line) {
    return sandbox.must_run({"fish", "--no-config", "-c",
                             "source script.fish; complete -C $argv[1]", "tallygrind " + line});
  };
  CHECK(offered("cou") == "count\tCount the instructions of a snippet, or time it.\n");
  CHECK_THAT(offered("history "), has("fill\t") && !has("count") && !has("report.html"));
  CHECK_THAT(offered("history add --"), has("--push\t") && !has("--setup"));
  CHECK_THAT(offered("count --ti"), has("--timeout\t") && !has("--time\t"));
  CHECK_THAT(offered("count --mode "), has("both\t") && !has("report.html"));
  CHECK_THAT(offered("show --export ht"), has("html=\t"));
  CHECK_THAT(offered("show --export html=rep"), has("html=report.html"));
  CHECK_THAT(offered("show rep"), has("report.html"));
  CHECK_THAT(offered("exec -- ls --w"), !has("--whole"));
}

TEST_CASE("the help teaches one way to ask for a timing") {
  const Sandbox sandbox;
  CHECK_THAT(sandbox.must_run({"tallygrind", "--help"}), !has("\n  time "));
  CHECK_THAT(sandbox.must_run({"tallygrind", "count", "--help"}),
             has("--mode MODE") && !has("--time "));
  CHECK_THAT(sandbox.must_run({"tallygrind", "time", "--help"}),
             has("count --mode time") && has("--adaptive") && !has("--cycles"));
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
