#include <set>
#include <tallygrind/timer.hpp>

#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

/// Changes all that a caller's surroundings can differ in, and gives the arguments that do too.
Words move_to_surroundings(Sandbox& sandbox, std::size_t variant) {
  const std::string padding(1 + variant * 7, 'p');
  sandbox.folder = "dir " + padding;
  sandbox.write(sandbox.folder + "/.valgrindrc", "--toggle-collect=main --tool=none");
  sandbox.write("home/.valgrindrc", "--collect-atstart=no");
  sandbox.environment["HOME"] = sandbox.path("home");
  sandbox.environment["TMPDIR"] = sandbox.path(sandbox.folder);
  sandbox.environment["TALLYGRIND_CACHE_DIR"] = sandbox.path("cache" + padding);
  sandbox.environment["V" + padding] = std::string(variant * 997, 'v');
  sandbox.environment["LD_LIBRARY_PATH"] +=
      (variant == 0 ? "" : ":") + sandbox.path(sandbox.folder).string();
  if (variant % 2 == 1) {
    sandbox.environment["VALGRIND_OPTS"] = "--fn-skip=getenv --collect-atstart=no";
  }
  if (variant % 3 == 1) {
    sandbox.environment["GLIBC_TUNABLES"] = "glibc.cpu.hwcaps=-AVX2:glibc.malloc.tcache_count=0";
  }
  if (variant % 5 == 4) sandbox.environment["MALLOC_PERTURB_"] = "85";
  return {"--name", padding};
}

void check_one_count_everywhere(const Words& snippet) {
  Sandbox sandbox;
  std::set<Cost> totals;
  for (std::size_t variant = 0; variant < 20; ++variant) {
    Words arguments = snippet;
    detail::append(arguments, move_to_surroundings(sandbox, variant));
    const CallgrindStats stats = *sandbox.measure(arguments).counts;
    REQUIRE(stats.per_iteration() > 10);
    totals.insert(stats.total());
  }
  CAPTURE(totals);
  CHECK(totals.size() == 1);
}

TEST_CASE("strcmp on stack buffers has one count everywhere") {
  const std::string setup =
      "char a[3000], b[3000]; memset(a, 'x', 3000); memset(b, 'x', 3000); a[2999] = b[2999] = 0; "
      "tallygrind::keep(a); tallygrind::keep(b);";
  check_one_count_everywhere({"count", "tallygrind::keep(strcmp(a + 1, b) + strlen(a));",
                              "--global-setup", "#include <string.h>", "--setup", setup});
}

TEST_CASE("a getenv miss has one count everywhere") {
  check_one_count_everywhere(
      {"count", "tallygrind::keep(getenv(\"NOT_SET\"));", "--global-setup", "#include <stdlib.h>"});
}

TEST_CASE("a map keyed by pointers has one count everywhere") {
  const std::string setup = R"(
    void* keys[200] = {&global, early, keys};
    for (int i = 3; i < 200; ++i) keys[i] = new char[i * i * 7];)";
  check_one_count_everywhere(
      {"count",
       "std::unordered_map<void*, int> m; for (void* key : keys) ++m[key]; tallygrind::keep(m);",
       "-n", "10", "--global-setup",
       "#include <unordered_map>\nint global; char* early = new char[50];", "--setup", setup});
}

TEST_CASE("a loaded library sees the same addresses from any folder") {
  Sandbox sandbox;
  sandbox.write("f.cpp", R"(
    #include <cstdlib>
    char* early = new char[40];
    void spin(void* p) { for (unsigned long i = (unsigned long)p % 1021; i != 0; --i) asm volatile(""); }
    extern "C" void f() { char local; spin(&local); spin(early); spin(malloc(24)); spin(malloc(300000)); })");
  sandbox.must_run({"g++", "-O1", "-shared", "-fPIC", "f.cpp", "-o", "libf.so"});
  std::set<Cost> totals;
  for (const std::size_t variant : {0U, 3U, 11U, 19U}) {
    move_to_surroundings(sandbox, variant);
    std::filesystem::copy(sandbox.path("libf.so"), sandbox.path(sandbox.folder));
    totals.insert(
        sandbox.measure({"count", "--load", "./libf.so", "--symbol", "f"}).counts->total());
  }
  CHECK(totals.size() == 1);
}

TEST_CASE("measured code sees only the variables passed on purpose") {
  Sandbox sandbox;
  sandbox.environment["SECRET"] = "1";
  for (const char* command : {"count", "time"}) {
    const auto outcome = sandbox.tallygrind({command, "usleep(1000);", "--global-setup",
                                             "#include <stdio.h>\n#include <unistd.h>", "--setup",
                                             "for (char** e = environ; *e; ++e) puts(*e);", "--env",
                                             "A=b=c d", "--threads", "3", "--show-output"});
    CHECK_THAT(outcome.log,
               has("A=b=c d\n") && has("OMP_NUM_THREADS=3\n") && has("OPENBLAS_NUM_THREADS=3\n"));
    CHECK_THAT(outcome.log, !has("SECRET") && !has("LD_") && !has("TALLYGRIND") && !has("GLIBC"));
  }
}

TEST_CASE("the caller's LD_LIBRARY_PATH finds libraries") {
  Sandbox sandbox;
  sandbox.write("lib dir/f.c", "void f(void) { " + nops(50) + " }");
  sandbox.must_run({"gcc", "-O2", "-shared", "-fPIC", "lib dir/f.c", "-o", "lib dir/libf.so"});
  const Words arguments{"count", "--load", "libf.so", "--symbol", "f"};
  CHECK(sandbox.tallygrind(arguments).exit_status == 1);
  sandbox.environment["LD_LIBRARY_PATH"] += ":/nowhere:lib dir";
  CHECK(sandbox.measure(arguments).counts->per_iteration() >= 52);
}

TEST_CASE("large copies and fills are not counted byte by byte") {
  for (const std::size_t size : {std::size_t{32} << 10U, std::size_t{16} << 20U}) {
    const Timer timer(
        {.stmt = "memcpy(a, b, n); memset(a, 1, n);",
         .setup = fmt::format("size_t n = {}; tallygrind::keep(n); char* a = new char[n]; char* b "
                              "= new char[n](); tallygrind::keep(a); tallygrind::keep(b);",
                              size),
         .global_setup = "#include <cstring>"});
    CHECK(timer.collect_callgrind({.number = 2}).per_iteration() < static_cast<double>(size) / 2);
  }
}

const std::string worker_source = R"(
  #include <semaphore.h>
  #include <thread>
  __attribute__((noinline)) void work() { asm volatile(".rept 1000\nnop\n.endr"); }
  sem_t wake;
  void serve() { while (sem_wait(&wake) == 0) work(); })";

TEST_CASE("work on a thread that the statement starts is counted") {
  const CallgrindStats stats =
      Timer({.stmt = "std::thread(work).join();", .global_setup = worker_source})
          .collect_callgrind({.number = 20});
  CHECK(function_named(stats.profile, "work()").calls == 20);
  CHECK(stats.per_iteration() > 1000);
  CHECK_THAT(stats.info.context.at("unpinned"), has("thread scheduling"));
}

TEST_CASE("work handed to a thread from setup is counted even if not waited for") {
  const Timer timer({.stmt = "sem_post(&wake);",
                     .setup = "sem_init(&wake, 0, 0); std::thread worker(serve);",
                     .global_setup = worker_source});
  for (const Reader reader : {Reader::native, Reader::annotate}) {
    const CallgrindStats stats = timer.collect_callgrind({.number = 20, .reader = reader});
    CHECK(function_named(stats.profile, "work()").calls == 20);
    CHECK(function_named(stats.profile, "work()").self[0] / 20 / 10 == 100);
    CHECK(stats.total() < 30'000);
  }
}

TEST_CASE("a thread that never rests gets a warning") {
  const Timer timer({.stmt = nops(1),
                     .setup = "std::thread([] { for (;;) work(); }).detach();",
                     .global_setup = worker_source});
  CHECK_THAT(all_warnings(timer.collect_callgrind().info), has("never came to rest"));
}

TEST_CASE("a thread in a timed sleep gets a warning") {
  const Timer timer(
      {.stmt = nops(1),
       .setup = "std::thread([] { std::this_thread::sleep_for(std::chrono::hours(1)); work(); "
                "}).detach();",
       .global_setup = worker_source});
  CHECK_THAT(all_warnings(timer.collect_callgrind().info), has("timed sleep"));
}

TEST_CASE("the library that the flags name is the one measured") {
  Sandbox sandbox;
  for (const std::string folder : {"10", "500"}) {
    sandbox.write("f.c", "void f(void) { " + nops(std::stoi(folder)) + " }");
    std::filesystem::create_directory(sandbox.path(folder));
    sandbox.must_run({"gcc", "-O2", "-shared", "-fPIC", "-Wl,-soname,libf.so", "f.c", "-o",
                      folder + "/libf.so"});
  }
  sandbox.environment["LD_LIBRARY_PATH"] += ":10";
  for (const char* flags : {"-L500 -lf", "-L10 500/libf.so"}) {
    Words arguments{"count",     "f();", "--global-setup", "extern \"C\" void f();",
                    "--ldflags", flags};
    const Benchmark benchmark = sandbox.measure(arguments);
    CHECK(benchmark.counts->per_iteration() > 500);
    CHECK_THAT(all_warnings(benchmark.info), has("not 10/libf.so"));
    detail::append(arguments, {"--env", "LD_LIBRARY_PATH=10"});
    CHECK(sandbox.measure(arguments).counts->per_iteration() < 20);
  }
}

TEST_CASE("OpenMP gets its threads and their work is counted") {
  const Timer timer({.stmt = "#pragma omp parallel\nwork();",
                     .global_setup = worker_source,
                     .cxxflags = "-fopenmp",
                     .threads = 3});
  CHECK(function_named(timer.collect_callgrind({.number = 10}).profile, "work()").calls == 30);
}

TEST_CASE("child processes are named as left out") {
  const std::string includes = "#include <cstdlib>\n#include <sys/wait.h>\n#include <unistd.h>";
  CHECK_THAT(
      all_warnings(Timer({.stmt = "if (system(\"true\")) abort();", .global_setup = includes})
                       .collect_callgrind({.number = 2})
                       .info),
      has("Left out") && has("4 child processes") && has("system()"));
  CHECK_THAT(
      all_warnings(Timer({.stmt = "if (fork() != 0) wait(nullptr);", .global_setup = includes})
                       .collect_callgrind({.number = 1})
                       .info),
      has("2 child processes") && has("fork()"));
}

TEST_CASE("each repeat starts from the same state") {
  const Timer timer({.stmt = "v.push_back(rand());",
                     .global_setup = "#include <cstdlib>\n#include <vector>\nstd::vector<int> v;"});
  const CallgrindStats stats = timer.collect_callgrind({.repeats = 3});
  CHECK(stats.stable());
  CHECK(stats.repeats == std::vector<Cost>(3, stats.total()));
}

TEST_CASE("repeats that disagree name the function that varies") {
  const Sandbox sandbox;
  const Timer timer(
      {.stmt = "varies(n); steady();",
       .setup =
           R"(FILE* f = fopen(getenv("RUNS"), "a"); fputc('x', f); long n = ftell(f); fclose(f);)",
       .global_setup = "#include <cstdio>\n#include <cstdlib>\nvoid varies(long n) { while (n--) "
                       "asm volatile(\"\"); }\nvoid steady() {}",
       .cxxflags = "-O0",
       .env = {{"RUNS", sandbox.path("runs")}}});
  const CallgrindStats stats = timer.collect_callgrind({.repeats = 3});
  CHECK_FALSE(stats.stable());
  CHECK(stats.total() == stats.repeats.at(1));
  CHECK_THAT(all_warnings(stats.info), has("varies(long)") && !has("steady"));
  CHECK(timer.collect_callgrind({.repeats = 2, .noise = {"varies"}}).stable());
}

}  // namespace
}  // namespace tallygrind::test
