#include <set>

#include "collector/valgrind/embedded.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/suites.hpp"

namespace tallygrind::test {
namespace {

/// `work` runs 100,001 instructions.
void build(const Sandbox& sandbox, const std::string& rest) {
  sandbox.write("app.cpp", nops_macro + R"(
    #include <sys/wait.h>
    #include <unistd.h>
    #include <cstdlib>
    #include <cstring>
    #include <thread>
    __attribute__((noinline)) void work() { NOPS(100000); }
    )" + rest);
  sandbox.must_run({"g++", "-O2", "-g1", "-fcf-protection=none", "-pthread", "-I",
                    source_folder() / "harness/include", "app.cpp", "-o", "app"});
}

Cost runs_of_work(const CallgrindStats& stats) {
  const Cost cost = function_named(stats.as_standardized().profile, "work()").self[0];
  CHECK(cost % 100'001 == 0);
  return cost / 100'001;
}

TEST_CASE("the launcher refuses a system on which Valgrind would go around it") {
  const Sandbox sandbox;
  sandbox.write_script("valgrind", "echo started");
  sandbox.write_script("real", "");
  sandbox.write("real", detail::embedded::launcher_program());
  const auto launch = [&] {
    std::filesystem::remove_all(sandbox.path("run.000000"));
    return detail::run(
        sandbox.command({sandbox.path("real"), "--log-file=" + sandbox.path("log").string(),
                         "--callgrind-out-file=out"}));
  };
  // The launcher asks a copy of itself which of two values of a variable it sees.
  sandbox.write_script("launcher", "exec env FIRST=0 ./real");
  const detail::Outcome refused = launch();
  CHECK_THAT(refused.log, has("QEMU 8.1"));
  CHECK(refused.output.empty());
  std::filesystem::remove(sandbox.path("launcher"));
  std::filesystem::copy(sandbox.path("real"), sandbox.path("launcher"));
  CHECK(launch().output == "started\n");
}

TEST_CASE("exec counts each thread and child once and shows them") {
  const Sandbox sandbox;
  build(sandbox, R"(
    int main(int argc, char** argv) {
      work();
      if (argc == 2) return 0;
      if (argc == 3) { if (system("./app last") != 0) abort(); execl("./app", "./app", "last", nullptr); }
      std::thread(work).join();
      if (fork() == 0) { work(); exit(0); }
      wait(nullptr);
      execl("./app", "./app", "in", "between", nullptr);
    })");
  const Benchmark benchmark = sandbox.measure({"exec", "--", "./app"});
  CHECK(runs_of_work(*benchmark.counts) == 6);
  Cost sum = 0;
  int large_parts = 0;
  for (const CallgrindStats::Part& part : benchmark.counts->parts) {
    sum += part.total;
    large_parts += part.total > 100'000 && part.command.find("app") != std::string::npos &&
                           part.command.find("sh ") == std::string::npos
                       ? 1
                       : 0;
  }
  CHECK(sum == benchmark.counts->total());
  CHECK(large_parts == 6);
  CHECK_THAT(all_warnings(benchmark.info), !has("Left out"));
  CHECK(sandbox.leftovers().empty());
}

TEST_CASE("exec gives one count everywhere") {
  Sandbox sandbox;
  build(
      sandbox,
      R"(int main() { char a[999]; memset(a, 'x', 999); a[998] = 0; asm("" : "+m"(a)); return strcmp(a, a + 1) == 0 || getenv("X"); })");
  std::set<Cost> counts;
  for (std::size_t variant = 0; variant < 4; ++variant) {
    sandbox.folder = std::string(1 + 13 * variant, 'd');
    sandbox.write(sandbox.folder + "/.valgrindrc", "--tool=none");
    std::filesystem::copy(sandbox.path("app"), sandbox.path(sandbox.folder));
    sandbox.environment["TMPDIR"] = sandbox.path(sandbox.folder);
    sandbox.environment[sandbox.folder] = std::string(333 * variant, 'v');
    counts.insert(sandbox.measure({"exec", "--", "./app"}).counts->denoised());
  }
  CHECK(counts.size() == 1);
}

TEST_CASE("markers limit the count to their regions") {
  const Sandbox sandbox;
  build(sandbox, R"(
    #include <tallygrind/markers.h>
    int main(int argc, char**) {
      for (int i = argc; i < 3; ++i) { work(); TALLYGRIND_START(); work(); TALLYGRIND_STOP(); work(); }
    })");
  const CallgrindStats marked = *sandbox.measure({"exec", "--", "./app"}).counts;
  CHECK(runs_of_work(marked) == 2);
  CHECK(marked.total() < 200'100);
  CHECK(runs_of_work(*sandbox.measure({"exec", "--whole", "--", "./app"}).counts) == 6);
  CHECK(runs_of_work(*sandbox.measure({"exec", "--regions", "--", "env", "./app"}).counts) == 2);
  CHECK_THAT(sandbox.tallygrind({"exec", "--", "./app", "no", "regions"}).log,
             has("no instruction ran"));
}

TEST_CASE("a region is counted once whatever the process does next") {
  const Sandbox sandbox;
  build(sandbox, R"(
    #include <tallygrind/markers.h>
    int main(int argc, char**) {
      TALLYGRIND_START();
      work();
      std::thread(work).join();
      if (argc > 1 && system("true") != 0) abort();
      TALLYGRIND_STOP();
      if (fork() == 0) _exit(0);
      wait(nullptr);
      execl("/bin/true", "true", nullptr);
    })");
  const Benchmark plain = sandbox.measure({"exec", "--", "./app"});
  CHECK(runs_of_work(*plain.counts) == 2);
  CHECK_THAT(all_warnings(plain.info), !has("Left out"));
  CHECK_THAT(all_warnings(sandbox.measure({"exec", "--", "./app", "spawn"}).info),
             has("started within a region"));
}

TEST_CASE("exec takes input and judges the exit status") {
  const Sandbox sandbox;
  sandbox.write("in.txt", "needle\n");
  CHECK(sandbox.measure({"exec", "--stdin", "in.txt", "--", "grep", "-q", "needle"}).info.name ==
        "grep -q needle");
  const auto failed = sandbox.tallygrind({"exec", "--", "grep", "needle"});
  CHECK(failed.exit_status == 1);
  CHECK_THAT(failed.log, has("--expect-exit 1"));
  CHECK(sandbox.tallygrind({"exec", "--expect-exit", "1", "--", "grep", "needle"}).exit_status ==
        0);
  sandbox.must_run({"mkfifo", "pipe"});
  CHECK_THAT(sandbox.tallygrind({"exec", "--repeats", "2", "--stdin", "pipe", "--", "cat"}).log,
             has("only once"));
  CHECK_THAT(sandbox.tallygrind({"exec", "--", "absent"}).log, has("absent was not found"));
  CHECK_THAT(sandbox.tallygrind({"exec", "--", "sh", "-c", "kill -SEGV $$"}).log, has("SIGSEGV"));
  CHECK_THAT(sandbox.tallygrind({"exec", "--timeout", "1", "--", "sleep", "400"}).log,
             has("timed out"));
  CHECK_THAT(sandbox.tallygrind({"exec", "--", "sh", "-c", "sleep 400 & true"}).log,
             has("Left out") && has("1 process"));
}

}  // namespace
}  // namespace tallygrind::test
