#include <array>
#include <tallygrind/report.hpp>

#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/suites.hpp"

namespace tallygrind::test {
namespace {

/// Allocations, their bytes, and the peak.
using Memory = std::array<double, 3>;

Memory memory_of(const Benchmark& benchmark) {
  INFO(benchmark.reason);
  const CallgrindStats& counts = benchmark.counts.value();
  return {counts.per_iteration("Allocs"), counts.per_iteration("AllocBytes"),
          counts.per_iteration("PeakBytes")};
}

const std::string helpers = R"(
  #include <malloc.h>
  #include <cstdlib>
  #include <initializer_list>
  #include <new>
  #include <thread>
  struct alignas(64) Wide { char bytes[128]; };
  template <class T> T* kept(T* block) { asm volatile("" : "+r"(block) : : "memory"); return block; }
)";

TEST_CASE("memory is exact for every form of allocation, with any shared allocator") {
  const Sandbox sandbox;
  const std::string library = GENERATE("-lc", "-l:libjemalloc.so.2", "-l:libtcmalloc_minimal.so.4");
  CAPTURE(library);
  Words words{"count",
              R"(void* held = kept(malloc(1000));
      held = kept(realloc(held, 5000));
      free(kept(calloc(3, 10)));
      delete kept(new int);
      delete[] kept(new (std::nothrow) char[7]);
      delete kept(new Wide);
      free(kept(aligned_alloc(32, 64)));
      free(kept(memalign(32, 96)));
      void* aligned; if (posix_memalign(&aligned, 64, 200) == 0) free(kept(aligned));
      free(held);)",
              "--global-setup",
              helpers,
              "--setup",
              "free(kept(malloc(1 << 20)));",
              "-n",
              "7",
              "--ldflags",
              "-Wl,--no-as-needed " + library};
  const Benchmark plain = sandbox.measure(words);
  words.emplace_back("--memory");
  const Benchmark watched = sandbox.measure(words);
  detail::append(words, {"--engine", "callgrind"});
  CHECK(memory_of(sandbox.measure(words)) == memory_of(watched));
  CHECK(memory_of(watched) == Memory{9, 6529, 5200});
  CHECK(watched.counts->total() == plain.counts->total());
  CHECK_THAT(report(Result{{watched}}), has("1  5,000  <stmt>:2") && has("1    128  <stmt>:6"));
}

TEST_CASE("allocations after a failed `new` are still seen, and callers keep their own bytes") {
  const Benchmark benchmark = Sandbox().measure(
      {"count", "--memory", "--global-setup", helpers + R"(#include <cstring>
         [[gnu::noinline]] void small() { free(kept(strdup(kept("abc")))); }
         [[gnu::noinline]] void large() { free(kept(strdup(kept("a longer text")))); })",
       "small(); large();", "--setup",
       "try { kept(operator new(size_t{1} << 62)); } catch (const std::bad_alloc&) {}"});
  CHECK(memory_of(benchmark) == Memory{2, 18, 14});
  CHECK_THAT(report(Result{{benchmark}}),
             has("1      4  <global-setup>") && has("1     14  <global-setup>"));
}

TEST_CASE("a new allocation fails its limit, on its line") {
  const Sandbox sandbox;
  for (const auto& [file, size] : {std::pair("old.json", "5"), {"new.json", "50"}}) {
    sandbox.measure({"count", "--memory", "-o", file, "--global-setup", "#include <string>",
                     fmt::format("int unused;\ntallygrind::keep(std::string({}, 'x'));", size)});
  }
  const detail::Outcome gate = sandbox.tallygrind(
      {"check", "old.json", "new.json", "--limit", "none", "--limit", "Allocs=0"});
  CHECK(gate.exit_status == 3);
  CHECK_THAT(gate.output, has("Allocations rose from 0 to 1") && has("at <stmt>:2, +1"));
  CHECK_THAT(gate.output, !has("what watched the allocator"));
  Result released = load(sandbox.path("old.json"));
  released.benchmarks.at(0).info.context.erase("engine");
  CHECK_THAT(to_string(diff(released, load(sandbox.path("new.json")))),
             has("what watched the allocator"));
}

TEST_CASE("memory leaves out setup and pauses in suites and in Google Benchmark") {
  const Sandbox sandbox;
  build_suite(sandbox, "suite", helpers + R"(
    TALLYGRIND_BENCHMARK(paused) {
      state.measure([] { free(kept(malloc(9000))); return 0; }, [](int) { free(kept(malloc(100))); });
    }
    TALLYGRIND_BENCHMARK(none) { void* block = kept(malloc(5)); state.measure([] {}); free(block); })");
  sandbox.write("bench.cpp", helpers + R"(
    #include <benchmark/benchmark.h>
    void google(benchmark::State& state) {
      for (auto _ : state) {
        state.PauseTiming(); free(kept(malloc(9000))); state.ResumeTiming();
        free(kept(malloc(100)));
      }
    }
    BENCHMARK(google);
    BENCHMARK_MAIN();)");
  sandbox.must_run(detail::split_words("g++ -O2 bench.cpp -lbenchmark -o bench"));
  const SuiteOutcome run = run_suite(sandbox, "./suite ./bench --memory");
  REQUIRE(run.result.benchmarks.size() == 3);
  CHECK(memory_of(run.result.benchmarks[0]) == Memory{1, 100, 100});
  CHECK(memory_of(run.result.benchmarks[1]) == Memory{0, 0, 0});
  CHECK(memory_of(run.result.benchmarks[2]) == Memory{1, 100, 100});
}

TEST_CASE("the peak of a marked region is that of its highest entry") {
  const Sandbox sandbox;
  sandbox.write("app.cpp", helpers + R"(
    #include <tallygrind/markers.h>
    int main() {
      for (int size : {100, 700, 400}) {
        free(kept(malloc(9000)));
        TALLYGRIND_START_NAMED("step"); free(kept(malloc(size))); TALLYGRIND_STOP();
      }
    })");
  const auto exec = [&](const char* linking) {
    sandbox.must_run(
        {"g++", "-O2", linking, "app.cpp", "-o", "app", "-I", source_folder() / "harness/include"});
    return sandbox.tallygrind({"exec", "--memory", "--format", "json", "--", "./app"});
  };
  // Bound lazily, the first call of `malloc` comes through the loader, which is noise.
  CHECK(memory_of(parse_result(exec("-Wl,-z,lazy").output).benchmarks.at(0)) ==
        Memory{1, 400, 700});
  CHECK(memory_of(parse_result(exec("-static").output).benchmarks.at(0)) == Memory{1, 400, 700});
  sandbox.must_run({"strip", "app"});
  const detail::Outcome refused = sandbox.tallygrind({"exec", "--memory", "--", "./app"});
  CHECK(refused.exit_status == 1);
  CHECK_THAT(refused.log, has("has no symbol for malloc"));
}

TEST_CASE("no way of starting or loading code hides its allocations") {
  const Sandbox sandbox;
  sandbox.write("work.cpp", helpers + R"(
    extern "C" int work(int times) { while (times-- > 0) free(kept(malloc(10))); return 0; })");
  sandbox.write("host.cpp", R"(
    #include <dlfcn.h>
    #include <cstdlib>
    int main(int, char** argv) {
      void* plugin = dlopen("./work.so", RTLD_NOW | RTLD_DEEPBIND);
      return ((int (*)(int))dlsym(plugin, "work"))(atoi(argv[1]));
    })");
  sandbox.must_run(detail::split_words("g++ -O2 -shared -fPIC work.cpp -o work.so"));
  sandbox.must_run(detail::split_words("g++ -O2 host.cpp -o host"));
  const auto allocations = [&](const char* times) {
    return memory_of(sandbox.measure({"exec", "--memory", "--", "env", "-i", "./host", times}))[0];
  };
  CHECK(allocations("3000") - allocations("1000") == 2000);
}

TEST_CASE("an allocator's own interface is followed, or else refused by name") {
  const Sandbox sandbox;
  const Benchmark own =
      sandbox.measure({"count", "--memory", "--ldflags", "-l:libjemalloc.so.2", "--global-setup",
                       R"(#include <cstdlib>
          extern "C" { void* mallocx(size_t, int); void* rallocx(void*, size_t, int); void sdallocx(void*, size_t, int); })",
                       "sdallocx(rallocx(mallocx(100, 0), 300, 0), 300, 0);"});
  CHECK(memory_of(own) == Memory{2, 400, 300});
  const std::string collector =
      "__attribute__((noipa)) void* GC_malloc(long size) { static char pool[99]; return pool + "
      "size; }";
  const detail::Outcome refused = sandbox.tallygrind(
      {"count", "--memory", "--lang", "c", "--global-setup", collector, "GC_malloc(8);"});
  CHECK(refused.exit_status == 1);
  CHECK_THAT(refused.log, has("it allocates with GC_malloc"));
}

TEST_CASE("memory covers the threads and children of a command") {
  const Sandbox sandbox;
  sandbox.write("app.cpp", helpers + R"(
    #include <sys/wait.h>
    #include <unistd.h>
    int main(int, char** argv) {
      const auto work = [=] { for (int i = atoi(argv[1]); i > 0; --i) free(kept(malloc(10))); };
      std::thread first(work), second(work);
      first.join(); second.join();
      if (fork() == 0) { work(); _exit(0); }
      wait(nullptr);
    })");
  sandbox.must_run(detail::split_words("g++ -O2 -pthread app.cpp -o app"));
  const auto memory = [&](const char* count) {
    return memory_of(sandbox.measure({"exec", "--memory", "--", "./app", count}));
  };
  const Memory few = memory("10000");
  const Memory many = memory("30000");
  CHECK(many[0] - few[0] == 60'000);
  CHECK(many[1] - few[1] == 600'000);
}

}  // namespace
}  // namespace tallygrind::test
