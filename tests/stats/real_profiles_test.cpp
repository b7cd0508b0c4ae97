#include <algorithm>

#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

/// `leaf` runs 101 instructions, 5 times on the main thread and 3 times on another.
void build_program(const Sandbox& sandbox) {
  sandbox.write("app.c", R"(
    #include <pthread.h>
    __asm__(".text\n.type leaf, @function\nleaf: .rept 100\nnop\n.endr\nret\n.size leaf, .-leaf");
    void leaf(void);
    int odd(int n);
    int even(int n) { return n == 0 ? 1 : odd(n - 1); }
    int odd(int n) { return n == 0 ? 0 : even(n - 1); }
    int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
    void* worker(void* none) { leaf(); leaf(); leaf(); return none; }
    void midway(void) {}
    int main(void) {
      pthread_t thread;
      leaf(); leaf(); midway(); leaf(); leaf(); leaf();
      pthread_create(&thread, 0, worker, 0);
      pthread_join(thread, 0);
      return even(20000) + fib(18) == 0;
    })");
  sandbox.must_run({"gcc", "-O0", "-gdwarf-4", "-pthread", "app.c", "-o", "app"});
}

/// The files of one run under Callgrind.
Words profile_with(const Sandbox& sandbox, const std::string& options) {
  std::filesystem::remove_all(sandbox.path("out"));
  std::filesystem::create_directory(sandbox.path("out"));
  sandbox.must_run(detail::split_words("valgrind --tool=callgrind --callgrind-out-file=out/p " +
                                       options + " ./app"));
  Words files;
  for (const auto& entry : std::filesystem::directory_iterator(sandbox.path("out"))) {
    files.push_back(entry.path());
  }
  return files;
}

TEST_CASE("profiles made with any of Callgrind's options read the same", "[end-to-end]") {
  const Sandbox sandbox;
  build_program(sandbox);
  Cost fib_inclusive = 0;
  for (const char* options :
       {"", "--dump-before=midway", "--dump-before=midway --combine-dumps=yes",
        "--separate-threads=yes", "--separate-threads=yes --combine-dumps=yes --dump-before=midway",
        "--separate-callers=3", "--separate-callers=3 --compress-mangled=yes", "--separate-recs=1",
        "--separate-recs=9", "--dump-instr=yes --collect-jumps=yes --dump-bb=yes",
        "--dump-line=no --dump-instr=yes", "--compress-strings=no --compress-pos=no",
        "--cache-sim=yes --branch-sim=yes"}) {
    CAPTURE(options);
    Words arguments = profile_with(sandbox, options);
    arguments.insert(arguments.begin(), "show");
    const CallgrindStats raw = *sandbox.measure(arguments).counts;
    const Profile standard = raw.as_standardized().profile;
    CHECK(function_named(standard, "leaf").self[0] == 808);
    CHECK(function_named(standard, "leaf").calls == 8);
    const Profile::Function& fib = function_named(standard, "fib");
    CHECK(fib.inclusive[0] == fib.self[0]);
    CHECK(fib.calls == 8361);
    if (fib_inclusive != 0) CHECK(fib.inclusive[0] == fib_inclusive);
    fib_inclusive = fib.inclusive[0];
    CHECK(function_named(standard, "even").inclusive[0] ==
          function_named(standard, "even").self[0] + function_named(standard, "odd").self[0]);
    CHECK(standard.total() == raw.profile.total());
    CHECK(std::ranges::max(raw.stats({.inclusive = true}), {}, &FunctionCount::count).count <=
          static_cast<double>(raw.total()));
  }
}

TEST_CASE("the empty file of a per-thread run points to the real ones", "[end-to-end]") {
  const Sandbox sandbox;
  build_program(sandbox);
  profile_with(sandbox, "--separate-threads=yes");
  CHECK_THROWS_WITH(load(sandbox.path("out/p")), has("p-01"));
  CHECK(function_named(read_profile(sandbox.path("out/p-02")), "leaf").calls == 3);
}

TEST_CASE("a real Cachegrind profile is read", "[end-to-end]") {
  const Sandbox sandbox;
  build_program(sandbox);
  sandbox.must_run({"valgrind", "--tool=cachegrind", "--cachegrind-out-file=p", "./app"});
  CHECK(function_named(read_profile(sandbox.path("p")), "leaf").self[0] == 808);
}

FunctionCounts by_name(const CallgrindStats& stats) {
  std::vector<FunctionCount> rows;
  for (const FunctionCount& row : stats.stats()) {
    rows.push_back({.name = row.name, .count = row.count});
  }
  return FunctionCounts(rows);
}

TEST_CASE("saved callgrind_annotate text gives the counts of its profile", "[end-to-end]") {
  const Sandbox sandbox;
  build_program(sandbox);
  const std::string profile = profile_with(sandbox, "--cache-sim=yes").at(0);
  const CallgrindStats native = *load(profile).benchmarks.at(0).counts;
  const auto annotate = [&](const std::string& options) {
    return sandbox.must_run(detail::split_words("callgrind_annotate " + options + " out/p"));
  };
  const auto read = [&](const std::string& text) {
    return load(sandbox.write("saved.txt", text)).benchmarks.at(0);
  };

  for (const char* options : {"--auto=no", "--auto=yes", "--show-percs=no", "--tree=both",
                              "--tree=caller", "--tree=calling"}) {
    CAPTURE(options);
    const std::string text = annotate(std::string("--threshold=100 ") + options);
    const CallgrindStats saved = *read(text).counts;
    CHECK(by_name(saved) == by_name(native));
    CHECK(saved.total("D1mr") == native.total("D1mr"));
    if (detail::contains(options, "tree")) CHECK(function_named(saved.profile, "leaf").calls == 8);
    CHECK(*read("\xEF\xBB\xBF" + detail::replace_all(text, "\n", "\r\n")).counts == saved);
  }

  const Benchmark partial = read(annotate("--threshold=90"));
  CHECK_THAT(all_warnings(partial.info), has("--threshold=100"));
  CHECK(function_named(partial.counts->profile, "(not listed)").self[0] > 0);
  CHECK_THROWS_WITH(partial.counts->stats({.inclusive = true}), has("records none"));
  CHECK_THROWS_WITH(read(annotate("--threshold=100 --inclusive=yes")), has("--inclusive=yes"));
  const std::string whole = annotate("--threshold=100 --auto=no");
  CHECK_THROWS_WITH(read(whole.substr(0, whole.size() / 2)), has("truncated"));
  CHECK_THROWS_WITH(read(whole.substr(0, whole.find('\n', whole.size() / 2) + 1)),
                    has("truncated"));
}

TEST_CASE("annotate rows keep names with brackets and colons whole") {
  const Sandbox sandbox;
  const Profile profile =
      load(sandbox.write("saved.txt", R"(Profile data file 'p' (creator: callgrind-3.19.0)
Events shown:     Ir
Thresholds:       100
1,015 (100.0%)  PROGRAM TOTALS
Ir  file:function
--------
1,000 (98.52%)  ???:ns::name[abi:cxx11]() [/a [b]/libx.so]
    8 ( 0.79%)  v.h:V::operator[]
    4 ( 0.39%)  C:/a.c:f(int (&) [3]) [clone .cold]
    2 ( 0.20%)  a.h:ns::name[abi:cxx11]()
    1 ( 0.10%)  a.c:g<int [3]> [???]
    .           a.c:idle

)"))
          .benchmarks.at(0)
          .counts->profile;
  CHECK(function_named(profile, "ns::name[abi:cxx11]()").self[0] == 1002);
  CHECK(profile.objects[profile.functions[0].object] == "libx.so");
  CHECK(function_named(profile, "V::operator[]").self[0] == 8);
  CHECK(function_named(profile, "f(int (&) [3]) [clone .cold]").self[0] == 4);
  CHECK(function_named(profile, "g<int [3]>").self[0] == 1);
}

}  // namespace
}  // namespace tallygrind::test
