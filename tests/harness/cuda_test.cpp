#include "tests/support/cuda.hpp"

#include <algorithm>
#include <cmath>
#include <tallygrind/comparison.hpp>

#include "collector/cuda/toolkit.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/suites.hpp"

namespace tallygrind::test {
namespace {

const std::string device_code =
    "__global__ void work(long ns) { for (long t = clock64(); clock64() - t < ns;) {} }\n"
    "__global__ void fault(int* p) { *p = 1; }\n";
const std::string one_launch = "work<<<1, 1, 0, stream>>>(20000);";

Words snippet(const std::string& command, const std::string& statement, const std::string& more) {
  Words words{command, statement, "--lang", "cuda", "--global-setup", device_code};
  detail::append(words, detail::split_words(more));
  return words;
}

/// The real timing loop, built by nvcc, on the runtime in tests/doubles.
class StandIn : public Sandbox {
 public:
  std::string conditions() const {
    return detail::quote_words({"--env",
                                "LD_LIBRARY_PATH=" + (build_folder() / "tests/doubles").string(),
                                "--env", "STAND_IN_LOG=" + path("calls").string()}) +
           " ";
  }
  Words words(const std::string& statement, const std::string& more) const {
    write("calls", "");
    return snippet("time", statement, conditions() + "--ldflags '-cudart shared' " + more);
  }
  Benchmark time(const std::string& statement, const std::string& more) const {
    Benchmark benchmark = measure(words(statement, more));
    REQUIRE_THAT(benchmark.info.context.at("gpu"), has("Stand-in"));
    return benchmark;
  }
  std::string calls() const {
    return detail::replace_all(detail::replace_all(read("calls"), "\n", " "), "cuda", "");
  }
};

long event_ns(const Benchmark& benchmark) { return std::lround(benchmark.time->median_ns()); }

TEST_CASE("a cold sample is flushed and held and has both times") {
  if (lacks_toolkit()) return;
  const StandIn gpu;
  const Benchmark cold = gpu.time(one_launch, "--min-run-time 0 --bytes 20050000 -o cold.json");
  const std::string sample =
      "MemsetAsync StreamSynchronize hold stamp EventRecord work EventRecord stamp "
      "DeviceSynchronize "
      "EventElapsedTime ";
  const std::string warm_up =
      "stamp EventRecord work EventRecord stamp DeviceSynchronize EventElapsedTime ";
  CHECK_THAT(gpu.calls(), has(warm_up + warm_up + sample + sample) && !has("expired"));
  CHECK(event_ns(cold) == 40'100);
  CHECK(cold.time->samples_ns().size() == 10);
  CHECK(cold.time->wall().min_ns() > cold.time->min_ns());
  CHECK_THAT(gpu.must_run({"tallygrind", "show", "cold.json"}),
             has("GPU events") && has("Wall clock") && has("Launch overhead") &&
                 has("Mode: cold") && has("CUDA 13.1") && has("SM 1500 MHz, memory 1000 MHz") &&
                 has("500 GB/s (50.0% of peak)"));
  gpu.must_run({"/usr/bin/python3", "-m", "jsonschema", "-i", "cold.json",
                source_folder() / "docs/result.schema.json"});

  const Benchmark hot = gpu.time(one_launch, "--gpu-cache hot --samples 3");
  CHECK(hot.time->number_per_run() == 32);
  CHECK(event_ns(hot) == 20'003);
  CHECK_THAT(gpu.calls(), has("hold stamp EventRecord work work") && !has("Memset"));

  const Benchmark unheld = gpu.time(one_launch, "-n 100 --samples 3");
  CHECK(event_ns(unheld) == 25'001);
  CHECK(unheld.info.context.at("gpu_timing") == "hot, with launch latency");
  CHECK(gpu.tallygrind(gpu.words(one_launch, "-n 2 --gpu-cache cold")).exit_status == 2);
}

TEST_CASE("sampling on a GPU goes on while the times are noisy") {
  if (lacks_toolkit()) return;
  const Benchmark noisy = StandIn().time("work<<<1, 1, 0, stream>>>(20000 + 200 * (i++ % 7));",
                                         "--setup 'int i = 0;' --min-run-time 0");
  CHECK(noisy.time->samples_ns().size() > 50);
  CHECK(noisy.time->samples_ns().size() < 1000);
}

TEST_CASE("work that waits for the GPU is timed without the hold") {
  if (lacks_toolkit()) return;
  const StandIn gpu;
  const std::string statement = one_launch + "cudaStreamSynchronize(stream);";
  const Benchmark found_out = gpu.time(statement, "--samples 5");
  CHECK_THAT(all_warnings(found_out.info), has("--gpu-sync"));
  CHECK(gpu.calls().find("expired") == gpu.calls().rfind("expired"));
  CHECK(std::lround(std::ranges::max(found_out.time->samples_ns())) == 45'100);

  const Benchmark told = gpu.time(statement, "--samples 5 --gpu-sync");
  CHECK_THAT(gpu.calls() + all_warnings(told.info), !has("expired") && !has("--gpu-sync"));
  CHECK(told.info.context.at("gpu_timing") == "cold, with launch latency");
}

TEST_CASE("processes that were timed with the hold are dropped once one runs out") {
  if (lacks_toolkit()) return;
  const StandIn gpu;
  const Benchmark benchmark = gpu.time(
      one_launch + "if (is_later) cudaStreamSynchronize(stream);",
      R"(--setup 'bool is_later = fopen("mark", "wx") == nullptr;' --repeats 2 --samples 3)");
  REQUIRE(benchmark.time->processes.size() == 2);
  CHECK(std::lround(benchmark.time->min_ns()) == 45'100);
}

TEST_CASE("throttled samples are dropped and counted, and the real clock is recorded") {
  if (lacks_toolkit()) return;
  const StandIn gpu;
  const Benchmark sometimes = gpu.time(one_launch, "--samples 6 --env STAND_IN_THROTTLE=3");
  CHECK(std::lround(std::ranges::max(sometimes.time->samples_ns())) == 40'100);
  CHECK(sometimes.info.context.at("gpu_throttled_samples") == "3");
  CHECK_THAT(sometimes.info.context.at("gpu_measured_clock"), has("SM 1500 MHz"));
  const Benchmark always = gpu.time(one_launch, "--samples 6 --env STAND_IN_THROTTLE=1");
  CHECK_THAT(always.info.context.at("gpu_measured_clock"), has("SM 752 MHz"));
  CHECK_THAT(all_warnings(always.info), has("did not recover"));
  const TimeChange change = diff({{always}}, {{sometimes}}).benchmarks.at(0).time.value();
  CHECK(change.verdict == Verdict::inconclusive);
  CHECK_THAT(change.obstacle, has("752 MHz") && has("1500 MHz"));
  const Benchmark unheld = gpu.time(one_launch, "--samples 6 --gpu-sync --env STAND_IN_THROTTLE=1");
  CHECK_THAT(all_warnings(unheld.info), !has("rated clock"));
  CHECK_FALSE(unheld.info.context.contains("gpu_measured_clock"));
}

TEST_CASE("no more than 15 s of throttled samples are dropped in a row") {
  if (lacks_toolkit()) return;
  // Cold and throttled, a sample takes a second or more.
  const Benchmark slow = StandIn().time("work<<<1, 1, 0, stream>>>(250000000);",
                                        "--samples 1 --env STAND_IN_THROTTLE=1");
  CHECK(std::stoi(slow.info.context.at("gpu_throttled_samples")) <= 15);
  CHECK_THAT(all_warnings(slow.info), has("did not recover"));
}

TEST_CASE("a snippet's stream follows the device that its setup chooses") {
  if (lacks_toolkit()) return;
  const std::string setup =
      GENERATE("--setup 'cudaSetDevice(1); work<<<1, 1, 0, stream>>>(1);'",
               "--global-setup 'void pick() { cudaSetDevice(1); }' --setup 'pick();'");
  const Benchmark benchmark = StandIn().time(one_launch, "--samples 2 " + setup);
  CHECK(event_ns(benchmark) == 40'100);
  CHECK_THAT(benchmark.info.context.at("gpu"), has("Stand-in B"));
}

TEST_CASE("a driver that is older than the toolkit is not taken for no GPU") {
  if (lacks_toolkit()) return;
  const StandIn gpu;
  const std::string old = "--env STAND_IN_DRIVER=11040";
  CHECK_THAT(gpu.tallygrind(gpu.words(one_launch, old)).log, has("too old: it supports CUDA 11.4"));
  gpu.write("main.cpp", "#include \"kernels/common/gpu.hpp\"\nint main() { kernels::has_gpu(); }");
  gpu.must_run({nvcc(), "-std=c++20", "-cudart", "shared", "-I", source_folder(), "-I",
                source_folder() / "harness/include", "-I", source_folder() / "collector/include",
                "main.cpp", source_folder() / "kernels/common/presence.cu",
                "-Xlinker=--unresolved-symbols=ignore-all", "-o", "study"});
  detail::Command study = gpu.command({gpu.path("study")});
  study.environment = {{"LD_LIBRARY_PATH", build_folder() / "tests/doubles"},
                       {"STAND_IN_DRIVER", "11040"}};
  CHECK_THAT(detail::run(study).log, has("too old: it supports CUDA 11.4"));
}

TEST_CASE("the pinned heap leaves the addresses that NVIDIA's driver asks for") {
  if (lacks_toolkit()) return;
  const Benchmark counted = Sandbox().measure(snippet("count", nops(3), R"(
      --global-setup '#include <sys/mman.h>' --setup 'void* wanted = (void*)0x200000000;
      if (mmap(wanted, 0x100200000, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != wanted) abort();')"));
  CHECK(counted.counts->per_iteration() == 3);
  CHECK_THAT(counted.info.context.at("unpinned"), !has("addresses"));
  CHECK(counted.info.context.at("method") == "2");
}

TEST_CASE("a wide gap between the clocks gets a warning") {
  if (lacks_toolkit()) return;
  CHECK_THAT(all_warnings(StandIn()
                              .time(one_launch + "usleep(5000);",
                                    "--global-setup '#include <unistd.h>' --samples 3")
                              .info),
             has("streams of your own"));
}

TEST_CASE("only a level for the host code replaces the default of nvcc") {
  const auto keeps_default = [](const std::string& flags) {
    return detail::with_nvcc_defaults(detail::split_words(flags)).at(0) == "-O2";
  };
  for (const char* flags :
       {"", "-Xptxas -O3", "--ptxas-options -O1", "-Xptxas=-O3", "-Xcompiler -fPIC"}) {
    CHECK(keeps_default(flags));
  }
  for (const char* flags : {"-O0", "-Xptxas -v -O3", "-Xcompiler -O3", "-Xcompiler=-g,-O1"}) {
    CHECK_FALSE(keeps_default(flags));
  }
}

TEST_CASE("a statement that queues nothing on the GPU gets a warning") {
  if (lacks_toolkit()) return;
  CHECK_THAT(all_warnings(StandIn().time("", "--samples 3").info), has("no work at all"));
}

TEST_CASE("an error in any CUDA call gives no figure and releases the stream") {
  if (lacks_toolkit()) return;
  const StandIn gpu;
  gpu.time(one_launch, "--samples 1");
  const std::string log = gpu.read("calls");
  std::map<std::string_view, int> calls;
  for (const std::string_view name : detail::split_lines(log)) ++calls[name];
  REQUIRE(calls.size() >= 15);
  for (const auto& [name, count] : calls) {
    for (int nth = 1; nth <= count; ++nth) {
      CAPTURE(name, nth);
      const detail::Outcome outcome = gpu.tallygrind(
          gpu.words(one_launch, fmt::format("--samples 1 --env STAND_IN_FAIL={}:{}", name, nth)));
      CHECK(outcome.exit_status == 1);
      CHECK(outcome.output.empty());
      CHECK_THAT(outcome.log, has("failed with cudaErrorUnknown: as planned"));
      CHECK_THAT(gpu.calls(), !has("failed while holding"));
    }
  }
}

TEST_CASE("GPU times are gated like wall times but not across cards or modes") {
  if (lacks_toolkit()) return;
  const StandIn gpu;
  const auto save = [&](const std::string& file, const std::string& more) {
    gpu.time(
        "work<<<1, 1, 0, stream>>>(ns);",
        R"x(--setup 'long ns = atol(getenv("NS")) + getpid() % 97;' --global-setup '#include <unistd.h>' )x"
        "--name k --repeats 5 --samples 3 -o " +
            file + " " + more);
  };
  const auto gate = [&](const std::string& file) {
    return gpu.tallygrind({"check", "baseline.json", file, "--limit", "time=5%"});
  };
  save("old.json", "--env NS=20000");
  gpu.must_run({"tallygrind", "check", "baseline.json", "old.json", "--accept"});
  CHECK(gate("old.json").exit_status == 0);
  save("new.json", "--env NS=30000");
  CHECK(gate("new.json").exit_status == 3);
  CHECK_THAT(gate("new.json").output, has("GPU time"));
  save("hot.json", "--env NS=20000 --env STAND_IN_THROTTLE=1");
  CHECK(gate("hot.json").exit_status == 1);
  CHECK_THAT(gate("hot.json").output, has("lock its clock"));
  for (const std::string other : {"--env STAND_IN_CARD=2", "--gpu-cache hot"}) {
    save("other.json", "--env NS=10000 " + other);
    CHECK(gate("other.json").exit_status == 1);
    CHECK_THAT(gate("other.json").output, has("on different cards") || has("in different modes"));
    CHECK(gpu.tallygrind({"merge", "old.json", "other.json"}).exit_status == 1);
  }
}

void build_faulty_suite(const Sandbox& sandbox) {
  sandbox.write("suite.cu",
                "#include <tallygrind/cuda.cuh>\nusing namespace tallygrind;\n" + device_code + R"(
    TALLYGRIND_BENCHMARK(bad) { cuda::measure(state, [](cudaStream_t s) { fault<<<1, 1, 0, s>>>(nullptr); }); }
    TALLYGRIND_BENCHMARK(good) { cuda::measure(state, [](cudaStream_t s) { work<<<1, 1, 0, s>>>(9000); }); })");
  sandbox.must_run({nvcc(), "-std=c++20", "-O2", "-arch=native", "-cudart", "shared", "-I",
                    source_folder() / "harness/include", "-I",
                    source_folder() / "collector/include", "suite.cu",
                    build_folder() / "harness/libtallygrind_main.a", "-o", "suite"});
}

void check_only_the_fault_failed(const SuiteOutcome& run) {
  CHECK(run.outcome.exit_status == 1);
  CHECK_THAT(run["bad"].reason, has("the statement failed with cudaErrorIllegalAddress"));
  CHECK(run["good"].status == Status::ok);
}

TEST_CASE("a device fault fails only its case") {
  if (lacks_toolkit()) return;
  StandIn gpu;
  build_faulty_suite(gpu);
  const SuiteOutcome run = run_suite(gpu, "./suite --mode both --samples 3 " + gpu.conditions());
  check_only_the_fault_failed(run);
  CHECK(run["good"].info.context.at("counted") == "host code");
  CHECK(event_ns(run["good"]) == 18'100);

  gpu.environment["CUDA_VISIBLE_DEVICES"] = "-1";
  CHECK(run_suite(gpu, "./suite --mode time " + gpu.conditions())["good"].status ==
        Status::skipped);
}

TEST_CASE("on a GPU a fault fails only its case and waiting work does not hang") {
  if (lacks_gpu()) return;
  Sandbox sandbox;
  sandbox.environment["LD_LIBRARY_PATH"] += ":" + (cuda_headers() / "../lib").string();
  build_faulty_suite(sandbox);
  check_only_the_fault_failed(run_suite(sandbox, "./suite --mode time"));
  CHECK_THAT(
      all_warnings(
          sandbox.measure(snippet("time", one_launch + "cudaDeviceSynchronize();", "")).info),
      has("--gpu-sync"));
}

TEST_CASE("on a GPU the host code of a launch is counted") {
  if (lacks_gpu()) return;
  const Benchmark counted = Sandbox().measure(snippet("count", one_launch, ""));
  CHECK(counted.info.context.at("counted") == "host code");
  CHECK(counted.counts->per_iteration() > 100);
}

TEST_CASE("without a GPU timing fails with the reason and the host code is counted") {
  if (lacks_toolkit()) return;
  const Sandbox sandbox;
  const std::string hidden = "--env CUDA_VISIBLE_DEVICES=-1 ";
  const detail::Outcome timed = sandbox.tallygrind(snippet("time", nops(7), hidden));
  CHECK(timed.exit_status == 1);
  CHECK(timed.output.empty());
  CHECK_THAT(timed.log, has("no GPU"));

  const Benchmark counted = sandbox.measure(snippet("count", nops(7), hidden + "-o host.json"));
  CHECK(counted.counts->per_iteration() == 7);
  CHECK_THAT(all_warnings(counted.info), has("no GPU"));
  CHECK_THAT(sandbox.must_run({"tallygrind", "show", "host.json"}),
             has("instructions of the host code"));
}

TEST_CASE("a CUDA snippet is rebuilt when a header changes and its errors point into it") {
  if (lacks_toolkit()) return;
  const Sandbox sandbox;
  sandbox.write("step.cu", "#include \"step.cuh\"\nSTEP\n");
  for (const int count : {3, 5}) {
    sandbox.write("step.cuh", "#define STEP " + nops(count) + "\n");
    ::usleep(50'000);  // A file as new as the build is never cached.
    CHECK(sandbox.measure({"count", "--file", "step.cu"}).counts->per_iteration() == count);
  }
  CHECK_THAT(sandbox.tallygrind(snippet("time", "nope();", "")).log,
             has("<stmt>(1)") && has("nope"));
}

/// Links to the real toolkit, in the sandbox. As on many machines, only a script is on PATH.
void hide_toolkit_behind_script(Sandbox& sandbox) {
  namespace fs = std::filesystem;
  const fs::path real = fs::canonical(detail::folder_of_real_nvcc(nvcc()));
  fs::create_directories(sandbox.path("toolkit/bin"));
  for (const auto& [from, to] : {std::pair{real, "toolkit/bin"}, {real.parent_path(), "toolkit"}}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
      const fs::path link = sandbox.path(to) / entry.path().filename();
      if (!fs::exists(link)) fs::create_symlink(entry, link);
    }
  }
  sandbox.write_script(
      "scripts/nvcc",
      "exec " + detail::quote_words({sandbox.path("toolkit/bin/nvcc")}) + " \"$@\"");
  sandbox.environment["PATH"] = sandbox.path("scripts").string() + ":/usr/bin:/bin";
  sandbox.environment["CUDA_HOME"] = sandbox.environment["CUDA_PATH"] = sandbox.path();
}

/// The link goes first, or this would write over the real program.
void replace_in_toolkit(const Sandbox& sandbox, const std::string& name, const std::string& body) {
  std::filesystem::remove(sandbox.path("toolkit/bin/" + name));
  sandbox.write_script("toolkit/bin/" + name, body);
}

TEST_CASE("behind a script named nvcc another card still means another build") {
  if (lacks_toolkit()) return;
  Sandbox sandbox;
  hide_toolkit_behind_script(sandbox);
  sandbox.write("step.cu",
                "#if __CUDA_ARCH_LIST__ == 800\n" + nops(3) + "\n#else\n" + nops(5) + "\n#endif\n");
  for (const auto& [card, count] : {std::pair{"80", 3}, {"90", 5}}) {
    replace_in_toolkit(sandbox, "__nvcc_device_query", std::string("printf ") + card);
    CHECK(sandbox.measure({"count", "--file", "step.cu"}).counts->per_iteration() == count);
  }
}

TEST_CASE("behind a script named nvcc the rest of the toolkit is found") {
  if (lacks_disassembler()) return;
  Sandbox sandbox;
  hide_toolkit_behind_script(sandbox);
  for (const std::string name : {"cuobjdump", "nvdisasm"}) {
    std::filesystem::path real = detail::find_cuda_tool(name);
    if (real.empty()) real = build_folder() / "bin" / name;
    replace_in_toolkit(sandbox, name, "exec " + detail::quote_words({real}) + " \"$@\"");
  }
  std::filesystem::copy(program(), sandbox.path("alone"));
  CHECK_THAT(sandbox.must_run({sandbox.path("alone"), "sass", sandbox.write("k.cu", device_code),
                               "--arch", "sm_90"}),
             has("sm_90/fault"));
}

TEST_CASE("without the toolkit CUDA commands say what is missing") {
  Sandbox sandbox;
  std::filesystem::copy(program(), sandbox.path("alone"));
  sandbox.environment["PATH"] = sandbox.environment["CUDA_HOME"] =
      sandbox.environment["CUDA_PATH"] = sandbox.path();
  const auto complaint = [&](Words words) {
    words.insert(words.begin(), sandbox.path("alone"));
    const detail::Outcome outcome = detail::run(sandbox.command(words));
    CHECK(outcome.exit_status == 1);
    return outcome.log;
  };
  CHECK_THAT(complaint(snippet("time", one_launch, "")), has("nvcc was not found"));
  CHECK_THAT(complaint({"sass", "alone"}), has("cuobjdump was not found") && has("cuda-cuobjdump"));
}

}  // namespace
}  // namespace tallygrind::test
