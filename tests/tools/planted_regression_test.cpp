#include <random>

#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/suites.hpp"

namespace tallygrind::test {
namespace {

struct Workload {
  std::string name;
  /// Builds it with so many instructions in `hot`, and gives the command that counts it.
  Words (*build)(const Sandbox&, int);
};

std::string hot(int size) {
  return fmt::format("__attribute__((noipa)) void hot(void) {{ {} }}\n", nops(size));
}

Words as_command(const Sandbox& sandbox, const std::string& source) {
  sandbox.write("app.c", source);
  sandbox.must_run({"gcc", "-O2", "-I", source_folder() / "harness/include", "app.c", "-o", "app"});
  return {"exec", "--", "./app"};
}

const std::vector<Workload> workloads{
    {"snippet",
     [](const Sandbox&, int size) -> Words {
       return {"count", "hot();", "--global-setup", hot(size), "-n", "1"};
     }},
    {"symbol",
     [](const Sandbox& sandbox, int size) -> Words {
       sandbox.write("x.c", hot(size));
       sandbox.must_run({"gcc", "-O2", "-shared", "x.c", "-o", "libx.so"});
       return {"count", "--load", "./libx.so", "--symbol", "hot", "--cache-sim"};
     }},
    {"python",
     [](const Sandbox&, int size) -> Words {
       return {"count", fmt::format("sum(range({}))", size), "--lang", "python", "-n", "2"};
     }},
    {"suite",
     [](const Sandbox& sandbox, int size) -> Words {
       build_suite(sandbox, "suite",
                   hot(size) + "TALLYGRIND_BENCHMARK(b) { state.measure([] { hot(); }); }");
       return {"run", "./suite", "--repeats", "2"};
     }},
    {"google",
     [](const Sandbox& sandbox, int size) -> Words {
       sandbox.write("b.cpp", "#include <benchmark/benchmark.h>\n" + hot(size) +
                                  "void b(benchmark::State& s) { for (auto _ : s) hot(); "
                                  "}\nBENCHMARK(b);\nBENCHMARK_MAIN();");
       sandbox.must_run({"g++", "-O2", "b.cpp", "-lbenchmark", "-o", "bench"});
       return {"run", "./bench"};
     }},
    {"command",
     [](const Sandbox& sandbox, int size) {
       return as_command(sandbox, hot(size) + "int main(void) { hot(); }");
     }},
    {"regions", [](const Sandbox& sandbox, int size) {
       return as_command(sandbox,
                         "#include <tallygrind/markers.h>\n" + hot(size) +
                             "int main(void) { TALLYGRIND_START(); hot(); TALLYGRIND_STOP(); }");
     }}};

/// One measurement, in each form that the gate reads.
Words saved_forms(const Sandbox& sandbox, Words command, const std::string& stem) {
  command.insert(command.begin() + 1,
                 {"-o", stem + ".json", "--export", "baseline=" + stem + ".baseline",
                  "--keep-profile", stem + ".out"});
  command.insert(command.begin(), "tallygrind");
  sandbox.must_run(command);
  sandbox.must_run({"gzip", "-k", stem + ".json", stem + ".out"});
  sandbox.write(
      stem + ".crlf",
      "\xEF\xBB\xBF" + detail::replace_all(sandbox.read(stem + ".baseline"), "\n", "\r\n"));
  sandbox.must_run({"tallygrind", "merge", stem + ".json", "-o", stem + ".merged"});
  Words forms;
  for (const char* end :
       {".json", ".baseline", ".json.gz", ".crlf", ".merged", ".out", ".out.gz"}) {
    forms.push_back(stem + end);
  }
  return forms;
}

TEST_CASE("a planted regression never passes whatever the workload and the files and the options") {
  // None of these lifts the limit on instructions, or allows sides that cannot be compared.
  const Words options{"--limit 0",
                      "--limit 2%",
                      "--limit 50",
                      "--limit Ir=1%",
                      "--limit sysCount=none",
                      "--limit time=none",
                      "--allow added,missing,failed",
                      "--allow unstable,incomplete",
                      "--allow nothing_to_compare,unmatched_pattern",
                      "--function-limit *=none",
                      "--noise absent",
                      "--event sysCount",
                      "--by object",
                      "--by file",
                      "--inclusive",
                      "--top 0",
                      "--format json",
                      "--format junit",
                      "--format bencher",
                      "--config lax.toml",
                      "--config sections.toml"};
  const Sandbox sandbox;
  sandbox.write("lax.toml", "limit = 0\nevents = { Ir = '9999%' }\n");
  sandbox.write("sections.toml", "limit = 'none'\n[[benchmark]]\nmatch = '*'\nlimit = '5%'\n");
  std::mt19937 random(9);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  const auto any_of = [&](const Words& choices) { return choices[random() % choices.size()]; };
  for (const Workload& workload : workloads) {
    const Words before =
        saved_forms(sandbox, workload.build(sandbox, 1000), workload.name + "-old");
    const Words after =
        saved_forms(sandbox, workload.build(sandbox, 30'000), workload.name + "-new");
    CHECK(sandbox.tallygrind({"check", before[1], before[0]}).exit_status == 0);
    int regressions = 0;
    for (int trial = 0; trial < 40; ++trial) {
      Words command{"check", any_of(before), any_of(after)};
      for (auto count = random() % 3; count > 0; --count) {
        detail::append(command, detail::split_words(any_of(options)));
      }
      const detail::Outcome outcome = sandbox.tallygrind(command);
      CAPTURE(detail::quote_words(command), outcome.output, outcome.log);
      CHECK(outcome.exit_status != 0);
      regressions += outcome.exit_status == 3 ? 1 : 0;
    }
    CAPTURE(workload.name);
    CHECK(regressions >= 20);
  }
}

}  // namespace
}  // namespace tallygrind::test
