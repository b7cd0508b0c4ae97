#include <set>
#include <tallygrind/timer.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

const std::string python = "/usr/bin/python3";

TEST_CASE("a Python statement has one count everywhere") {
  Sandbox sandbox;
  std::set<Cost> totals;
  for (std::size_t variant = 0; variant < 5; ++variant) {
    sandbox.folder = std::string(1 + 11 * variant, 'd');
    for (std::size_t i = 0; i <= 9 * variant; ++i) {
      sandbox.write(fmt::format("{}/file{}.py", sandbox.folder, i), "");
    }
    sandbox.environment["TMPDIR"] = sandbox.path(sandbox.folder);
    sandbox.environment["PYTHONHASHSEED"] = std::to_string(variant);
    sandbox.environment[sandbox.folder] = std::string(500 * variant, 'v');
    Words words{"count",  "sorted(x)", "--setup",  "x = {str(i * 7919) for i in range(100)}",
                "--lang", "python",    "--python", python};
    // Nor may it matter whether the count shares a loaded interpreter with a second pass.
    if (variant > 1) words.emplace_back("--no-python-frames");
    const CallgrindStats stats = *sandbox.measure(words).counts;
    REQUIRE(stats.per_iteration() > 10'000);
    totals.insert(stats.total());
  }
  CHECK(totals.size() == 1);
}

TEST_CASE("the Python baseline is the pass loop and setup is not counted") {
  const CallgrindStats stats =
      Timer({.stmt = "pass", .setup = "import json; sum(range(100000))", .python = python})
          .collect_callgrind({.number = 1000});
  CHECK(stats.baseline() > 10'000);
  CHECK(static_cast<int>(stats.per_iteration()) == 0);
}

TEST_CASE("Python runs in a virtual environment with the collector off") {
  const Sandbox sandbox;
  sandbox.must_run({python, "-m", "venv", "--without-pip", "my env"});
  const std::string packages =
      sandbox.must_run({sandbox.path("my env/bin/python"), "-c",
                        "import site; print(site.getsitepackages()[0], end='')"});
  sandbox.write(packages + "/installed.py", "one = 1");
  sandbox.write("local.py", "two = 2");
  sandbox.write("case.py",
                "from installed import *\r\n# tallygrind: setup\r\nimport gc, local\r\nn = 0\r\n# "
                "tallygrind: statement\r\nn += one\r\nassert not gc.isenabled()\r\n");
  const Benchmark benchmark = sandbox.measure(
      {"count", "--file", "case.py", "--python", "my env", "--time", "--min-run-time", "0.01"});
  CHECK(benchmark.counts->per_iteration() > 50);
  CHECK(benchmark.time->median_ns() > 0);
  CHECK_FALSE(std::filesystem::exists(sandbox.path("__pycache__")));
}

TEST_CASE("other files in the current folder do not move a Python count") {
  const Sandbox sandbox;
  for (const char* name :
       {"module.py", "package/__init__.py", "package/part.py", "plain/part.py"}) {
    sandbox.write(name, "");
  }
  const std::string setup = GENERATE("try: import optional\nexcept ImportError: pass",
                                     "import module, package.part, plain.part");
  const auto count = [&] {
    return sandbox
        .measure({"count", "[bytes(600 + 37 * i) for i in range(200)]", "--setup", setup, "-n", "3",
                  "--lang", "python", "--python", python, "--no-python-frames"})
        .counts->per_iteration();
  };
  const double alone = count();
  for (int i = 0; i < 300; ++i) sandbox.write("unrelated_" + std::to_string(i), "");
  CHECK(count() == alone);
}

TEST_CASE("a thread that a Python import starts is not taken for a child process") {
  const Sandbox sandbox;
  sandbox.write("site/pool.py",
                "import threading\n"
                "threading.Thread(target=threading.Event().wait, daemon=True).start()\n");
  const auto log_of = [&](const std::string& statement) {
    const detail::Outcome outcome = sandbox.tallygrind(
        {"count", statement, "--setup", "import os, pool", "-n", "1", "--lang", "python",
         "--python", python, "--env", "PYTHONPATH=site", "--no-python-frames"});
    REQUIRE(outcome.succeeded());
    return outcome.output + outcome.log;
  };
  CHECK_THAT(log_of("len('a')"), !has("child process"));
  CHECK_THAT(log_of("os.waitpid(os.fork() or os._exit(0), 0)"), has("child process"));
}

TEST_CASE("a Python statement that does no work is not a quiet small number") {
  const Sandbox sandbox;
  const auto count = [&](Words words) {
    words.insert(words.begin(),
                 {"count", "--lang", "python", "--python", python, "--no-python-frames"});
    return sandbox.tallygrind(words).log;
  };
  CHECK_THAT(count({"f()", "--setup", "async def f(): pass"}), has("error") && has("awaited"));
  CHECK_THAT(count({"f", "--setup", "def f(): pass"}), has("does not call it"));
  CHECK_THAT(count({"--file", sandbox.write("test_x.py", "def test_x(benchmark): pass")}),
             has("error") && has("tallygrind run"));
  CHECK_THAT(count({"pass", "--setup", "import absent"}), has(python) && has("--python"));
}

TEST_CASE("timing a Python statement waits for a GPU that torch has initialised") {
  const Sandbox sandbox;
  sandbox.write("torch/__init__.py", "from . import cuda");
  sandbox.write("torch/cuda.py", R"(
import time
queue = []
def is_initialized(): return True
def synchronize():
    while queue: time.sleep(queue.pop())
)");
  CHECK(sandbox
            .measure({"time", "torch.cuda.queue.append(0.002)", "--setup", "import torch", "-n",
                      "2", "--samples", "2", "--lang", "python", "--python", python})
            .time->median_ns() >= 2e6);
}

TEST_CASE("snippets with parameters are merged into one table") {
  const Sandbox sandbox;
  for (const int size : {3, 8}) {
    sandbox.must_run({"tallygrind", "count", nops(size), "--param", fmt::format("n={}", size),
                      "--param", "kind=nop", "-o", fmt::format("{}.json", size)});
  }
  CHECK_THAT(sandbox.must_run({"tallygrind", "merge", "3.json", "8.json", "--pivot", "n,kind"}),
             has("(best) 3") && has("(worst) 8"));
}

TEST_CASE("a Python failure shows its traceback") {
  const auto run = [](const std::string& statement) {
    Timer({.stmt = statement, .setup = "def f():\n    return 1 / 0", .python = python}).timeit(1);
  };
  CHECK_THROWS_WITH(run("f()"),
                    has("Traceback") && has("return 1 / 0") && has("ZeroDivisionError"));
  CHECK_THROWS_WITH(run("break"), has("SyntaxError"));
  CHECK_THROWS_WITH(run("raise SystemExit(0)"), has("SystemExit"));
  CHECK_THROWS_WITH(Timer({.stmt = "1 / 0", .python = python}).collect_callgrind(),
                    has("ZeroDivisionError"));
  CHECK_THROWS_WITH(Timer({.python = "no-such-python"}).timeit(), has("Python was not found"));
}

}  // namespace
}  // namespace tallygrind::test
