#include <tallygrind/gate.hpp>

#include "collector/processors/processor.hpp"
#include "collector/tally/record_file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/results.hpp"
#include "tests/support/suites.hpp"

namespace tallygrind::test {
namespace {

const std::string strings_and_maths = R"(
  #include <cmath>
  #include <cstring>
  #include <map>
  #include <string>
  inline double work() {
    std::map<std::string, double> sines;
    for (int i = 1; i < 30; ++i) sines[std::string(40 * i, 'x') + std::to_string(i)] = std::sin(i) * std::exp(i);
    static char large[1 << 20];
    std::memmove(large + 3, large, sizeof large - 3);
    asm volatile("" : : "r"(large) : "memory");
    return sines.rbegin()->second + std::strlen(sines.rbegin()->first.c_str());
  }
)";

/// Each is a Valgrind that runs on another make of processor, under QEMU.
class OtherProcessors : public Sandbox {
 public:
  OtherProcessors() {
    // Not a script, since the shell would add variables, and get the preloaded library itself.
    write("start.c", R"(
      #include <stdlib.h>
      #include <string.h>
      #include <unistd.h>
      int main(int argc, char** argv) {
        char** words = calloc(argc + 4, sizeof *words);
        memcpy(words + 3, argv, argc * sizeof *words);
        words[0] = "/usr/bin/qemu-x86_64-static", words[1] = "-cpu", words[2] = MODEL;
        words[3] = "/usr/libexec/valgrind/callgrind-amd64-linux";
        setenv("VALGRIND_LAUNCHER", "/usr/bin/valgrind.bin", 0);
        return execv(words[0], words);
      })");
  }

  Benchmark on(const std::string& model, Words words) const {
    must_run({"gcc", "-static", "-DMODEL=\"" + model + "\"", "start.c", "-o", model});
    words.insert(words.begin() + 1, {"--valgrind", path(model)});
    return measure(words);
  }

  void check_one_count(const Words& words) const {
    check_like(measure(words), words, {"Haswell", "Skylake-Server", "EPYC-Rome"});
  }

  void check_like(const Benchmark& here, const Words& words, const Words& models) const {
    for (const std::string& model : models) {
      CAPTURE(model);
      const Benchmark there = on(model, words);
      for (const char* event : {"Ir", "EstCycles"}) {
        CHECK(there.counts->per_iteration(event) == here.counts->per_iteration(event));
      }
    }
  }
};

bool lacks_qemu() {
  return skip_if(detail::find_program("/usr/bin/qemu-x86_64-static").empty() ||
                     detail::find_program("/usr/libexec/valgrind/callgrind-amd64-linux").empty(),
                 "QEMU for Debian's Valgrind");
}

TEST_CASE("a snippet has one count on every x86-64 processor with AVX2") {
  if (lacks_qemu()) return;
  const OtherProcessors processors;
  const Words words{
      "count",      "tallygrind::keep(work());", "--global-setup", strings_and_maths, "-n", "2",
      "--cache-sim"};
  processors.check_one_count(words);
  const Comparison older = diff({{processors.measure(words)}}, {{processors.on("Nehalem", words)}});
  CHECK(older.benchmarks.at(0).verdict == Verdict::regressed);
  CHECK_THAT(to_string(older), has("The sides differ in CPU features"));
}

TEST_CASE("a suite has one count on every x86-64 processor with AVX2") {
  if (lacks_qemu()) return;
  const OtherProcessors processors;
  build_suite(processors, "suite",
              "#include <tallygrind/suite.hpp>\n" + strings_and_maths +
                  "TALLYGRIND_BENCHMARK(all) { state.measure([] { tallygrind::keep(work()); }); }");
  processors.check_one_count({"run", "./suite", "-n", "2", "--cache-sim"});
}

TEST_CASE("Python has one count on every x86-64 processor with AVX2", "[long]") {
  if (lacks_qemu()) return;
  const OtherProcessors processors;
  // It starts sooner without the system's packages, and emulation makes that many seconds.
  processors.must_run({"/usr/bin/python3", "-m", "venv", "--without-pip", "env"});
  const std::string statement = "sorted(str(i / 7) * 9 for i in range(50))";
  const Words words{
      "count", statement, "--lang",     "python", "--python", "env", "--no-python-frames",
      "-n",    "2",       "--cache-sim"};
  // Each model takes half a minute, so there is one of each maker.
  processors.check_like(processors.measure(words), words, {"Haswell", "EPYC-Rome"});
}

TEST_CASE("a command has one count on every x86-64 processor with AVX2") {
  if (lacks_qemu()) return;
  const OtherProcessors processors;
  processors.write("app.cpp", strings_and_maths + "int main() { return work() == 0; }");
  processors.must_run({"g++", "-O2", "app.cpp", "-o", "app"});
  const Words words{"exec", "--cache-sim", "./app"};
  const Benchmark haswell = processors.on("Haswell", words);
  // QEMU stands for another kernel too. Its shorter auxiliary vector moves a command's stack, and
  // with it a few misses. So those are compared among its own models.
  CHECK(haswell.counts->per_iteration() == processors.measure(words).counts->per_iteration());
  processors.check_like(haswell, words, {"Skylake-Server", "EPYC-Rome"});
}

TEST_CASE("the model of cycles gives one figure on every x86-64 processor with AVX2") {
  if (lacks_qemu()) return;
  const OtherProcessors processors;
  processors.write("app.cpp", strings_and_maths + "int main() { return work() == 0; }");
  processors.must_run({"g++", "-O2", "app.cpp", "-o", "app"});
  const std::filesystem::path tools = build_folder() / "libexec/tallygrind";
  const auto charged_on = [&](const std::string& model) {
    std::filesystem::remove_all(processors.path("records"));
    std::filesystem::create_directory(processors.path("records"));
    processors.must_run({"env", "VALGRIND_LAUNCHER=none", "VALGRIND_LIB=" + tools.string(),
                         "/usr/bin/qemu-x86_64-static", "-cpu", model, tools / "tally",
                         "--tool=tally", "--tally-folder=records", tally::follow_option,
                         tally::from_start_option, tally::cycles_option, "./app"});
    const detail::RecordFile file(*std::filesystem::directory_iterator(processors.path("records")));
    cycles::Figures sum{};
    for (const tally::Simulated& one : file.stretches.at(0).simulated) {
      if (one.callee == 0) cycles::add(sum, one.figures);
    }
    return sum;
  };
  const cycles::Figures haswell = charged_on("Haswell");
  CHECK(haswell[cycles::issuing] > 100'000 * cycles::cycle);
  CHECK(charged_on("EPYC-Rome") == haswell);
}

TEST_CASE("a count records what the processor may still change") {
  Benchmark here = Sandbox().measure({"count", nops(5)});
  Context& context = here.info.context;
  CHECK(context.at("architecture") == detail::Processor::native().name);
  CHECK_THAT(context.at("cpu_features"), has("sse4.2") || has("asimd"));
  Benchmark there = costing(here.info.name, 6);
  there.info.context = {{"cpu_extras", context.at("cpu_extras") + " more"},
                        {"cpus", context.at("cpus") + "0"}};
  CHECK_THAT(to_string(diff({{here}}, {{there}})),
             has("optional instructions") && has("number of CPUs"));
}

TEST_CASE("results of two architectures are never judged against each other") {
  Benchmark released = costing("a", 100);
  released.info.context = {{"cpu_features", "sse4.2"}};
  Benchmark other = costing("a", GENERATE(50, 100, 200));
  other.info.context = {{"architecture", "arm64"}};
  const Comparison comparison = check({{released}}, {{other}});
  CHECK(comparison.benchmarks.at(0).verdict == Verdict::inconclusive);
  CHECK_FALSE((comparison.passed() || comparison.has_regression()));
  CHECK_THAT(to_string(comparison), has("measured on x86-64, and the new one on arm64"));
  CHECK_THROWS_WITH(merge({{{released}}, {{other}}}), has("architecture"));
}

}  // namespace
}  // namespace tallygrind::test
