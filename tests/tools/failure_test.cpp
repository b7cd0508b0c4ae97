#include <csignal>

#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

const std::string includes =
    "#include <cstdio>\n#include <cstdlib>\n#include <stdexcept>\n#include <unistd.h>";

/// A run that must fail cleanly. Every process under it carries a mark in its environment.
class DoomedRun {
 public:
  explicit DoomedRun(Words arguments) {
    sandbox_.write("kept.json", "earlier result");
    arguments.insert(arguments.begin(), "tallygrind");
    detail::append(arguments, {"-o", "kept.json", "--format", "json", "--global-setup", includes,
                               "--env", "MARK=" + mark()});
    process_.emplace(sandbox_.command(arguments));
  }

  void signal_once_started(int signal) {
    REQUIRE(eventually([&] { return std::filesystem::exists(sandbox_.path("started")); }));
    ::kill(process_->id(), signal);
  }

  std::string message() {
    const detail::Outcome outcome = process_->wait();
    CHECK(outcome.exit_status == 1);
    CHECK(outcome.output.empty());
    check_nothing_is_left();
    return outcome.log;
  }

  void check_nothing_is_left() const {
    CHECK(eventually([&] { return !is_running(mark()); }));
    CHECK(sandbox_.read("kept.json") == "earlier result");
    CHECK(sandbox_.leftovers().empty());
    std::filesystem::remove(sandbox_.path("started"));
    CHECK(std::distance(std::filesystem::directory_iterator(sandbox_.path()), {}) == 1);
  }

  void wait_and_run_again() {
    process_->wait();
    REQUIRE(eventually([&] { return !is_running(mark()); }));
    sandbox_.measure({"count", ";"});
  }

 private:
  std::string mark() const { return sandbox_.path("mark"); }

  Sandbox sandbox_;
  std::optional<detail::Process> process_;
};

std::string failure_of(Words arguments) { return DoomedRun(std::move(arguments)).message(); }

TEST_CASE("a compile error points into the user's text") {
  const std::string compiler = GENERATE("g++", "clang++");
  CHECK_THAT(failure_of({"count", "int a = 1;\nint b = nothing;", "--cxx", compiler}),
             has("<stmt>:2:9") && has("int b = nothing;") && has("--global-setup"));
  CHECK_THAT(failure_of({"count", ";", "--setup", "unknown x;", "--cxx", compiler}),
             has("<setup>:1:1"));
  CHECK_THAT(failure_of({"count", "void f(); f();", "--cxx", compiler}),
             has("does not link") && has("--ldflags"));
}

TEST_CASE("a missing tool is named with its remedy") {
  CHECK_THAT(failure_of({"count", ";", "--cxx", "no-such-cxx"}),
             has("no-such-cxx") && has("--cxx"));
  CHECK_THAT(failure_of({"count", ";", "--valgrind", "/no/valgrind"}),
             has("/no/valgrind") && has("apt install valgrind"));
  CHECK_THAT(failure_of({"count", ";", "--valgrind", "/bin/true"}), has("did not start its tool"));
}

TEST_CASE("a statement that does not finish gives no number") {
  const std::string command = GENERATE("count", "time");
  CAPTURE(command);
  CHECK_THAT(failure_of({command, "puts(\"last words\"); fflush(stdout); *(volatile int*)8 = 1;"}),
             has("the statement crashed with SIGSEGV") && has("last words"));
  CHECK_THAT(failure_of({command, "throw std::runtime_error(\"boom\");"}),
             has("threw") && has("std::runtime_error") && has("boom"));
  CHECK_THAT(failure_of({command, "exit(0);"}),
             has("the statement ended the process with exit status 0"));
  CHECK_THAT(failure_of({command, "if (++i == 50) _exit(0);", "--setup", "int i = 0;"}),
             has("exit status 0"));
  CHECK_THAT(failure_of({command, "return;"}), has("`return`"));
  CHECK_THAT(failure_of({command, ";", "--setup", "abort();"}),
             has("the setup crashed with SIGABRT"));
}

TEST_CASE("a crash under Callgrind shows where it was") {
  CHECK_THAT(failure_of({"count", "\n*(volatile int*)8 = 1;"}), has("<stmt>:2"));
}

TEST_CASE("an endless loop times out and its children die") {
  const std::string command = GENERATE("count", "time");
  CHECK_THAT(failure_of({command, "fork(); for (;;) asm volatile(\"\");", "--timeout", "2"}),
             has("timed out") && has("--timeout"));
}

const std::string endless = R"(fclose(fopen("started", "w")); for (;;) asm volatile("");)";

TEST_CASE("Ctrl-C and termination clean up") {
  const std::string command = GENERATE("count", "time");
  DoomedRun run({command, "fork();" + endless});
  run.signal_once_started(GENERATE(SIGINT, SIGTERM));
  CHECK_THAT(run.message(), has("interrupted"));
}

TEST_CASE("after SIGKILL the child dies and the next run sweeps up") {
  DoomedRun run({"count", endless});
  run.signal_once_started(SIGKILL);
  run.wait_and_run_again();
  run.check_nothing_is_left();
}

#ifdef __x86_64__
TEST_CASE("AVX-512 is named as the cause") {
  CHECK_THAT(failure_of({"count", R"(asm volatile("vpaddd %zmm1, %zmm2, %zmm3");)"}),
             has("an AVX-512 instruction") && has("-march"));
  CHECK_THAT(failure_of({"count", R"(asm volatile("kmovw %k1, %k2");)"}), has("AVX-512"));
  CHECK_THAT(failure_of({"count", "__builtin_trap();"}), has("crashed with SIGILL"));
}
#endif

TEST_CASE("a bad input or destination is refused by name") {
  const Sandbox sandbox;
  sandbox.write("notes.txt", "hello\nworld\n");
  sandbox.write("cut.out", "creator: callgrind-3.19.0\nevents: Ir\nfn=f\n1 10\n");
  sandbox.write("cr.out", "events: Ir\rfn=f\r1 10\r");
  sandbox.write("utf16.txt", "\xFF\xFEz");
  const std::vector<std::pair<Words, std::string>> mistakes{
      {{"show", "notes.txt"}, "notes.txt is not a"},
      {{"show", "cut.out"}, "cut.out is truncated"},
      {{"show", "absent"}, "No such file"},
      {{"show", "."}, "Is a directory"},
      {{"show", "/bin/sh"}, "binary"},
      {{"show", "cr.out"}, "CR alone"},
      {{"show", "utf16.txt"}, "UTF-16"},
      {{"count", "does not compile", "-o", "no/such.json"}, "there is no folder no"}};
  for (const auto& [arguments, message] : mistakes) {
    const auto outcome = sandbox.tallygrind(arguments);
    CHECK_THAT(outcome.log, has(message));
    CHECK(outcome.exit_status == 1);
  }
}

}  // namespace
}  // namespace tallygrind::test
