#include <algorithm>
#include <random>
#include <tallygrind/gate.hpp>

#include "stats/text/strings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/suites.hpp"

namespace tallygrind::test {
namespace {

/// Does what its argument says. `w` is one piece of work. Each other letter has the script for a
/// thread, a child or a new program after it, in brackets.
const std::string interpreter = nops_macro + R"(
  #include <fcntl.h>
  #include <semaphore.h>
  #include <spawn.h>
  #include <sys/syscall.h>
  #include <sys/wait.h>
  #include <unistd.h>
  #include <string>
  #include <thread>
  [[gnu::noipa]] void work() { NOPS(999); }
  void run(const std::string& script) {
    for (size_t at = 0; at < script.size();) {
      const char step = script[at++];
      if (step == 'w') { work(); continue; }
      const size_t start = ++at;
      for (int depth = 1; depth != 0; ++at) depth += (script[at] == '(') - (script[at] == ')');
      std::string inner = script.substr(start, at - start - 1);
      char self[] = "./tree";
      char* next[] = {self, inner.data(), nullptr};
      pid_t child = -1;
      if (step == 't') std::thread(run, inner).join();
      if (step == 'l') {  // The thread lives on.
        sem_t* done = new sem_t;
        sem_init(done, 0, 0);
        std::thread([=] { run(inner); sem_post(done); pause(); }).detach();
        sem_wait(done);
      }
      if (step == 'f') child = fork();
      if (step == 'F') child = syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
      if (step == 's') posix_spawn(&child, self, nullptr, nullptr, next, environ);
      if (step == 'v' && (child = vfork()) == 0) execv(self, next);
      if (step == 'x') execv(self, next);
      if (step == 'd') fexecve(open(self, O_RDONLY), next, environ);
      if (step == 'X') syscall(SYS_execve, self, next, environ);
      if (child == 0) { run(inner); _exit(0); }
      if (child > 0) waitpid(child, nullptr, 0);
    }
  }
  int main(int, char** argv) { run(argv[1]); _exit(0); })";

class Trees : public Sandbox {
 public:
  explicit Trees(std::string engine) : engine_(std::move(engine)) {
    write("tree.cpp", interpreter);
    // Without the C++ library to load, each program starts several times as fast.
    must_run({"g++", "-O1", "-fcf-protection=none", "-pthread", "-static-libstdc++",
              "-static-libgcc", "tree.cpp", "-o", "tree"});
  }

  /// Checks that no work is doubled, and none lost unless that is said. Gives whether it was all.
  bool is_exact(const std::string& script, const Words& options = {}) const {
    Words arguments{"exec", "--engine", engine_};
    arguments.insert(arguments.end(), options.begin(), options.end());
    arguments.insert(arguments.end(), {"--", "./tree", script});
    const Benchmark benchmark = measure(arguments);
    double counted = 0;
    for (const FunctionCount& row : benchmark.counts->as_standardized().stats()) {
      if (row.name == "work()") counted += row.count;
    }
    const auto done = static_cast<double>(1000 * std::ranges::count(script, 'w'));
    CAPTURE(script, all_warnings(benchmark.info));
    CHECK(counted <= done);
    CHECK((counted == done || !benchmark.counts->complete));
    CHECK(check({{benchmark}}, {{benchmark}}).passed() == benchmark.counts->complete);
    return benchmark.counts->complete;
  }

 private:
  std::string engine_;
};

/// `steps` are those to choose from. An exec never returns, so it ends a script, and no thread's.
std::string random_script(std::mt19937& random, std::string_view steps, int depth,
                          bool is_thread = false) {
  std::string script;
  for (auto count = 1 + random() % 3; count > 0; --count) {
    script.append(random() % 3, 'w');
    const char step = steps[random() % steps.size()];
    const bool is_exec = detail::contains("xdX", {&step, 1});
    if (depth == 0 || (is_exec && is_thread)) continue;
    script += fmt::format("{}({})", step,
                          random_script(random, steps, depth - 1, step == 't' || step == 'l'));
    if (is_exec) return script;
  }
  return script + "w";
}

TEST_CASE("random trees of threads and forks and execs sum exactly or are incomplete") {
  const std::string engine = GENERATE("tally", "callgrind");
  const Trees trees(engine);
  constexpr unsigned seeds = 24;
  unsigned exact = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    std::mt19937 random(seed);
    exact += trees.is_exact(
                 random_script(random, "tttllffffFsvxdX", 2 + static_cast<int>(seed % 8 == 0)))
                 ? 1U
                 : 0U;
  }
  CHECK(exact >= seeds / 3);
  CHECK((exact == seeds) == (engine == "tally"));
}

TEST_CASE("trees made through the C library are always exact under Callgrind") {
  const Trees trees("callgrind");
  for (unsigned seed = 0; seed < 10; ++seed) {
    std::mt19937 random(seed);
    CHECK(trees.is_exact(random_script(random, "tttfffsvxd", 2)));
    CHECK(trees.is_exact(random_script(random, "ttllffsx", 2), {"--merge-threads"}));
  }
}

TEST_CASE("where threads meet fork or exec the work is counted once") {
  const std::string engine = GENERATE("tally", "callgrind");
  const Trees trees(engine);
  for (const char* script : {"f(t(ww))t(w)", "t(ww)x(w)", "wwd(w)", "l(ww)f(wt(w))w",
                             "t(w)t(f(wt(w))s(w))", "l(w)v(w)"}) {
    CHECK(trees.is_exact(script));
  }
  for (const char* script : {"wwF(w)", "f(w)wwF(w)", "t(w)wwF(w)", "wwX(w)", "l(ww)x(w)"}) {
    CHECK(trees.is_exact(script) == (engine == "tally"));
  }
  CHECK(trees.is_exact("l(ww)x(w)", {"--merge-threads"}));
}

}  // namespace
}  // namespace tallygrind::test
