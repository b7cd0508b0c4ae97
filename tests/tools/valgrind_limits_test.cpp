#include <csignal>

#include "stats/text/strings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/suites.hpp"

namespace tallygrind::test {
namespace {

void build_with(const Sandbox& sandbox, const std::string& source,
                const std::string& flag = "-O0") {
  sandbox.write(
      "p.c",
      "#include <pthread.h>\n#include <signal.h>\n#include <stdio.h>\n#include <unistd.h>\n" +
          source);
  sandbox.must_run({"gcc", "-gdwarf-4", flag, "-pthread", "p.c", "-o", "p"});
}

std::string failure(const Sandbox& sandbox, const Words& arguments) {
  const detail::Outcome outcome = sandbox.tallygrind(arguments);
  CHECK(outcome.exit_status == 1);
  return outcome.log;
}

TEST_CASE("Valgrind's own failure is named even where a script overlooks it") {
  const Sandbox sandbox;
  build_with(sandbox, R"(
    void* idle(void* unused) { pause(); return 0; }
    int main(void) {
      pthread_attr_t small; pthread_attr_init(&small); pthread_attr_setstacksize(&small, 1 << 16);
      for (int i = 0; i < 1100; ++i) { pthread_t thread; pthread_create(&thread, &small, idle, 0); }
    })");
  CHECK_THAT(failure(sandbox, {"exec", "--merge-threads", "--", "sh", "-c", "./p; true"}),
             has("Valgrind's limit of 1024") && !has("--expect-exit"));
  sandbox.write_script("aborting",
                       "for word; do case $word in --log-file=*) log=${word#*=};; esac; done\n"
                       "echo \"Callgrind: threads.c:247 (vgCallgrind_post_signal): Assertion 'x' "
                       "failed.\" >\"$(echo \"$log\" | sed s/%p/$$/)\"; exit 1");
  for (Words command : {Words{"exec", "--", "true"}, Words{"count", ";"}}) {
    command.insert(command.begin() + 1, {"--valgrind", "./aborting"});
    CHECK_THAT(failure(sandbox, command), has("Valgrind itself failed") && has("asyncpreemptoff"));
  }
}

TEST_CASE("a sanitizer build is refused as such") {
  const Sandbox sandbox;
  build_with(sandbox, "int main(void) {}", "-fsanitize=address");
  CHECK_THAT(failure(sandbox, {"exec", "--", "./p"}), has("without -fsanitize"));
  CHECK_THAT(failure(sandbox, {"count", ";", "--cxxflags", "-fsanitize=thread"}),
             has("without -fsanitize"));
}

TEST_CASE("the stack follows the caller's limit and is named when it runs out") {
  const Sandbox sandbox;
  build_with(
      sandbox,
      "int down(int n) { volatile char f[8000]; f[0] = 0; return n ? down(n - 1) + f[0] : 0; "
      "}\nint main(void) { return down(3000); }");
  const auto under = [&](const std::string& limit) {
    return detail::run(sandbox.command(
        {"sh", "-c", "ulimit -S -s $0 && exec \"$@\"", limit, program(), "exec", "--", "./p"}));
  };
  CHECK(under("65536").succeeded());
  CHECK_THAT(under("8192").log, has("ran out of stack") && has("16 MiB") && has("ulimit -s"));
}

TEST_CASE("a system call that Valgrind refuses is named") {
  const Sandbox sandbox;
  const Info info =
      sandbox
          .measure({"count", "syscall(999);", "--global-setup", "#include <unistd.h>", "-n", "1"})
          .info;
  CHECK_THAT(all_warnings(info), has("system call 999"));
  CHECK(info.warning_codes.at(info.warnings.at(0)) == WarningCode::refused_system_call);
  build_with(sandbox, "int main(void) { syscall(998); execl(\"/bin/true\", \"true\", NULL); }");
  CHECK_THAT(all_warnings(sandbox.measure({"exec", "--", "./p"}).info), has("system call 998"));
}

TEST_CASE("a timeout says where each thread waits") {
  const Sandbox sandbox;
  const std::string stuck =
      "pthread_mutex_t held;\nvoid* stuck(void* p) { pthread_mutex_lock(&held); return p; }\n";
  const std::string deadlock =
      "pthread_t t; pthread_mutex_lock(&held); pthread_create(&t, 0, stuck, 0); pthread_join(t, "
      "0);";
  build_with(sandbox, stuck + "int main(void) { " + deadlock + " }");
  CHECK_THAT(failure(sandbox, {"exec", "--timeout", "5", "--", "sh", "-c", "./p; true"}),
             has("thread 1 waits for a child process") &&
                 has("child process 1, thread 2 waits for a lock") && has("in stuck (p.c:6)"));
  CHECK_THAT(failure(sandbox, {"time", deadlock, "--global-setup", "#include <pthread.h>\n" + stuck,
                               "--timeout", "1"}),
             has("thread 2 waits for a lock"));
  build_suite(sandbox, "suite",
              "#include <pthread.h>\n" + stuck + "TALLYGRIND_BENCHMARK(b) { " + deadlock +
                  " (void)state; }");
  CHECK_THAT(run_suite(sandbox, "./suite --timeout 5")["b"].reason, has("in stuck(void*)"));
}

TEST_CASE("a timeout names the system call that a thread waits in, and explains io_uring") {
  const Sandbox sandbox;
  build_with(sandbox, R"(#include <linux/io_uring.h>
    #include <sys/syscall.h>
    int main(int count, char** words) {
      struct io_uring_params parameters = {0};
      const long ring = syscall(SYS_io_uring_setup, 1, &parameters);
      if (count > 1) return ring < 0;
      if (ring >= 0 && fork() == 0) syscall(SYS_io_uring_enter, ring, 0, 1, IORING_ENTER_GETEVENTS, 0, 0);
      sigset_t none; sigemptyset(&none); sigsuspend(&none);
    })");
  const std::string log = failure(sandbox, {"exec", "--timeout", "4", "--", "./p"});
  CHECK_THAT(log, has("thread 1 waits in system call") && has("(rt_sigsuspend)"));
  // Containers often forbid it.
  const bool has_io_uring = detail::run(sandbox.command({sandbox.path("p"), "ask"})).succeeded();
  for (const char* text : {"426 (io_uring_enter)", "turn io_uring off"}) {
    CHECK(detail::contains(log, text) == has_io_uring);
  }
}

TEST_CASE("a profile that could not be written whole gives no count") {
  const Sandbox sandbox;
  // To Callgrind, a limit on the size of files is a full disk. The first part is a child's.
  const detail::Outcome outcome = sandbox.tallygrind(
      {"exec", "--", "sh", "-c", "(trap '' XFSZ; prlimit --fsize=3000 /bin/true); true"});
  CHECK(outcome.exit_status == 1);
  CHECK_THAT(outcome.log, has("could not write all of its profile"));
}

TEST_CASE("no process outlives exec even if it is killed and they left their group") {
  const Sandbox sandbox;
  const std::string mark = sandbox.path("mark");
  build_with(sandbox, R"(int main(int count, char** words) {
    if (fork() == 0) { setsid(); fclose(fopen("started", "w")); pause(); }
    while (count > 2 || access("started", F_OK) != 0) usleep(1000);
  })");
  CHECK_FALSE(sandbox.measure({"exec", "--", "./p", mark}).counts->complete);
  CHECK_FALSE(is_running(mark));
  std::filesystem::remove(sandbox.path("started"));
  detail::Process killed(sandbox.command({"tallygrind", "exec", "--", "./p", mark, "wait"}));
  REQUIRE(eventually([&] { return std::filesystem::exists(sandbox.path("started")); }));
  ::kill(killed.id(), SIGKILL);
  CHECK(eventually([&] { return !is_running(mark); }));
}

TEST_CASE("the limit on open files can be lowered for a child") {
  const Sandbox sandbox;
  detail::Command command = sandbox.command({"sh", "-c", "ulimit -n"});
  command.most_open_files = 99;
  CHECK(detail::run(command).output == "99\n");
}

}  // namespace
}  // namespace tallygrind::test
