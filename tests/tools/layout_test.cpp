#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <tallygrind/gate.hpp>

#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/project.hpp"
#include "tests/support/suites.hpp"

namespace tallygrind::test {
namespace {

/// What a case asks for is scaled by `percent`, which no code depends on.
constexpr const char* cases_source = R"(
  #include <cstdlib>
  #include <cstring>
  #include <map>
  #include <string>
  #include <tallygrind/suite.hpp>
  #include <vector>
  using tallygrind::keep;
  extern int percent;
  extern char first[], second[];
  extern const char literal[];
  void disturb_heap();
  static size_t scaled(size_t n) { return n * percent / 100; }
  #define CASE(name, setup, ...) TALLYGRIND_BENCHMARK(name) { \
    disturb_heap(); setup; state.measure([&] { __VA_ARGS__; keep(first); }); }
  CASE(small_blocks, size_t n = scaled(100),
       for (size_t i = 0; i < n; ++i) { void* p = malloc(40); keep(p); free(p); })
  CASE(large_blocks, size_t n = scaled(100),
       for (size_t i = 0; i < n; ++i) { void* p = malloc(5000); keep(p); free(p); })
  CASE(growing, size_t n = scaled(100), for (size_t i = 0; i < n; ++i) {
       void* p = nullptr; for (int size = 64; size < 5000; size *= 2) keep(p = realloc(p, size)); free(p); })
  CASE(map_of_strings, size_t n = scaled(100), std::map<int, std::string> map;
       for (size_t i = 0; i < n; ++i) map[i].assign(50, 'x'); keep(map))
  CASE(longer_string, memset(first, 'x', scaled(6000)), keep(strlen(first)))
  CASE(later_match, first[scaled(6000)] = 'x', keep(memchr(first, 'x', 9000)))
  CASE(later_difference, memset(first, 'x', 9000); memset(second, 'x', scaled(6000)),
       keep(strcmp(first, second)))
  CASE(larger_copy, size_t n = scaled(6000); keep(n), memcpy(first, second, n))
  CASE(keywords, size_t n = scaled(100); memset(first, 'x', 200),
       for (size_t i = 0; i < n; ++i) keep(strncmp(first + i, literal, 4)))
)";

/// Builds those cases with random edits that cannot change their work.
class Variants : public Sandbox {
 public:
  Variants() {
    write("cases.cpp", cases_source);
    std::string search_path;
    for (const char* layer : {"harness", "collector", "stats"}) {
      search_path += fmt::format(" -I{}/{}/include", source_folder().string(), layer);
    }
    must_run(detail::split_words("g++ -std=c++20 -O2 -g -c cases.cpp" + search_path));
  }

  Result count(std::mt19937& random, int percent) const {
    const auto up_to = [&](unsigned most) { return random() % (most + 1); };
    const std::array<std::string, 4> setups{
        "", fmt::format("kept = malloc({});", 1 + up_to(3000)),
        fmt::format("std::map<int, int> map; for (int i = 0; i < {}; ++i) map[i] = i; kept = &map;",
                    up_to(400)),
        fmt::format("void* p[40]; for (int i = 0; i < 40; ++i) kept = p[i] = malloc({} + 50 * i);"
                    "for (int i = 0; i < 40; i += 2) free(p[i]);",
                    1 + up_to(2000))};
    const std::string edits = fmt::format(
        R"(#include <cstdlib>
        #include <map>
        int percent = {};
        asm(".section .rodata\n.balign 4096\n.zero {}\n.globl literal\nliteral: .asciz \"<!--\"\n"
            ".bss\n.zero {}\n.globl first, second\nfirst: .zero {}\nsecond: .zero 10000\n.text");
        void* volatile kept;
        void disturb_heap() {{ {} }})",
        percent, up_to(1) == 0 ? up_to(4000) : 4070 + up_to(20), up_to(4096), 10'000 + up_to(4096),
        setups.at(up_to(3)));
    build_suite(*this, "suite", edits,
                up_to(1) == 0 ? "g++ -O1 cases.o" : "g++ -O1 -Wl,--sort-section=name cases.o");
    return run_suite(*this, "./suite -n 5").result;
  }
};

TEST_CASE("no neutral edit fails the gate, and no rise in what is asked hides behind one") {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  const Variants variants;
  std::vector<Result> neutral(8);
  std::vector<Result> risen(4);
  for (Result& result : neutral) result = variants.count(random, 100);
  for (Result& result : risen) result = variants.count(random, 103);
  const GateConfig all_judged{{{.judge_layout = true}}};
  int false_alarms_spared = 0;
  int hidden_by_layout = 0;
  for (const Result& before : neutral) {
    REQUIRE(before.benchmarks.size() == 9);
    const Result baseline = parse_result(next_baseline(nullptr, before));
    for (const Result& after : neutral) {
      for (const Result* old : {&before, &baseline}) {
        for (const BenchmarkDiff& diff : check(*old, after).benchmarks) {
          CAPTURE(diff.name, diff.events.at(0).denoised.delta);
          CHECK(diff.verdict == Verdict::unchanged);
          CHECK(diff.blame.empty());
        }
      }
      false_alarms_spared += check(before, after, all_judged).has_regression() ? 1 : 0;
    }
    for (const Result& after : risen) {
      for (const Result* old : {&before, &baseline}) {
        for (const BenchmarkDiff& diff : check(*old, after).benchmarks) {
          const EventChange& change = diff.events.at(0);
          CAPTURE(diff.name, change.denoised.before, change.denoised.delta, change.layout_delta);
          CHECK_FALSE(diff.passed());
          hidden_by_layout += change.denoised.delta < 0 ? 1 : 0;
        }
      }
    }
  }
  CHECK(false_alarms_spared > 20);
  CHECK(hidden_by_layout > 20);
}

const std::string headers = R"(
  #include <cstdlib>
  #include <cstring>
  #include <map>
  using tallygrind::keep;
  alignas(4096) char text[30000], other[30000];
  volatile size_t n;
  char* volatile at;)";
const std::string leaves_holes =
    "{ std::map<int, int> map; for (int i = 0; i < 300; ++i) map[i] = i; keep(map); }";
const std::string allocates_often =
    "for (size_t i = 0; i < n; ++i) { void* p = malloc(5000); keep(p); free(p); }";

Result count_snippet(const Sandbox& sandbox, const std::string& setup, const std::string& statement,
                     Words more = {}) {
  detail::append(more, {"--name", "it", "--global-setup", headers, "--setup", setup, statement});
  more.insert(more.begin(), "count");
  return {{sandbox.measure(more)}};
}

EventChange change_between(const Result& before, const Result& after) {
  return check(before, after).benchmarks.at(0).events.at(0);
}

TEST_CASE("one more malloc costs what it does in a heap that has not changed") {
  const Sandbox sandbox;
  const Result twenty = count_snippet(sandbox, "n = 20;", allocates_often);
  const Result twenty_among_holes =
      count_snippet(sandbox, leaves_holes + "n = 20;", allocates_often);
  const Result one_more = count_snippet(sandbox, "n = 21;", allocates_often);
  const EventChange alone = change_between(twenty, one_more);
  CHECK(alone.layout_delta == 0);
  const Comparison both = check(twenty_among_holes, one_more);
  const BenchmarkDiff& diff = both.benchmarks.at(0);
  CHECK(diff.events.at(0).denoised.delta < 0);
  CHECK(diff.events[0].judged().delta == alone.denoised.delta);
  CHECK(diff.blame.at(0).delta == alone.denoised.delta);
  CHECK(both.has_regression());
  CHECK_THAT(to_string(both), has("(in malloc, free) comes only from where things lie in memory"));
  CHECK(check(one_more, twenty_among_holes).benchmarks.at(0).verdict == Verdict::improved);
  CHECK(
      check(twenty, twenty_among_holes, {{{.functions = {{"*", Limit{.absolute = 0}}}}}}).passed());
}

TEST_CASE("a change that the code has made alone is judged as it was measured") {
  const Sandbox sandbox;
  const std::string each =
      "for (int i = 0; i < 20; ++i) { void* p = malloc(n); keep(p); free(p); }";
  const std::string together =
      "void* p[20]; for (auto& q : p) keep(q = malloc(n)); for (void* q : p) free(q);";
  const std::string measuring = "keep(strlen(at));";
  const std::string copying = "memcpy(text, other, n); keep(text);";
  const std::vector<std::array<std::string, 4>> edits{
      {"n = 40;", each, "n = 5000;", each},
      {"n = 40;", each, "n = 40;", "for (int i = 0; i < 20; ++i) keep(malloc(n));"},
      {"n = 40;", each, "n = 40;", together},
      {"memset(at = text, 1, 200);", measuring, "memset(at = text, 1, 260);", measuring},
      {"n = 256;", copying, "n = 264;", copying},
      {"n = 2000;", copying, "n = 20000;", copying}};
  for (const auto& [old_setup, old_statement, new_setup, new_statement] : edits) {
    CAPTURE(new_setup, new_statement);
    const EventChange change = change_between(count_snippet(sandbox, old_setup, old_statement),
                                              count_snippet(sandbox, new_setup, new_statement));
    CHECK(change.denoised.delta > 0);
    CHECK(change.layout_delta == 0);
  }
  const EventChange hoarding = change_between(count_snippet(sandbox, "n = 50000;", each),
                                              count_snippet(sandbox, "n = 50000;", together));
  CHECK(hoarding.judged().delta >= hoarding.denoised.delta);
  CHECK(hoarding.denoised.delta > 0);
}

TEST_CASE("no costlier request passes for layout") {
  const Sandbox sandbox;
  const std::string resizing =
      "void* p = malloc(40000); void* next = malloc(2000); keep(next); keep(p = realloc(p, n)); "
      "free(p); free(next);";
  const std::string aligning = "void* p = aligned_alloc(n, 64); keep(p); free(p);";
  const std::string spanning = "keep(strspn(text, other)); keep(text);";
  const std::string zeroing = "void* p = calloc(1, n); keep(p); free(p);";
  const std::string moving = "memmove(text, at, n); keep(text);";
  const std::string pool =
      "static void* pool[200]; void** next = pool; for (auto& p : pool) p = malloc(n);";
  const std::vector<std::array<std::string, 3>> edits{
      {resizing, "n = 40000;", "n = 60000;"},
      {aligning, "n = 16;", "n = 64;"},
      {spanning, "memset(text, 1, 20); memset(other, 1, 26);",
       "memset(text, 1, 20); memset(other, 1, 63);"},
      {zeroing, "n = 33 << 20;", "n = 31 << 20;"},
      {moving, "n = 4000; at = text;", "n = 4000; at = text + 1;"},
      {"free(*next++);", "n = 32;" + pool, "n = 200;" + pool}};
  for (const auto& [statement, old_setup, new_setup] : edits) {
    CAPTURE(statement);
    const Words few = statement == zeroing ? Words{"-n", "1", "--warm-up", "2"} : Words();
    const EventChange change = change_between(count_snippet(sandbox, old_setup, statement, few),
                                              count_snippet(sandbox, new_setup, statement, few));
    REQUIRE(change.denoised.delta > 0);
    CHECK(change.judged().delta > 0.9 * change.denoised.delta);
  }
}

TEST_CASE("nothing is set aside if the routine differs, or a side has not recorded it") {
  const Sandbox sandbox;
  const auto with = [&](const std::string& setup, const Words& options) {
    return count_snippet(sandbox, setup + "n = 20;", allocates_often, options);
  };
  const Result plain = with("", {});
  SECTION("another tuning") {
    const Result tuned = with("", {"--env", "MALLOC_PERTURB_=7"});
    CHECK(change_between(plain, tuned).layout_delta == 0);
    CHECK(check(plain, tuned).has_regression());
  }
  SECTION("another allocator") {
    const Result other = with("", {"--ldflags", "-l:libjemalloc.so.2"});
    CHECK(change_between(other, plain).layout_delta == 0);
    CHECK(other.benchmarks[0].counts->routines->at(0).object == "libjemalloc.so");
  }
  SECTION("the project's own allocator") {
    const auto own = [&](int cost) {
      sandbox.write("own.c", fmt::format(R"(void* __libc_malloc(unsigned long);
        void* malloc(unsigned long size) {{ {} return __libc_malloc(size); }})",
                                         nops(cost)));
      sandbox.must_run(detail::split_words("gcc -O2 -c own.c"));
      return with("", {"--ldflags", sandbox.path("own.o")});
    };
    const Result before = own(10);
    CHECK(change_between(before, own(30)).judged().delta == 20 * 20);
  }
  SECTION("Callgrind") {
    const Comparison comparison = check(plain, with(leaves_holes, {"--engine", "callgrind"}));
    CHECK(comparison.has_regression());
    CHECK_THAT(to_string(comparison), has("for as many calls, which may"));
  }
  SECTION("but a simulation gets the record from a run of its own") {
    CHECK(change_between(plain, with(leaves_holes, {"--branch-sim"})).judged().delta == 0);
  }
  SECTION("and cycles are set aside with the instructions, but a real rise is not") {
    const Result before = with("", {"--cycles"});
    const GateConfig config{
        {{.limit = Limit::parse("1000%"), .events = {{"Cycles", Limit::parse("10%")}}}}};
    const Result holes = with(leaves_holes, {"--cycles"});
    CHECK(holes.benchmarks[0].counts->per_iteration("Cycles") >
          1.2 * before.benchmarks[0].counts->per_iteration("Cycles"));
    CHECK(check(before, holes, config).passed());
    CHECK(check(holes, count_snippet(sandbox, "n = 26;", allocates_often, {"--cycles"}), config)
              .has_regression());
  }
  SECTION("noise within a routine") {
    const GateConfig config{{{.noise = {"_int_malloc"}}}};
    const BenchmarkDiff diff = check(plain, with(leaves_holes, {}), config).benchmarks.at(0);
    CHECK(diff.events.at(0).layout_delta > -0.5 * diff.events[0].denoised.before);
    CHECK_THAT(diff.row_notes.at(0), has("(in free)"));
  }
}

TEST_CASE("layout is no step in a history, and no culprit for revs or bisect") {
  const Project project;
  const bool is_static = GENERATE(false, true);
  const std::string settings =
      fmt::format("build = 'gcc -O2 -g {} x.c -o x'\nmeasure = 'exec --name scan -- ./x'\n",
                  is_static ? "-static" : "");
  project.write("repo/tallygrind.toml", settings);
  project.write("repo/.gitignore", "x\n");
  const auto commit = [&](int padding, int calls, const std::string& message) {
    project.write("repo/x.c", fmt::format(R"(#include <string.h>
      asm(".section .rodata\n.balign 4096\n.zero {}\nliteral: .asciz \"<!--\"\n.text");
      extern const char literal[];
      _Alignas(4096) char text[64] = "<a><b>some text</b>";
      volatile int sum;
      __attribute__((noipa)) void scan(void) {{ for (int i = 0; i < 10000; ++i) sum += strncmp(text + i % 8, literal, 4); }}
      __attribute__((noipa)) void more(int n) {{ while (n--) sum += strncmp(text + n % 8, literal, 4); }}
      int main(void) {{ scan();
        more({}); }})",
                                          padding, calls));
    return project.commit(message);
  };
  commit(64, 100, "first");
  commit(4080, 100, "pad");
  const std::string guilty = commit(64, 700, "ask for more");
  commit(4081, 700, "pad again");

  const detail::Outcome padded = project.run("tallygrind revs HEAD~ HEAD --check");
  CHECK(padded.exit_status == 0);
  CHECK_THAT(padded.output, has("(in strncmp) comes only from"));
  CHECK(project.run("tallygrind revs HEAD~ HEAD --judge-layout").exit_status == 3);
  const detail::Outcome both = project.run("tallygrind revs HEAD~3 HEAD --check");
  CHECK(both.exit_status == 3);
  CHECK_THAT(both.output, has("To blame: main at x.c:9"));
  CHECK_THAT(both.output, !has("elsewhere"));
  CHECK_THAT(both.output, !has("scan at x.c"));
  CHECK_THAT(project.run("tallygrind bisect HEAD~3 HEAD").output, has(guilty));

  REQUIRE(project.run("tallygrind history fill HEAD").exit_status == 0);
  const auto steps = [&] {
    return parse_json(project.run("tallygrind history show --format json").output)
        .at("benchmarks")
        .items()
        .at(0)
        .at("steps")
        .items();
  };
  REQUIRE(steps().size() == 1);
  CHECK(steps()[0].at("commit").text() == guilty);
  CHECK(steps()[0].at("delta").number() < 0);
  CHECK(project.run("tallygrind history check --since HEAD~").exit_status == 0);
  CHECK(project.run("tallygrind history check --since HEAD~2").exit_status == 3);
  project.write("repo/tallygrind.toml", settings + "judge_layout = true\n");
  CHECK(steps().size() == 3);
}

TEST_CASE("pytest sees each checkout at the same path") {
  const Project project;
  project.write("repo/tallygrind.toml", "measure = 'run tests -n 2 --python /usr/bin/python3'\n");
  project.write("repo/tests/test_where.py", fmt::format(R"(
def test_where(benchmark):
    print(__file__, file=open("{}", "a"), flush=True)
    things = [object() for i in range(300)]
    benchmark(set, things)
)",
                                                        project.path("paths").string()));
  project.commit();
  const detail::Outcome outcome = project.run("tallygrind revs HEAD HEAD --limit 0");
  CHECK(outcome.exit_status == 0);
  const std::string seen = project.read("paths");
  const std::vector<std::string_view> paths = detail::split(seen, "\n");
  REQUIRE(paths.size() > 1);
  CHECK(std::ranges::count(paths, paths[0]) == std::ssize(paths));
  CHECK(project.leftovers().empty());
}

}  // namespace
}  // namespace tallygrind::test
