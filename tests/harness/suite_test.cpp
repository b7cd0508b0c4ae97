#include <csignal>

#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/suites.hpp"

namespace tallygrind::test {
namespace {

TEST_CASE("a case counts its body and not its setup") {
  const std::string command = GENERATE("g++ -O2", "g++ -O0", "clang++ -O2");
  CAPTURE(command);
  const Sandbox sandbox;
  build_suite(sandbox, "s", R"(
    TALLYGRIND_BENCHMARK(plain) { NOPS(5000); state.set_bytes(64); state.measure([] { NOPS(1000); }); NOPS(300); }
    TALLYGRIND_BENCHMARK(fresh) {
      state.measure([] { NOPS(7000); return std::string(100, 'x'); }, [](std::string&) { NOPS(1000); });
    })",
              command);
  const SuiteOutcome run = run_suite(sandbox, "s -n 7 --mode both --min-run-time 0.01");
  CHECK(run.count("plain") == 1000);
  CHECK(run.count("fresh") == 1000);
  CHECK(run["plain"].info.bytes == 64);
  CHECK(run["fresh"].time->median_ns() > 0);
  CHECK(detail::contains(run.outcome.log, "without optimisation") == command.ends_with("-O0"));
  CHECK(run_suite(sandbox, "s --reader annotate").count("fresh") == 1000);
}

TEST_CASE("grids give stable names with tags and can be selected and pivoted") {
  const Sandbox sandbox;
  build_suite(sandbox, "s", R"(
    TALLYGRIND_BENCHMARK(gather, (rows({"M", "N"}, {{8, 8}, {16, 2}}).tag("short") + (values("M", {8, 64}) * values("N", {8})).tag("long").number(3))
                                 * values("device", {"cpu", "cuda"})) {
      if (state.text("device") == "cuda") state.skip("no card");
      state.measure([size = state.integer("M") * state.integer("N")] { for (long i = 0; i < size; ++i) NOPS(1); });
    }
    TALLYGRIND_SUITE(suite) {
      for_types<unsigned char, long>("from", [&]<typename From>(Grid from) {
        for_types<float, bool>("to", [&]<typename To>(Grid to) {
          suite.add("copy", from * to * values("scale", {0.5}), [](State& state) {
            state.measure([] { for (unsigned i = 0; i < 10 * (sizeof(From) + sizeof(To)); ++i) NOPS(1); });
          });
        });
      });
      suite.add("random", sample(30, 7, {uniform("a", 1, 9), log_uniform("b", 1, 4096), weighted("c", {{"x", 1}, {"never", 0}})},
                                 [](const Parameters& p) { return p.integer("a") <= p.integer("b"); }), [](State& state) { state.skip(""); });
    })");
  const auto list = [&](const std::string& options) {
    return sandbox.must_run(detail::split_words("tallygrind run s --list " + options));
  };
  CHECK(list("--tag short --tag long") ==
        "gather/M=8/N=8/device=cpu\tshort,long\ngather/M=8/N=8/device=cuda\tshort,long\n");
  CHECK(list("--filter '*int64*bool*'") == "copy/from=int64/to=bool/scale=0.5\n");
  const SuiteOutcome random = run_suite(sandbox, "s --filter random");
  REQUIRE(random.result.benchmarks.size() == 30);
  for (const Benchmark& benchmark : random.result.benchmarks) {
    const auto& parameters = benchmark.info.parameters;
    CHECK(std::stoi(parameters.at(0).second) <= std::min(9, std::stoi(parameters.at(1).second)));
    CHECK(parameters.at(2).second == "x");
  }

  const SuiteOutcome gather = run_suite(sandbox, "s --filter gather");
  CHECK(gather.outcome.exit_status == 0);
  CHECK(gather["gather/M=16/N=2/device=cuda"].reason == "no card");
  CHECK(gather["gather/M=64/N=8/device=cpu"].counts->number == 3);
  const std::string table =
      sandbox.must_run({"tallygrind", "run", "s", "--filter", "copy", "--pivot", "from,to"});
  CHECK_THAT(table, has("copy/scale=0.5: Instructions") && has("from \\ to"));
  const std::string row(detail::split_lines(table).back());
  CHECK(row.find("int64") < row.find("(worst)"));
  CHECK(row.find("(worst)") < row.find("(best)"));

  for (const char* nothing : {"--filter absent", "--tag shrot", "--filter copy --tag short",
                              "--filter copy --filter absent", "s"}) {
    CHECK(run_suite(sandbox, std::string("s ") + nothing).outcome.exit_status == 1);
  }
  CHECK_THAT(run_suite(sandbox, "/bin/true").outcome.log,
             has("is not a tallygrind suite") && has("tallygrind exec"));
}

/// Each case's count follows the addresses it gets, and would follow the cases before it.
const std::string sensitive_cases = R"(
  #include <cstdlib>
  #include <cstring>
  #include <unordered_map>
  int cases_run = 0;
  TALLYGRIND_BENCHMARK(map, sample(200, 1, {uniform("n", 1, 300)})) {
    std::vector<void*> keys{&state};
    for (long i = ++cases_run + state.integer("n") % 20; i > 0; --i) keys.push_back(malloc(state.integer("n")));
    state.measure([&] { std::unordered_map<void*, int> map; for (void* key : keys) ++map[key]; keep(map); keep(getenv("X")); });
  })";

TEST_CASE("200 cases give one baseline at any -j and in shards") {
  Sandbox sandbox;
  build_suite(sandbox, "s", sensitive_cases);
  const auto baseline = [&](const std::string& command) {
    return sandbox.must_run(detail::split_words("tallygrind " + command + " --format baseline"));
  };
  const std::string serial = baseline("run s -n 3 -j1 -o all.json");
  CHECK(parse_result(serial).benchmarks.size() == 200);
  const bool same_in_parallel = baseline("run s -n 3 -j2") == serial;
  CHECK(same_in_parallel);
  for (const int shard : {1, 2, 3}) {
    sandbox.environment["PADDING"] += std::string(777, 'x');
    baseline(fmt::format("run s -n 3 --shard {0}/3 -o {0}.json", shard));
  }
  const bool same_in_shards = baseline("merge 3.json 1.json 2.json -o merged.json") == serial;
  CHECK(same_in_shards);
  const Result all = load(sandbox.path("all.json"));
  CHECK(load(sandbox.path("merged.json")).benchmarks.at(100).info.name ==
        all.benchmarks.at(100).info.name);
  const Benchmark& last = all.benchmarks.back();
  for (const char* alone : {"", " --no-fork"}) {
    CHECK(run_suite(sandbox, "s -n 3 --filter " + last.info.name + alone).count(last.info.name) ==
          last.counts->per_iteration());
  }

  CHECK_THAT(sandbox.tallygrind({"merge", "1.json", "3.json"}).log, has("shard 2/3 is missing"));
  sandbox.write("again.json", sandbox.read("2.json"));
  CHECK_THAT(sandbox.tallygrind({"merge", "1.json", "2.json", "again.json", "3.json"}).log,
             has("shard 2/3 is there twice"));
  sandbox.write("again.json", detail::replace_all(sandbox.read("2.json"), "glibc 2", "glibc 9"));
  CHECK_THAT(sandbox.tallygrind({"merge", "1.json", "again.json", "3.json"}).log,
             has("Shards 1 and 2 differ in libc"));
  CHECK_THAT(sandbox.tallygrind({"check", "base.json", "1.json", "--accept"}).log,
             has("one shard"));
}

const std::string troubled_cases = R"(
  #include <cstdio>
  #include <cstdlib>
  #include <stdexcept>
  #include <unistd.h>
  TALLYGRIND_BENCHMARK(first) { state.measure([] { NOPS(1); }); }
  TALLYGRIND_BENCHMARK(crashes) { state.measure([] { volatile int* volatile p = nullptr; *p = 1; }); }
  TALLYGRIND_BENCHMARK(throws) { state.integer("absent"); }
  TALLYGRIND_BENCHMARK(exits) { state.measure([] { exit(0); }); }
  TALLYGRIND_BENCHMARK(forgets) { (void)state; }
  TALLYGRIND_BENCHMARK(verifies) { state.measure([] { NOPS(1); }); throw std::runtime_error("wrong answer"); }
  TALLYGRIND_BENCHMARK(spawns) { state.measure([] { keep(system("true")); }); }
  TALLYGRIND_BENCHMARK(hangs) { fclose(fopen("started", "w")); keep(fork()); state.measure([] { for (;;) NOPS(1); }); }
  TALLYGRIND_BENCHMARK(last) { state.measure([] { NOPS(2); }); })";

TEST_CASE("a case that crashes or hangs fails alone") {
  const Sandbox sandbox;
  build_suite(sandbox, "s", troubled_cases);
  for (const std::string way : {"-n 1", "-n 1 --no-fork", "--mode time --min-run-time 0.01"}) {
    CAPTURE(way);
    const SuiteOutcome run =
        run_suite(sandbox, "s --timeout 4 --env MARK=" + sandbox.path("mark").string() + " " + way);
    CHECK(run.outcome.exit_status == 1);
    CHECK(run["first"].status == Status::ok);
    CHECK(run["last"].status == Status::ok);
    CHECK_THAT(run["crashes"].reason, has("SIGSEGV"));
    CHECK_THAT(run["throws"].reason, has("no parameter named absent"));
    CHECK_THAT(run["exits"].reason, has("exit status 0"));
    CHECK_THAT(run["forgets"].reason, has("without calling measure()"));
    CHECK_THAT(run["verifies"].reason, has("wrong answer"));
    CHECK_THAT(run["hangs"].reason, has("timed out"));
    if (way.starts_with("-n")) {
      CHECK_THAT(all_warnings(run["spawns"].info), has("2 child processes"));
    }
    CHECK(eventually([&] { return !is_running(sandbox.path("mark")); }));
    CHECK(sandbox.leftovers().empty());
  }
}

TEST_CASE("Ctrl-C saves the cases that were done") {
  const Sandbox sandbox;
  build_suite(sandbox, "s", troubled_cases);
  detail::Process process(
      sandbox.command({"tallygrind", "run", "s", "-j1", "-n", "1", "-o", "r.json", "--env",
                       "MARK=" + sandbox.path("mark").string()}));
  REQUIRE(eventually([&] { return std::filesystem::exists(sandbox.path("started")); }));
  ::kill(process.id(), SIGINT);
  const SuiteOutcome run{process.wait(), load(sandbox.path("r.json"))};
  CHECK(run.outcome.exit_status == 1);
  CHECK(run.count("first") == 1);
  CHECK_THAT(run["last"].reason, has("interrupted"));
  CHECK(eventually([&] { return !is_running(sandbox.path("mark")); }));
  CHECK(sandbox.leftovers().empty());
}

TEST_CASE("a suite that has threads before its cases gets a process for each") {
  const Sandbox sandbox;
  build_suite(sandbox, "s", R"(
    #include <semaphore.h>
    #include <thread>
    sem_t wake;
    bool started = (sem_init(&wake, 0, 0), std::thread([] { while (sem_wait(&wake) == 0) NOPS(5000); }).detach(), true);
    TALLYGRIND_BENCHMARK(pool, values("threads", {1, 3})) {
      if (getenv("OMP_NUM_THREADS") != state.text("threads")) abort();
      state.measure([] { sem_post(&wake); });
    }
    TALLYGRIND_BENCHMARK(made) { state.measure([] { return sem_post(&wake); }, [](int) { NOPS(1); }); })");

  const SuiteOutcome run = run_suite(sandbox, "s -j2");
  CHECK(static_cast<int>(run.count("pool/threads=1") / 1000) == 5);
  CHECK(run["pool/threads=3"].info.threads == 3);
  CHECK_THAT(all_warnings(run["made"].info), has("pausing thread alone"));
  CHECK(run["pool/threads=3"].status == Status::ok);
}

}  // namespace
}  // namespace tallygrind::test
