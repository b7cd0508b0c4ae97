#include <algorithm>
#include <tallygrind/tallygrind.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/suites.hpp"

namespace tallygrind::test {
namespace {

Words differences(const Benchmark& before, const Benchmark& after) {
  Words keys;
  for (const Comparison::Condition& condition : diff({{before}}, {{after}}).conditions) {
    keys.push_back(condition.key);
  }
  return keys;
}

TEST_CASE("a result names its commit and the compiler and build of what ran") {
  const Sandbox sandbox;
  sandbox.write(
      "b.cpp",
      "#include <benchmark/benchmark.h>\nvoid b(benchmark::State& s) { for (auto _ : s) { " +
          nops(5) + " } }\nBENCHMARK(b);\nBENCHMARK_MAIN();");
  sandbox.must_run({"sh", "-c",
                    "git init -q; git -c user.name=t -c user.email=t@example.invalid commit -q "
                    "--allow-empty -m one"});
  const auto built_by = [&](const std::string& compiler, const std::string& mode) {
    sandbox.must_run(
        {compiler, "-O2", "-Wl,--build-id=0xc0ffee00", "b.cpp", "-lbenchmark", "-o", "bench"});
    return sandbox.measure(
        {"run", "./bench", "--mode", mode, "--samples", "2", "--min-run-time", "0.001"});
  };
  for (const char* mode : {"count", "time"}) {
    const Benchmark clang = built_by("clang++", mode);
    CHECK(clang.info.context.at("commit") + "\n" == sandbox.must_run({"git", "rev-parse", "HEAD"}));
    CHECK_THAT(clang.info.context.at("benchmark_library"), has("Google Benchmark 1."));
    CHECK(clang.info.context.contains("aslr") == clang.time.has_value());
    CHECK(std::ranges::count(clang.info.code_files, "c0ffee00", &CodeFile::build_id) == 1);
    CHECK(differences(built_by("g++", mode), clang) == Words{"compiler"});
    CHECK_THAT(report({{clang}}, {.format = Format::baseline}),
               has("clang") && !has("c0ffee00") && !has("commit"));
  }
}

TEST_CASE("a difference in variables or warm-up or stack limit is named") {
  const auto counted = [](const Context& env, std::optional<std::int64_t> warm_up = {}) {
    return Benchmark().add(
        Timer({.stmt = nops(1), .env = env}).collect_callgrind({.warm_up = warm_up}));
  };
  CHECK(differences(counted({}), counted({{"GLIBC_TUNABLES", "glibc.malloc.check=0"}})) ==
        Words{"env"});
  CHECK(differences(counted({{"DATA", "/a/words"}}), counted({{"DATA", "/b/words"}})).empty());
  CHECK(differences(counted({}), counted({}, 0)) == Words{"warm_up"});
  const Sandbox sandbox;
  const auto under = [&](const std::string& limit) {
    return parse_result(
               sandbox.must_run({"sh", "-c", "ulimit -S -s $0 && exec \"$@\"", limit, program(),
                                 "count", "std::thread([] {}).join();", "--global-setup",
                                 "#include <thread>", "-n", "3", "--format", "json"}))
        .benchmarks.at(0);
  };
  CHECK(differences(under("8192"), under("65536")) == Words{"stack_limit"});
}

TEST_CASE("what setup leaves at the top of the heap does not fail the gate") {
  const CountingEngine engine = GENERATE(CountingEngine::tally, CountingEngine::callgrind);
  const auto after = [&](const std::string& setup, const std::string& more = "") {
    return Result{{Benchmark().add(
        Timer({.stmt = "void* p = malloc(8000); tallygrind::keep(p); free(p);" + more,
               .setup = setup,
               .global_setup = "#include <cstdlib>"})
            .collect_callgrind({.engine = engine}))}};
  };
  const Result before = after("tallygrind::keep(malloc(4000));");
  CHECK(check(before, after(";"), {{{.limit = Limit{.absolute = 0}}}}).passed());
  CHECK(check(before, after(";", nops(9))).benchmarks[0].events[0].judged().delta == 9);
}

TEST_CASE(
    "a child process makes a count incomplete only if it may have done the statement's work") {
  const auto is_complete = [](const std::string& setup, const std::string& statement) {
    return Timer({.stmt = statement,
                  .setup = setup,
                  .global_setup =
                      "#include <sys/syscall.h>\n#include <sys/wait.h>\n#include <unistd.h>"})
        .collect_callgrind({.number = 2})
        .complete;
  };
  CHECK(is_complete("if (fork() == 0) _exit(0); wait(0);", nops(1)));
  CHECK_FALSE(is_complete("if (fork() == 0) pause();", nops(1)));
  CHECK_FALSE(
      is_complete("", "if (syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0) _exit(0); wait(0);"));
}

TEST_CASE("a program stays loaded for further requests and any exception spares the other cases") {
  const Sandbox sandbox;
  build_suite(sandbox, "suite",
              "#include <cstdio>\nstatic const int start = fclose(fopen(\"" +
                  sandbox.path("started").string() + R"(", "w"));
    TALLYGRIND_BENCHMARK(a) { state.measure([] { NOPS(3); }); }
    TALLYGRIND_BENCHMARK(b) { fputs("rude", stderr); state.measure([] { NOPS(4); }); }
    TALLYGRIND_BENCHMARK(c) { state.measure([] { NOPS(5); }); })");
  BenchmarkPrograms programs({sandbox.path("suite")});
  CHECK(programs.run({.filters = {"a"}}).benchmarks.at(0).counts->per_iteration() == 3);
  std::filesystem::remove(sandbox.path("started"));
  CHECK(programs.run({.filters = {"c"}}).benchmarks.at(0).counts->per_iteration() == 5);
  CHECK_FALSE(std::filesystem::exists(sandbox.path("started")));

  const auto refuse = [](std::string_view text) {
    if (text == "rude") throw std::out_of_range("rude");
  };
  for (const bool fork : {true, false}) {
    const Result result =
        BenchmarkPrograms({sandbox.path("suite")}, {.on_output = refuse}).run({}, {.fork = fork});
    CHECK(result.benchmarks.at(1).reason == "rude");
    CHECK(result.benchmarks.at(2).status == Status::ok);
  }
}

TEST_CASE("the library's errors name its options and no flag") {
  try {
    count_command({.command = {"false"}});
    FAIL("it was counted");
  } catch (const Error& error) {
    CHECK(error.options() == Words{"expect_exit 1", "env"});
    CHECK_THAT(error.what(), !has("--"));
  }
}

}  // namespace
}  // namespace tallygrind::test
