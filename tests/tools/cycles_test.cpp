#include <cmath>
#include <tallygrind/gate.hpp>
#include <tallygrind/report.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

/// One lap of the loop runs `assembly`, which may change rax, rcx, rdx, rsi, rdi, xmm0 and xmm1.
CallgrindStats cycles_of(const Sandbox& sandbox, const std::string& assembly) {
  return sandbox
      .measure(
          {"count", "--cycles", "-n", "1000", "--global-setup", "char buffer[8192];",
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
        {".rept 4; sqrtsd %%xmm0, %%xmm0; .endr", "Cycles", 72},
        {".rept 4; sqrtsd %%xmm1, %%xmm0; .endr", "CyclesIssue", 28},
        {"lock incl buffer(%%rip)", "CyclesLock", 18},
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
  CHECK(simulated.benchmarks[0].counts->total("EstCycles") == counts.total("EstCycles"));
  CHECK(sandbox.tallygrind({"count", ";", "--cycles", "--reader", "annotate"}).exit_status == 2);
}

TEST_CASE("misses cost most in a chase of pointers, and least in order") {
  const Sandbox sandbox;
  const char* const setup =
      "const unsigned size = 1 << 16; std::vector<unsigned> next(size); unsigned at = 0;"
      "for (unsigned i = 0; i < size; ++i) next[i] = (i * 20077 + 12345) % size;";
  const auto cycles_a_miss = [&](const std::string& step) {
    const CallgrindStats stats = sandbox
                                     .measure({"count", "--cycles", "-n", "1", "--global-setup",
                                               "#include <vector>", "--setup", setup,
                                               "for (unsigned i = 0; i < size; ++i) {" + step +
                                                   R"(asm volatile("" : "+r"(at));})"})
                                     .counts.value();
    return stats.per_iteration("CyclesMiss") / stats.per_iteration("D1mr");
  };
  CHECK(std::round(cycles_a_miss("at = next[at];")) == 18);
  CHECK(std::round(cycles_a_miss("at += next[i * 20077 % size];")) == 2);
  CHECK(std::round(cycles_a_miss("at += next[i];")) == 1);
}

}  // namespace
}  // namespace tallygrind::test
