#include <clocale>
#include <csignal>
#include <future>
#include <locale>
#include <tallygrind/gate.hpp>
#include <tallygrind/report.hpp>

#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/results.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE("a full disk gives a right result or a clear error and spares the earlier file") {
  const Sandbox sandbox;
  int failures = 0;
  for (const char* kilobytes : {"0", "1", "8", "24", "64", "100000"}) {
    sandbox.write("result.json", "earlier");
    const detail::Outcome outcome =
        detail::run(sandbox.command({"bash", "-c", R"(ulimit -f "$0"; exec "$@")", kilobytes,
                                     program(), "count", nops(4), "-o", "result.json"}));
    CAPTURE(kilobytes, outcome.log);
    if (outcome.succeeded()) {
      CHECK(parse_result(sandbox.read("result.json")).benchmarks.at(0).counts->per_iteration() ==
            4);
    } else {
      ++failures;
      CHECK(outcome.exit_status == 1);
      CHECK_THAT(outcome.log,
                 (has("File too large") || has("File size limit")) && !has("--ldflags"));
      CHECK(sandbox.read("result.json") == "earlier");
    }
    CHECK(sandbox.leftovers().empty());
  }
  CHECK((failures >= 2 && failures < 6));
}

TEST_CASE("SIGKILL in the middle of a write spares the earlier file") {
  Sandbox sandbox;
  save({{costing("b", 100)}}, sandbox.path("new.json"));
  sandbox.write("die.c", R"(
    #include <signal.h>
    #include <sys/syscall.h>
    #include <unistd.h>
    ssize_t write(int file, const void* bytes, size_t size) {
      if (file <= 2) return syscall(SYS_write, file, bytes, size);
      syscall(SYS_write, file, bytes, size / 2);
      return raise(SIGKILL);
    })");
  sandbox.must_run({"gcc", "-shared", "-fPIC", "die.c", "-o", "die.so"});
  fs::create_directory(sandbox.path("out"));
  save({{costing("b", 7)}}, sandbox.path("out/saved.json"));
  const std::string earlier = sandbox.read("out/saved.json");
  sandbox.environment["LD_PRELOAD"] = sandbox.path("die.so");
  for (const char* command :
       {"show new.json -o out/saved.json", "check out/saved.json new.json --accept"}) {
    CHECK(sandbox.tallygrind(detail::split_words(command)).signal == SIGKILL);
    CHECK(sandbox.read("out/saved.json") == earlier);
    CHECK(std::distance(fs::directory_iterator(sandbox.path("out")), {}) == 1);
  }
}

TEST_CASE("spaces and quotes and other scripts in any path are no trouble") {
  Sandbox sandbox;
  const std::string odd = "it's \"größer\" $x, 試験 %p;";
  sandbox.folder = odd;
  for (const char* variable : {"TMPDIR", "HOME", "TALLYGRIND_CACHE_DIR"}) {
    sandbox.environment[variable] = sandbox.path(odd + variable);
    fs::create_directories(sandbox.environment[variable]);
  }
  sandbox.write(odd + "/step.hpp", "inline void step() { " + nops(6) + " }\n");
  const std::string file =
      sandbox.write(odd + "/" + odd + ".cpp", "#include \"step.hpp\"\nstep();\n");
  CHECK(sandbox.measure({"count", "--file", file, "--time", "-o", odd + ".json"})
            .counts->per_iteration() == 6);
  CHECK_THAT(
      sandbox.must_run({"tallygrind", "check", odd + ".json", odd + ".json", "--format", "html"}),
      has("Gate passed") && has("inline void step()"));
  CHECK(sandbox.measure({"exec", "--", "/bin/true", odd}).counts->total() > 1000);
}

TEST_CASE("a home that is unset or cannot be written costs only the cache") {
  Sandbox sandbox;
  for (const char* variable : {"HOME", "XDG_CACHE_HOME", "TALLYGRIND_CACHE_DIR"}) {
    sandbox.environment.erase(variable);
  }
  if (GENERATE(false, true)) sandbox.environment["HOME"] = "/proc/self";
  CHECK(sandbox.measure({"count", nops(3)}).counts->per_iteration() == 3);
}

TEST_CASE("eight runs share one cache") {
  const Sandbox sandbox;
  std::vector<std::future<Benchmark>> runs(8);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    runs[i] = std::async(std::launch::async, [&, i] {
      return sandbox.measure({"count", nops(static_cast<int>(1 + i % 2))});
    });
  }
  for (std::size_t i = 0; i < runs.size(); ++i) {
    CHECK(runs[i].get().counts->per_iteration() == static_cast<double>(1 + i % 2));
  }
}

TEST_CASE("a locale with a decimal comma changes nothing") {
  Sandbox sandbox;
  sandbox.must_run({"localedef", "-i", "de_DE", "-f", "UTF-8", sandbox.path("de_DE.UTF-8")});
  const auto everything = [] {
    const Result before = parse_result(report(random_result(1), {.format = Format::json}));
    const Result after = random_result(2);
    const GateConfig config{{{.limit = Limit::parse("0.5%")}}};
    std::string all;
    for (const Format format :
         {Format::text, Format::json, Format::csv, Format::html, Format::bencher}) {
      all += report(check(before, after, config), before, after, {.format = format});
    }
    return all;
  };
  const std::string plain = everything();
  ::setenv("LOCPATH", sandbox.path().c_str(), 1);
  std::locale::global(std::locale("de_DE.UTF-8"));
  const std::string point = std::localeconv()->decimal_point;
  const std::string german = everything();
  std::locale::global(std::locale::classic());
  CHECK(point == ",");
  CHECK((german == plain));

  sandbox.environment["LOCPATH"] = sandbox.path();
  sandbox.environment["LC_ALL"] = "de_DE.UTF-8";
  CHECK(sandbox
            .measure({"count", nops(2), "--reader", "annotate", "--time", "--min-run-time", "0.05"})
            .counts->per_iteration() == 2);
}

}  // namespace
}  // namespace tallygrind::test
