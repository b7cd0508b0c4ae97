#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

TEST_CASE("count prints the table and saves the fixed keys") {
  const Sandbox sandbox;
  const auto outcome =
      sandbox.tallygrind({"count", nops(12), "-n", "1000", "--name", "twelve", "--time",
                          "--min-run-time", "0.01", "-o", "r.json", "--keep-profile", "raw"});
  REQUIRE(outcome.exit_status == 0);
  CHECK_THAT(outcome.output, has(nops(12)) && has("All  Noisy symbols removed") &&
                                 has("Instructions") && has("Baseline") &&
                                 has("1,000 runs per measurement, 1 thread") &&
                                 has("(statement)") && has("Median:"));
  CHECK(sandbox.tallygrind({"show", "r.json"}).output == outcome.output);
  CHECK(sandbox.tallygrind({"show", "r.json", "--format", "json"}).output ==
        sandbox.read("r.json"));

  const detail::JsonValue json = parse_json(sandbox.read("r.json"));
  CHECK(json.at("format").text() == "tallygrind");
  for (const char* key : {"valgrind", "compiler", "libc", "cpu"}) {
    CHECK_FALSE(json.at("context").at(key).text().empty());
  }
  const detail::JsonValue& benchmark = json.at("benchmarks").items().at(0);
  CHECK(benchmark.at("name").text() == "twelve");
  CHECK(benchmark.at("number").number() == 1000);
  const detail::JsonValue& counts = benchmark.at("counts");
  CHECK(counts.at("per_iteration").number() == 12);
  CHECK(counts.at("denoised").number() - counts.at("baseline").number() == 12'000);
  CHECK(counts.at("stable").boolean());
  CHECK(counts.at("functions").items().at(0).at("self").number() == counts.at("total").number());
  CHECK(benchmark.at("time").at("median_ns").number() > 0);
  CHECK(static_cast<double>(read_profile(sandbox.path("raw")).total()[0]) ==
        counts.at("total").number());
  CHECK(sandbox.leftovers().empty());
}

TEST_CASE("a snippet file works as people save it") {
  const Sandbox sandbox;
  sandbox.write("my cases/work.h", "#define WORK " + nops(6));
  sandbox.write("my cases/marked.cpp",
                "\xEF\xBB\xBF#include \"work.h\"\r\n// tallygrind: setup\r\nWORK\r\n// tallygrind: "
                "statement\r\nWORK // twice\r\nWORK");
  const Benchmark marked = sandbox.measure({"count", "--file", "my cases/marked.cpp"});
  CHECK(marked.info.name == "marked");
  CHECK(marked.counts->per_iteration() == 12);
  sandbox.write("my cases/plain.c", "#include \"work.h\"\nint class = 0; (void)class; WORK\n");
  CHECK(sandbox.measure({"count", "--file", "my cases/plain.c"}).counts->per_iteration() == 6);
  sandbox.write("typo.cpp", "\n// tallygrind: set-up\n");
  CHECK_THAT(sandbox.tallygrind({"count", "--file", "typo.cpp"}).log,
             has("typo.cpp:2") && has("set-up"));
  sandbox.write("broken.cpp", "#include <cstdio>\n\nint x = 1;\nunknown(x);\n");
  CHECK_THAT(sandbox.tallygrind({"count", "--file", "broken.cpp"}).log, has("broken.cpp:4:1"));
}

TEST_CASE("a loaded symbol needs no compiler and may be C++") {
  Sandbox sandbox;
  sandbox.write("x.cpp", "extern \"C\" void f() { " + nops(10) + " }\nnamespace ns { void g() { " +
                             nops(17) + " } }\nint data;");
  sandbox.must_run(
      {"g++", "-O2", "-fcf-protection=none", "-shared", "-fPIC", "x.cpp", "-o", "libx.so"});
  const std::string valgrind = detail::find_program("valgrind");
  sandbox.environment["PATH"] = "/nowhere";
  const auto load = [&](const std::string& symbol) {
    return Words{"count", "--load", "libx.so", "--symbol", symbol, "--valgrind", valgrind};
  };
  const Benchmark plain = sandbox.measure(load("f"));
  CHECK(plain.counts->per_iteration() == 12);  // With the call and the return.
  CHECK_THAT(all_warnings(plain.info), has("Debug symbols are missing: libx.so"));
  CHECK(sandbox.measure(load("ns::g")).counts->per_iteration() == 19);
  CHECK(sandbox.measure({"time", "--load", "libx.so", "--symbol", "f", "--min-run-time", "0.01"})
            .time->median_ns() > 0);
  for (const char* symbol : {"absent", "data"}) {
    const auto outcome = sandbox.tallygrind(load(symbol));
    CHECK(outcome.exit_status == 1);
    CHECK_THAT(outcome.log, has(symbol) && has("nm -DC"));
  }
}

TEST_CASE("a statement optimised away is a warning") {
  const Sandbox sandbox;
  const auto outcome =
      sandbox.tallygrind({"count", "int y = x * 2; (void)y;", "--setup", "int x = 3;"});
  CHECK(outcome.exit_status == 0);
  CHECK_THAT(outcome.log, has("optimised away") && has("tallygrind::keep"));
  CHECK(sandbox
            .tallygrind(
                {"count", "tallygrind::keep(x); tallygrind::keep(x * 7);", "--setup", "int x = 3;"})
            .log.empty());
}

TEST_CASE("megabytes of output neither hang nor spoil the JSON") {
  const Sandbox sandbox;
  for (const char* command : {"count", "time"}) {
    const Benchmark benchmark = sandbox.measure(
        {command, "fwrite(text, 1, sizeof text, stdout); fwrite(text, 1, sizeof text, stderr);",
         "-n", "20", "--global-setup", "#include <cstdio>\nchar text[200000];"});
    CHECK(benchmark.status == Status::ok);
  }
}

TEST_CASE("progress shows on a terminal only") {
  Sandbox sandbox;
  sandbox.environment["TERM"] = "xterm";
  sandbox.environment["SHELL"] = "/bin/sh";
  sandbox.environment["TALLYGRIND"] = sandbox.command({"tallygrind"}).arguments[0];
  CHECK_THAT(
      sandbox.must_run({"script", "-qec", R"("$TALLYGRIND" count 'asm("nop");')", "/dev/null"}),
      has("compiling") && has("counting"));
  CHECK(sandbox.tallygrind({"count", nops(1)}).log.empty());
}

TEST_CASE("the mode chooses what is measured as the unlisted ways do") {
  const Sandbox sandbox;
  const auto measure = [&](Words words) {
    detail::append(words, {nops(4), "-n", "7", "--samples", "3", "--repeats", "2"});
    return sandbox.measure(words);
  };
  for (const Benchmark& timed : {measure({"count", "--mode", "time"}), measure({"time"})}) {
    CHECK_FALSE(timed.counts);
    REQUIRE(timed.time->processes.size() == 2);
    CHECK(timed.time->processes[0].number_per_run == 7);
    CHECK(timed.time->processes[0].samples_ns.size() == 3);
  }
  for (const Benchmark& both :
       {measure({"count", "--mode", "both"}), measure({"count", "--time"})}) {
    CHECK(both.counts->per_iteration() == 4);
    REQUIRE(both.time->processes.size() == 2);
    CHECK(both.time->processes[0].number_per_run > 7);
  }
  CHECK(sandbox.measure({"count", nops(4), "--mode", "time", "--adaptive"}).time->median_ns() > 0);
}

TEST_CASE("wrong usage exits with 2 and says what is wrong") {
  const Sandbox sandbox;
  const std::vector<std::pair<Words, std::string>> mistakes{
      {{}, "Commands:"},
      {{"cuont"}, "Did you mean count?"},
      {{"count"}, "needs STMT"},
      {{"count", "a", "b"}, "unexpected argument \"b\""},
      {{"count", ";", "--setpu", "x"}, "Did you mean --setup?"},
      {{"count", ";", "-n", "0"}, "must be from 1"},
      {{"count", ";", "-n", "-3"}, "--number"},
      {{"count", ";", "-n"}, "--number"},
      {{"count", ";", "--env", "A"}, "NAME=VALUE"},
      {{"count", ";", "--format", "yaml"}, "not one of"},
      {{"count", ";", "--cxxflags", "'-O2"}, "quote"},
      {{"count", ";", "--samples", "3"}, "needs --mode time"},
      {{"count", ";", "--mode", "both", "--adaptive"}, "needs --mode time"},
      {{"count", ";", "--mode", "time", "--adaptive", "-n", "3"}, "takes no -n"},
      {{"count", ";", "--mode", "time", "--memory"}, "Use --mode both"},
      {{"time", ";", "--mode", "count"}, "no option --mode"},
      {{"time", ";", "--min-run-time", "nan"}, "not a number"},
      {{"count", ";", "--load", "x.so", "--symbol", "f"}, "Options for this: --load"}};
  for (const auto& [arguments, message] : mistakes) {
    const auto outcome = sandbox.tallygrind(arguments);
    CHECK_THAT(outcome.log, has(message));
    CHECK(outcome.exit_status == 2);
  }
}

TEST_CASE("odd but valid arguments are taken as they are") {
  const Sandbox sandbox;
  CHECK(sandbox.measure({"count", ""}).counts->per_iteration() == 0);
  const Benchmark benchmark =
      sandbox.measure({"count", "--cxxflags=", "--cxxflags", "-O0", "--name", "[a,b]", "--setup",
                       "int x = 0;", "-n", "1e3", "--", "--x"});
  CHECK(benchmark.info.name == "[a,b]");
  CHECK(benchmark.info.stmt == "--x");
  CHECK(benchmark.counts->number == 1000);
}

TEST_CASE("doctor says what works and how to get the rest") {
  const Sandbox sandbox;
  const auto healthy = sandbox.tallygrind({"doctor"});
  CHECK(healthy.exit_status == 0);
  CHECK_THAT(healthy.output,
             has("ok   count with g++") && has("ok   count with clang++") && has("valgrind-3."));
  const auto ill = sandbox.tallygrind({"doctor", "--valgrind", "/nowhere/valgrind"});
  CHECK(ill.exit_status == 1);
  CHECK_THAT(ill.output, has("apt install valgrind") && has("ok   time"));
}

}  // namespace
}  // namespace tallygrind::test
