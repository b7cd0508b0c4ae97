#include <tallygrind/timer.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

void check_nops_are_exact(const std::string& compiler) {
  for (const char* level : {"-O0", "-O2"}) {
    for (const int k : {0, 1, 1000}) {
      std::string statement;
      for (int i = 0; i < k; ++i) statement += "asm volatile(\"nop\");\n";
      const Timer timer({.stmt = statement, .cxx = compiler, .cxxflags = level});
      for (const std::int64_t number : {1, 7, 10'000}) {
        CAPTURE(level, k, number);
        const CallgrindStats stats = timer.collect_callgrind({.number = number});
        CHECK(stats.per_iteration() == k);
        CHECK(stats.baseline() >= number);
      }
    }
  }
}

TEST_CASE("k nops count as k under g++") { check_nops_are_exact("g++"); }

TEST_CASE("k nops count as k under clang++") { check_nops_are_exact("clang++"); }

TEST_CASE("neither setup nor flags leak into the count") {
  const std::string compiler = GENERATE("g++", "clang++");
  const std::string flags = GENERATE(
      "-O0", "-Os", "-O3 -funroll-loops -falign-loops=32 -Wall -Wextra -Werror -std=c++11");
  CAPTURE(compiler, flags);
  const Timer timer({.stmt = nops(5),
                     .setup = "std::vector<int> v(100); tallygrind::keep(v);" + nops(5003),
                     .global_setup = "#include <vector>",
                     .cxx = compiler,
                     .cxxflags = flags});
  CHECK(timer.collect_callgrind({.number = 7}).per_iteration() == 5);
}

TEST_CASE("the first line of a statement keeps its cost") {
  const Profile profile = Timer({.stmt = nops(9)}).collect_callgrind().profile;
  Cost cost = 0;
  for (const Profile::Line& line : function_named(profile, "(statement)").lines) {
    if (profile.files[line.file] == "<stmt>") cost += line.self[0];
  }
  CHECK(cost >= 900);
}

TEST_CASE("a call costs the call and nothing around it") {
  const std::string compiler = GENERATE("g++", "clang++");
  const Timer timer(
      {.stmt = "f();",
       .global_setup =
           R"(extern "C" void f(); asm(".text; .type f, @function; f: nop; ret; .size f, .-f");)",
       .cxx = compiler,
       .cxxflags = GENERATE("-O0", "-O1", "-O2", "-Os")});
  CHECK(timer.collect_callgrind({.number = 1}).per_iteration() == 3);
}

#ifdef __x86_64__
TEST_CASE("a statement may clobber any register") {
  for (const char* name : {"rbx", "r12", "r15"}) {
    const Timer timer(
        {.stmt = fmt::format(R"(asm volatile("nop" ::: "{}");)", name), .timeout = 30});
    CHECK(static_cast<int>(timer.collect_callgrind().per_iteration()) == 1);
  }
}
#endif

TEST_CASE("keeping a large value does not copy it") {
  const Timer timer({.stmt = "tallygrind::keep(view);",
                     .setup = "std::array<int, 1000> a{}; const auto& view = a;",
                     .global_setup = "#include <array>"});
  CHECK(timer.collect_callgrind().per_iteration() < 1);
}

TEST_CASE("a call saves no simulated misses") {
  const Timer timer({.stmt = "f();",
                     .global_setup = "__attribute__((noinline)) void f() { asm volatile(\"\"); }"});
  const CallgrindStats stats = timer.collect_callgrind({.number = 1, .cache_sim = true});
  CHECK(stats.per_iteration("D1mw") == 0);
  CHECK(stats.per_iteration("D1mr") == 0);
  CHECK(stats.per_iteration("EstCycles") >= stats.per_iteration());
}

TEST_CASE("C snippets are counted") {
  const std::string compiler = GENERATE("", "clang", "g++");
  const Timer timer({.stmt = nops(4) + "tallygrind_keep(new);",
                     .setup = "int new = 0;",
                     .lang = Language::c,
                     .cxx = compiler});
  CHECK(static_cast<int>(timer.collect_callgrind({.number = 1000}).per_iteration()) == 4);
}

TEST_CASE("break and continue end one iteration") {
  const Timer timer({.stmt = "f(); if (++i % 2) break; else continue;",
                     .setup = "int i = 0;",
                     .global_setup = "__attribute__((noinline)) void f() { asm volatile(\"\"); }"});
  CHECK(function_named(timer.collect_callgrind({.number = 50}).profile, "f()").calls == 50);
}

TEST_CASE("allocations are counted and are not noise") {
  const Timer timer({.stmt = "int* p = new int; void* q = aligned_alloc(16, 64); "
                             "tallygrind::keep(p); tallygrind::keep(q); delete p; free(q);" +
                             nops(100),
                     .global_setup = "#include <cstdlib>"});
  const CallgrindStats stats = timer.collect_callgrind();
  CHECK(stats.allocator()->allocations_per_iteration == 2);
  CHECK(stats.allocator()->share > 0.5);
  CHECK(stats.allocator()->share < 1 - 100 / stats.per_iteration());
  CHECK(stats.denoised() == stats.total());
}

TEST_CASE("lazy binding is removed as noise when there is no warm-up") {
  const Timer timer({.stmt = "tallygrind::keep(getuid());",
                     .global_setup = "#include <unistd.h>",
                     .ldflags = "-Wl,-z,lazy"});
  const CallgrindStats cold = timer.collect_callgrind({.warm_up = 0});
  CHECK(cold.total() - cold.denoised() > 300);
  const CallgrindStats warm = timer.collect_callgrind();
  CHECK(warm.total() == warm.denoised());
  CHECK(warm.per_iteration("sysCount") == 1);
}

TEST_CASE("simulations add their events beside the same instructions") {
  const Timer timer({.stmt = "for (int i = 0; i < 1024; ++i) data[i * 64] = 1;",
                     .global_setup = "alignas(64) volatile char data[1024 * 64];"});
  const CallgrindStats stats = timer.collect_callgrind({.cache_sim = true, .branch_sim = true});
  CHECK(stats.total() == timer.collect_callgrind().total());
  // 64 KiB of lines: all miss a 32 KiB first level, none the last.
  CHECK(static_cast<int>(stats.per_iteration("D1mw")) == 1024);
  CHECK(static_cast<int>(stats.per_iteration("DLmw")) == 0);
  CHECK(stats.per_iteration("Bc") > 100);
  CHECK(stats.total("EstCycles") ==
        stats.total() + 10 * (stats.total("I1mr") + stats.total("D1mr") + stats.total("D1mw")) +
            100 * (stats.total("ILmr") + stats.total("DLmr") + stats.total("DLmw")));
}

TEST_CASE("both readers give the same functions") {
  const bool simulate = GENERATE(false, true);
  const Timer timer({.stmt = "std::map<std::string, int> m; for (int i = 0; i < 20; ++i) "
                             "m[std::to_string(i * 7919)] = fib(i % 6); tallygrind::keep(m);",
                     .global_setup = "#include <map>\n#include <string>\nint fib(int n) { return n "
                                     "< 2 ? n : fib(n - 1) + fib(n - 2); }",
                     .cxxflags = simulate ? "-O0" : "-O2"});
  const CallgrindStats native =
      timer.collect_callgrind({.cache_sim = simulate, .engine = CountingEngine::callgrind});
  const CallgrindStats annotated =
      timer.collect_callgrind({.cache_sim = simulate, .reader = Reader::annotate});
  REQUIRE(native.stats().size() > 10);
  REQUIRE(annotated.profile.events == native.profile.events);
  for (const std::string& event : native.profile.events) {
    CHECK(annotated.stats({.event = event}) == native.stats({.event = event}));
    CHECK(annotated.stats({.inclusive = true, .event = event}) ==
          native.stats({.inclusive = true, .event = event}));
  }
  CHECK(annotated.per_iteration() == native.per_iteration());
  CHECK(annotated.info.context == native.info.context);
}

TEST_CASE("dumps that the statement asks for lose nothing") {
  const Timer timer({.stmt = nops(1000) + "CALLGRIND_DUMP_STATS;",
                     .global_setup = "#include <valgrind/callgrind.h>"});
  CHECK(timer.collect_callgrind({.number = 5}).per_iteration() >= 1000);
}

TEST_CASE("each way of timing gives the shape it promises") {
  // A sleep has a floor on any machine under any load; nothing here bounds it from above.
  const Timer timer({.stmt = "usleep(1000);", .global_setup = "#include <unistd.h>"});
  const Measurement once = timer.timeit(20);
  CHECK(once.samples_ns().size() == 1);
  CHECK(once.number_per_run() == 20);
  const Measurement blocked = timer.blocked_autorange({.min_run_time = 0.05, .repeats = 2});
  CHECK(blocked.processes.size() == 2);
  CHECK(blocked.samples_ns().size() >= 8);
  for (const Measurement& time : {once, blocked, timer.adaptive_autorange({.max_run_time = 0.2})}) {
    CHECK(time.min_ns() >= 1e6);
  }
}

TEST_CASE("options that cannot work are refused before building") {
  CHECK_THROWS_AS(Timer({.stmt = "nonsense"}).collect_callgrind({.number = 0}), UsageError);
  CHECK_THROWS_AS(Timer({.stmt = "nonsense"}).timeit(-1), UsageError);
  CHECK_THROWS_AS(Timer({.threads = 0}), UsageError);
  CHECK_THROWS_AS(Timer({.load = "libx.so"}), UsageError);
}

}  // namespace
}  // namespace tallygrind::test
