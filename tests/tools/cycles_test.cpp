#include "stats/counts/cycles.hpp"

#include <algorithm>
#include <cmath>
#include <tallygrind/gate.hpp>
#include <tallygrind/report.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/suites.hpp"

namespace tallygrind::test {
namespace {

/// One lap of the loop runs `assembly`, which may change rax, rcx, rdx, rsi, rdi, xmm0 and xmm1.
CallgrindStats cycles_of(const Sandbox& sandbox, const std::string& assembly, int number = 1000) {
  return sandbox
      .measure(
          {"count", "--cycles", "-n", std::to_string(number), "--global-setup",
           "char buffer[8192];",
           fmt::format(
               R"(asm volatile("{}" ::: "rax", "rcx", "rdx", "rsi", "rdi", "r11", "xmm0", "xmm1", "memory");)",
               assembly)})
      .counts.value();
}

TEST_CASE("cycles price each class of instruction, and chains") {
  struct Case {
    const char* assembly;
    const char* cause;
    double cycles;
  };
  const Sandbox sandbox;
  for (const auto& [assembly, cause, cycles] :
       {Case{".rept 40; mov $1, %%eax; .endr", "CyclesIssue", 10},
        {".rept 10; imul %%rax, %%rax; .endr", "Cycles", 30},
        {".rept 10; imul $3, %%rcx, %%rax; .endr", "Cycles", 10},
        {".rept 4; sqrtsd %%xmm0, %%xmm0; .endr", "Cycles", 80},
        {".rept 4; sqrtpd %%xmm1, %%xmm0; .endr", "CyclesIssue", 28},
        {"lock incl buffer(%%rip)", "CyclesLock", 12},
        {"mov $110, %%eax; syscall", "CyclesSystem", 400},
        {"lea buffer(%%rip), %%rdi; mov $6400, %%ecx; rep stosb", "Cycles", 225}}) {
    const CallgrindStats stats = cycles_of(sandbox, assembly);
    CAPTURE(assembly, stats.per_iteration(cause));
    // The empty loop's one cycle is taken off.
    CHECK(std::abs(stats.per_iteration(cause) - cycles) <= 2);
    Cost sum = 0;
    for (const char* part : {"Issue", "Chain", "Miss", "Branch", "Lock", "System"}) {
      sum += stats.total(std::string("Cycles") + part);
    }
    CHECK(sum == stats.total("Cycles"));
  }
}

TEST_CASE("the verdict says when fewer instructions take more cycles") {
  const Sandbox sandbox;
  const char* const setup =
      "std::mt19937 random; std::vector<unsigned> all(20000); unsigned sum = 0;"
      "for (auto& each : all) each = random() % 256;";
  const auto count = [&](const std::string& step, Words more) {
    more.insert(more.begin(),
                {"count", "-n", "2", "--name", "sum", "--global-setup", "#include <random>",
                 "--setup", setup, "for (unsigned each : all) {" + step + "}"});
    return Result{{sandbox.measure(more)}};
  };
  const std::string pin = R"(asm volatile("" : "+r"(sum));)";
  const std::string branch = "if (each >= 128) { sum += each; " + pin + "}";
  const Result before = count("sum += each & -(each >> 7);" + pin, {"--cycles"});
  const Result after = count(branch, {"--cycles", "-o", "new.json"});
  CHECK_THAT(report(check(before, after), {.format = Format::markdown}),
             has("Gate passed: 1 improved; instructions and cycles disagree: -") &&
                 has(" mispredictions"));
  CHECK(check(before, after, {{{.events = {{"Cycles", Limit::parse("5%")}}}}}).has_regression());
  CHECK_THAT(sandbox.tallygrind({"annotate", "new.json", "--asm"}).output, has("  cmp e"));

  const CallgrindStats& counts = after.benchmarks[0].counts.value();
  CHECK(count(branch, {"--cycles"}).benchmarks[0].counts->total("Cycles") ==
        counts.total("Cycles"));
  const Result simulated = count(branch, {"--cache-sim"});
  CHECK(simulated.benchmarks[0].counts->total() == counts.total());
  for (const char* event : {"Dr", "Dw", "I1mr", "D1mr", "ILmr", "DLmr", "DLmw"}) {
    CAPTURE(event);
    CHECK(simulated.benchmarks[0].counts->per_iteration(event) == counts.per_iteration(event));
  }
  // The stores of the request that starts a count are in it here, and under Callgrind those of the
  // one that ends it. They lie in one line.
  CHECK(std::abs(simulated.benchmarks[0].counts->total("D1mw") - counts.total("D1mw")) <= 1);
  CHECK_THAT(
      sandbox.tallygrind({"annotate", "new.json", "--event", "Cycles"}).output,
      has("Waits on") && has("  branch  ") && has("\nbranch: The core guesses") && !has("miss:"));
  CHECK(sandbox.tallygrind({"count", ";", "--cycles", "--reader", "annotate"}).exit_status == 2);
}

TEST_CASE("cycles are not rounded away in few iterations") {
  const Sandbox sandbox;
  const std::string additions = ".rept 500; inc %%rax; inc %%rcx; inc %%rdx; inc %%rsi; .endr";
  for (const int number : {1, 2, 100}) {
    CHECK(std::abs(cycles_of(sandbox, additions, number).per_iteration("Cycles") - 500) < 15);
  }
}

TEST_CASE("a short chain has its cycles in few iterations, and the result can be read again") {
  const Sandbox sandbox;
  for (const char* number : {"10", "100"}) {
    const auto cycles = [&](const std::string& statement) {
      sandbox.measure({"count", statement + "tallygrind::keep(x);", "--setup",
                       "unsigned long x = 3, d = 5; tallygrind::keep(d);", "--cycles", "-n", number,
                       "-o", "it.json"});
      return load(sandbox.path("it.json")).benchmarks.at(0).counts->per_iteration("Cycles");
    };
    CAPTURE(number);
    CHECK(cycles("x += d;") < 2);
    CHECK(std::abs(cycles("x = x * x + 1; x = x * x + 1;") - 8) < 1.5);
  }
}

TEST_CASE("no cause of cycles is negative, however little a case does") {
  const Sandbox sandbox;
  build_suite(sandbox, "suite", R"(
    #include <tallygrind/suite.hpp>
    volatile long sink;
    TALLYGRIND_BENCHMARK(nothing) { state.measure([] {}); }
    TALLYGRIND_BENCHMARK(store) { state.measure([] { sink = 1; }); }
    TALLYGRIND_BENCHMARK(chain) { state.measure([] { sink = sink * sink; }); })");
  for (const char* number : {"1", "3", "200"}) {
    sandbox.must_run({program(), "run", "./suite", "--cycles", "-n", number, "-o", "all.json"});
    for (const Benchmark& benchmark : load(sandbox.path("all.json")).benchmarks) {
      double sum = 0;
      for (const detail::CycleCause& cause : detail::cycle_causes) {
        CAPTURE(number, benchmark.info.name, cause.event);
        CHECK(benchmark.counts->per_iteration(cause.event) >= 0);
        sum += benchmark.counts->per_iteration(cause.event);
      }
      CHECK(std::abs(benchmark.counts->per_iteration("Cycles") - sum) < 1e-9);
    }
  }
}

const std::string chasing = R"(
  #include <vector>
  std::vector<unsigned> next(1 << 16);
  [[gnu::noipa]] unsigned chase(unsigned mask) {
    unsigned at = 0;
    for (unsigned i = 0; i < 5000; ++i) at = next[at] & mask;
    return at;
  }
  [[gnu::noipa]] unsigned near() { return chase(255) + 1; }
  [[gnu::noipa]] unsigned far() { return chase(65535) + 1; }
  void fill() { for (unsigned i = 0; i < next.size(); ++i) next[i] = (i * 20077 + 12345) % 65536; }
)";

TEST_CASE("each caller has the cycles of its own calls, whichever engine counts") {
  const Sandbox sandbox;
  const auto count = [&](const std::string& engine) {
    return sandbox.measure({"count", "near(); far();", "--global-setup", chasing, "--setup",
                            "fill();", "-n", "3", "--cycles", "--engine", engine, "-o", "it.json"});
  };
  const CallgrindStats own = count("tally").counts.value();
  const auto with_calls = [&](const std::string& name, const char* event) {
    return std::ranges::find(own.profile.functions, name, &Profile::Function::name)
        ->inclusive[own.profile.find_event(event).value()];
  };
  CHECK(with_calls("near()", "Ir") == with_calls("far()", "Ir"));
  CHECK(with_calls("far()", "Cycles") > 2 * with_calls("near()", "Cycles"));
  CHECK(with_calls("far()", "D1mr") > 100 * with_calls("near()", "D1mr"));

  const Benchmark reference = count("callgrind");
  CHECK(reference.info.context.at("engine") == "callgrind");
  CHECK(reference.info.context.at("cycle_model") == "2");
  for (const char* event : {"Ir", "Cycles", "CyclesMiss", "Dr", "Dw", "D1mr", "DLmr", "Bc"}) {
    CAPTURE(event);
    CHECK(reference.counts->per_iteration(event) == own.per_iteration(event));
  }
  CHECK_THAT(sandbox.tallygrind({"annotate", "it.json", "--asm"}).output, has("10,000"));
}

}  // namespace
}  // namespace tallygrind::test
