#include <algorithm>
#include <tallygrind/timer.hpp>

#include "stats/profile/symbols.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/suites.hpp"

namespace tallygrind::test {
namespace {

/// libffi moves the stack pointer in a way that makes Callgrind book our loop's entry to it.
std::map<std::string, Cost> self_costs(const Profile& profile) {
  std::map<std::string, Cost> costs;
  for (const Profile::Function& function : profile.functions) {
    const std::string& object = profile.objects[function.object];
    if (object.starts_with("libffi") || object == "libtallygrind_preload.so") continue;
    costs[fmt::format("{} in {}", detail::without_context(function.name), object)] +=
        function.self[0];
  }
  std::erase_if(costs, [](const auto& entry) { return entry.second == 0; });
  return costs;
}

/// `words` begin with the subcommand.
void check_engines_agree(const Sandbox& sandbox, Words words) {
  words.insert(words.begin() + 1, {"--format", "json"});
  const detail::Outcome first = sandbox.tallygrind(words);
  words.insert(words.begin() + 1, {"--engine", "callgrind"});
  const detail::Outcome second = sandbox.tallygrind(words);
  CAPTURE(first.log, second.log);
  REQUIRE((first.succeeded() && second.succeeded()));
  const Result ours = parse_result(first.output);
  const Result theirs = parse_result(second.output);
  REQUIRE(ours.benchmarks.size() == theirs.benchmarks.size());
  for (std::size_t i = 0; i < ours.benchmarks.size(); ++i) {
    const Benchmark& one = ours.benchmarks[i];
    const Benchmark& other = theirs.benchmarks[i];
    CAPTURE(one.info.name);
    CHECK(one.info.context.at("engine") == "tally");
    CHECK(other.info.context.at("engine") == "callgrind");
    CHECK(one.counts->total() > 0);
    CHECK(one.counts->total() == other.counts->total());
    CHECK(one.counts->per_iteration() == other.counts->per_iteration());
    // On ARM64, Callgrind's functions are mended, and not all of them rightly.
    if (one.info.context.at("architecture") != "x86-64") continue;
    CHECK(self_costs(one.counts->profile) == self_costs(other.counts->profile));
  }
}

const std::string varied_work = R"(
  #include <cmath>
  #include <cstring>
  #include <map>
  #include <stdexcept>
  #include <string>
  [[gnu::noinline]] int varied() {
    std::map<std::string, double> roots;
    for (int i = 0; i < 20; ++i) roots["a key that is long " + std::to_string(i * 7919)] = std::cbrt(i);
    try { return int(roots.at("none")); } catch (const std::out_of_range&) { return 1; }
  }
)";

TEST_CASE("both engines give one count for a snippet") {
  const Sandbox sandbox;
  check_engines_agree(sandbox, {"count", "tallygrind::keep(varied());", "--global-setup",
                                varied_work, "--warm-up", GENERATE("0", "3")});
}

TEST_CASE("both engines give one count for suites, Google Benchmark and Catch2", "[long]") {
  const Sandbox sandbox;
  build_suite(sandbox, "suite", varied_work + R"(
    TALLYGRIND_BENCHMARK(paused) { state.measure([] { return varied(); }, [](int) { varied(); }); })");
  sandbox.write("google.cpp", varied_work + R"(
    #include <benchmark/benchmark.h>
    void google(benchmark::State& state) {
      for (auto _ : state) { state.PauseTiming(); varied(); state.ResumeTiming(); varied(); }
    }
    BENCHMARK(google);
    BENCHMARK_MAIN();)");
  sandbox.write("catch.cpp", varied_work + R"(
    #define CATCH_CONFIG_MAIN
    #define CATCH_CONFIG_ENABLE_BENCHMARKING
    #include <catch2/catch.hpp>
    TEST_CASE("catch") { BENCHMARK("varied") { return varied(); }; })");
  sandbox.must_run(detail::split_words("g++ -O2 google.cpp -lbenchmark -o google"));
  sandbox.must_run(detail::split_words("g++ catch.cpp -o catch"));
  check_engines_agree(sandbox, {"run", "./suite", "./google", "./catch"});
}

TEST_CASE("both engines give one count for Python") {
  const Sandbox sandbox;
  sandbox.write("test_a.py", "def test_a(benchmark):\n    benchmark(sorted, range(50), key=str)\n");
  check_engines_agree(sandbox, {"count", "--lang", "python", "sorted(range(50), key=str)",
                                "--python", "/usr/bin/python3"});
  check_engines_agree(sandbox,
                      {"run", "test_a.py", "--python", "/usr/bin/python3", "--no-python-frames"});
}

TEST_CASE("both engines give one count for a command, whole or in regions") {
  const Sandbox sandbox;
  sandbox.write("app.cpp", varied_work + R"(
    #include <pthread.h>
    #include <sys/wait.h>
    #include <tallygrind/markers.h>
    #include <unistd.h>
    int main() {
      TALLYGRIND_START_NAMED("forking");
      if (fork() == 0) _exit(varied());
      wait(nullptr);
      TALLYGRIND_STOP();
      pthread_t thread;
      pthread_create(&thread, nullptr, [](void*) { varied(); return (void*)nullptr; }, nullptr);
      // Until it has surely ended, without any count depending on when.
      sleep(1);
      for (int i = 0; i < 3; ++i) { TALLYGRIND_START_NAMED("often"); varied(); TALLYGRIND_STOP(); }
      execl("/bin/true", "true", nullptr);
    })");
  sandbox.must_run(
      {"g++", "-O2", "-g", "app.cpp", "-o", "app", "-I", source_folder() / "harness/include"});
  check_engines_agree(sandbox, {"exec", "--", "./app"});
  const Words whole{"exec", "--whole", "--merge-threads", "--", "./app"};
  if (prefix_path().empty()) {
    check_engines_agree(sandbox, whole);
    return;
  }
  // Outside /usr, the two have other paths in the variables that Valgrind shows a whole command.
  Words reference = whole;
  reference.insert(reference.begin() + 1, {"--engine", "callgrind"});
  CHECK(std::abs(sandbox.measure(whole).counts->per_iteration() -
                 sandbox.measure(reference).counts->per_iteration()) < 100);
}

TEST_CASE("recursion costs no more than the iteration, and a loop is no call") {
  const CallgrindStats stats =
      Timer({.stmt = "even(20); last(nodes);",
             .setup = "for (int i = 0; i < 50; ++i) nodes[i].next = nodes + i + 1;",
             .global_setup = R"(
    struct Node { struct Node* next; } nodes[99];
    __attribute__((noipa)) struct Node* last(struct Node* at) { while (at->next) at = at->next; return at; }
    void even(int depth);
    __attribute__((noipa)) void leaf(void) { asm volatile(".rept 100\nnop\n.endr"); }
    __attribute__((noipa)) void odd(int depth) { even(depth); asm volatile("nop"); }
    __attribute__((noipa)) void even(int depth) { leaf(); if (depth) odd(depth - 1); asm volatile("nop"); })",
             .lang = Language::c})
          .collect_callgrind({.number = 1});
  const Profile& profile = stats.profile;
  CHECK(function_named(profile, "last").calls == 1);
  const Profile::Function& even = function_named(profile, "even");
  const Profile::Function& odd = function_named(profile, "odd");
  const Cost leaves = function_named(profile, "leaf").self[0];
  CHECK(even.calls == 21);
  CHECK(even.inclusive[0] == even.self[0] + odd.self[0] + leaves);
  // All but the first call of `even`, which takes the same way as the next 19.
  const Cost first_level = even.inclusive[0] - odd.inclusive[0] - leaves / 21;
  CHECK((first_level >= even.self[0] / 21 && first_level <= even.self[0] / 20));
  for (const Profile::Function& function : profile.functions) {
    CHECK_FALSE(detail::is_recursion(function.name));
    Cost of_lines = 0;
    for (const Profile::Site& site : function.sites) of_lines += site.cost[0];
    if (!function.sites.empty()) CHECK(of_lines == function.inclusive[0]);
  }
}

TEST_CASE("a program behind a relative link finds the libraries beside it") {
  const Sandbox sandbox;
  sandbox.write("lib/part.c", "void part(void) { " + nops(100) + " }");
  sandbox.write("bin/app.c", "void part(void); int main() { part(); }");
  sandbox.must_run(detail::split_words("gcc -O2 -shared -fPIC lib/part.c -o lib/libpart.so"));
  sandbox.must_run(
      {"gcc", "bin/app.c", "-Llib", "-lpart", "-Wl,-rpath,$ORIGIN/../lib", "-o", "bin/app1.0"});
  std::filesystem::create_symlink("app1.0", sandbox.path("bin/app"));
  const Benchmark benchmark = sandbox.measure({"exec", "--", sandbox.path("bin/app")});
  CHECK(function_named(benchmark.counts->profile, "part").self[0] == 101);
}

TEST_CASE("strange ways through a program are counted once") {
  const Sandbox sandbox;
  sandbox.write("plugin.c", "void plugged(void) { " + nops(100) + " }");
  sandbox.must_run(detail::split_words("gcc -O2 -shared -fPIC plugin.c -o plugin.so"));
  sandbox.must_run({"gcc", "-O2", "-g", "-pthread", source_folder() / "tests/tools/strange_ways.c",
                    "-o", "ways"});
  const auto [way, calls] = GENERATE(table<std::string, std::int64_t>({{"deep", 1'000'001},
                                                                       {"threads", 500},
                                                                       {"reload", 30},
                                                                       {"generated", 30},
                                                                       {"signals", 120},
                                                                       {"longjmp", 60},
                                                                       {"coroutines", 90},
                                                                       {"circle", 3'000'000}}));
  CAPTURE(way);
  const Benchmark benchmark = sandbox.measure({"exec", "--", "./ways", way});
  const Profile& profile = benchmark.counts->profile;
  const Profile::Function& marked = function_named(profile, "marked");
  CHECK(benchmark.counts->complete);
  CHECK(marked.calls == calls);
  CHECK(marked.self[0] == 11 * calls);
  CHECK(marked.inclusive == marked.self);
  if (way == "reload") CHECK(function_named(profile, "plugged").self[0] == 101 * calls);
  for (const Profile::Function& function : profile.functions) {
    for (const Profile::Call& call : function.callees) {
      CHECK(call.inclusive[0] <= benchmark.counts->total());
    }
  }
}

TEST_CASE("lines are found in any form of debug information") {
  const Sandbox sandbox;
  sandbox.write("x.c", "void hot(void) {\n  " + nops(40) + "\n}\n");
  const std::string separate =
      " && objcopy --only-keep-debug x.so x.debug && strip -g x.so && objcopy "
      "--add-gnu-debuglink=x.debug x.so";
  const std::string build =
      GENERATE_COPY(as<std::string>(), "clang -gdwarf-5 -O2 -shared -fPIC x.c -o x.so",
                    "gcc -g -gsplit-dwarf -O2 -c -fPIC x.c && gcc -shared x.o -o x.so",
                    "gcc -g -gz -O2 -shared -fPIC x.c -o x.so" + separate,
                    "gcc -gdwarf-4 -O2 -shared -fPIC -Wl,--build-id=none x.c -o x.so" + separate);
  CAPTURE(build);
  sandbox.must_run({"sh", "-c", build});
  const Profile profile =
      sandbox.measure({"count", "--load", "./x.so", "--symbol", "hot", "-n", "1"}).counts->profile;
  const Profile::Function& hot = function_named(profile, "hot");
  CHECK(std::filesystem::equivalent(profile.files[hot.file], sandbox.path("x.c")));
  const auto line = std::ranges::find(hot.lines, 2U, &Profile::Line::number);
  REQUIRE(line != hot.lines.end());
  CHECK(line->self[0] == 40);
}

TEST_CASE("our engine's profile is one that Callgrind's readers take") {
  const Sandbox sandbox;
  const Benchmark counted = sandbox.measure({"count", "varied();", "--global-setup", varied_work,
                                             "--memory", "--keep-profile", "kept.out"});
  const Cost total = counted.counts->total();
  CHECK(sandbox.measure({"show", "kept.out"}).counts->total() == total);
  sandbox.write("kept.txt", sandbox.must_run({"callgrind_annotate", "--threshold=100", "--auto=no",
                                              "kept.out"}));
  CHECK_THAT(detail::replace_all(sandbox.read("kept.txt"), ",", ""),
             has(fmt::format("{} (100.0%)", total)) && has("varied()"));
}

TEST_CASE("our engine needs no Valgrind, and gives way to options that need Callgrind") {
  Sandbox sandbox;
  CHECK(sandbox.measure({"exec", "--branch-sim", "--", "/bin/true"}).info.context.at("engine") ==
        "callgrind");
  const detail::Outcome refused =
      sandbox.tallygrind({"exec", "--engine", "tally", "--cache-sim", "--", "/bin/true"});
  CHECK(refused.exit_status == 2);
  CHECK_THAT(refused.log, has("--engine") && has("--cache-sim"));
  sandbox.environment["PATH"] = sandbox.path("nothing");
  CHECK(sandbox.measure({"exec", "--", "/bin/true"}).info.context.at("engine") == "tally");
  CHECK_THAT(sandbox.tallygrind({"exec", "--engine", "callgrind", "--", "/bin/true"}).log,
             has("Valgrind was not found"));
}

}  // namespace
}  // namespace tallygrind::test
