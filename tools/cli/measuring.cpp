#include "tools/cli/measuring.hpp"

#include <algorithm>

#include "stats/text/numbers.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {

BlockedOptions LoopOptions::blocked(int repeats) const {
  return {.min_run_time = min_run_time.value_or(BlockedOptions().min_run_time),
          .repeats = repeats,
          .samples = samples};
}

Option mode_option(Mode& mode) {
  return {"--mode",
          "MODE",
          "count (default), time or both",
          one_of<Mode>(mode, {{"count", Mode::count}, {"time", Mode::time}, {"both", Mode::both}}),
          false,
          "Timing runs the same build without Valgrind. It comes after all counting, one case at a "
          "time, each in a new process."};
}

Option warm_up_option(CallgrindOptions& options) {
  return {
      "--warm-up",
      "N",
      "Iterations first (default: -n, at most 10)",
      into(options.warm_up),
      false,
      "They run before counting starts, so that work which happens once, such as loading a "
      "function, is left out. A warning says if that was over 100 times the work of an iteration."};
}

Option collector_option(Conditions& conditions) {
  return {"--gc",
          "STATE",
          "Python's garbage collector: on or off",
          one_of<bool>(conditions.collects_garbage, {{"on", true}, {"off", false}}),
          false,
          "By default it is as under the suite's own tool: on for pytest-benchmark, and off for "
          "pytest-codspeed, asv and a statement."};
}

OptionGroup timing_options(LoopOptions& options, GpuOptions& gpu) {
  return {"Timing",
          {{"--min-run-time", "SECONDS", "Of samples in each process (default 0.2)",
            into(options.min_run_time), false,
            "The code runs in blocks that are long enough for reading the clock to be 0.01% of "
            "one, and each block gives one sample. There are 4 samples at least, unless that would "
            "take over 2 s, and 10,000 at most. On a GPU, sampling goes on until there are 10 "
            "samples and the median is known to 0.5%, or else for 15 s."},
           {"--samples", "N", "Take exactly this many in each process", into(options.samples)},
           {"--gpu-cache", "STATE", "cold (default; L2 is flushed) or hot",
            one_of<GpuCache>(gpu.cache, {{"cold", GpuCache::cold}, {"hot", GpuCache::hot}}), false,
            "When it is cold, the GPU's L2 cache is flushed before each run, and a sample is one "
            "run. When it is hot, nothing is flushed, and a sample is the mean of up to 32 runs. "
            "An `-n` above 1 implies `hot`, and one above 32 also implies `--gpu-sync`."},
           {"--gpu-sync", "", "The work itself waits for the GPU", setting(gpu.synchronises), false,
            "The stream is then not blocked while the work is queued, so the event time includes "
            "the launch. The GPU idles during such a sample, so its clock is not measured and no "
            "sample is dropped. If the work waits and you have not said so, tallygrind notices "
            "after about a second, starts again as with this option, and warns."}}};
}

OptionGroup counting_options(CallgrindOptions& options) {
  return {
      "Counting",
      {{"--engine", "ENGINE", "tally (default) or callgrind",
        one_of<CountingEngine>(options.engine, {{"tally", CountingEngine::tally},
                                                {"callgrind", CountingEngine::callgrind}}),
        false,
        "Both give the same counts, and `tally` is several times as fast. `--cache-sim`, "
        "`--branch-sim`, `--reader annotate` and `--valgrind` imply `callgrind`, though the first "
        "two do not beside `--cycles`."},
       {"--noise", "GLOB", "Also treat these functions as noise", into(options.noise), true,
        "A glob may have `*` and `?`. It is matched against a function's full name, its bare name "
        "(`ns::f`), its library (`libz.so`) and `library:name`. Only the function's own cost is "
        "removed, not that of the functions it calls, and the output says what was removed."},
       {"--cache-sim", "", "Add cache misses and estimated cycles", setting(options.cache_sim),
        false,
        "The events are data reads and writes (`Dr`, `Dw`), misses of the first-level caches for "
        "instructions, reads and writes (`I1mr`, `D1mr`, `D1mw`), and those of the last level "
        "(`ILmr`, `DLmr`, `DLmw`). `EstCycles` is instructions + 10 × first-level misses + 100 × "
        "last-level misses.\n"
        "The caches are simulated, and are the same on every machine: 32 KiB and 8-way at the "
        "first level, 8 MiB and 16-way at the last, with lines of 64 bytes."},
       {"--branch-sim", "", "Add branches and mispredictions", setting(options.branch_sim), false,
        "The events are conditional and indirect branches (`Bc`, `Bi`), and their mispredictions "
        "(`Bcm`, `Bim`)."},
       {"--cycles", "", "Add Cycles, an estimate of time", setting(options.cycles), false,
        "This adds the events of `--cache-sim` and `--branch-sim` too, where the mispredictions "
        "are those of the model's own predictor. `Cycles` is the sum of six events, one for each "
        "cause:\n"
        "`CyclesIssue` is the time in which the core is busy: it starts four instructions a cycle, "
        "and has only so many units for loads, stores, multiplying, dividing and branches. `rep` "
        "is priced by its bytes.\n"
        "`CyclesChain` is what it waits beyond that, because an instruction needs the result of an "
        "earlier one.\n"
        "`CyclesMiss` is for cache misses. They are cheap for data that is read in order, overlap "
        "if they are independent, and cost most in a chase of pointers.\n"
        "`CyclesBranch` is for mispredicted branches and returns.\n"
        "`CyclesLock` is for locked instructions, fences and `pause`, and `CyclesSystem` for "
        "entering the kernel.\n"
        "The model is part of the engine `tally`. Where Callgrind counts, it takes a run of its "
        "own."},
       {"--memory", "", "Add Allocs, AllocBytes and PeakBytes", setting(options.memory), false,
        "The engine `tally` watches the allocator while it counts, so the instruction count stays "
        "the same. If Callgrind counts, the code runs a second time for that, and a command under "
        "`exec` really runs twice, with whatever that does to its files. What the setup, a paused "
        "benchmark or a noisy symbol allocates is left out.\n"
        "`Allocs` is the successful calls of `malloc`, `calloc`, `realloc`, their aligned forms, "
        "and every form of `new`. A `new` that calls `malloc` is one.\n"
        "`AllocBytes` is the bytes that they asked for. A `realloc` counts its new size.\n"
        "`PeakBytes` is the most that the measured code had allocated, and not yet freed, at any "
        "one time. It is not divided by the iterations, so it grows with `-n` if the code keeps "
        "what it allocates. A marked region has the peak of its highest entry, and the peaks of "
        "several processes are added up.\n"
        "An allocator is known by the names of its functions, whether it is shared or linked in: "
        "those of C and C++, and the own ones of jemalloc, tcmalloc, mimalloc, rpmalloc and TBB, "
        "such as `mallocx`. Go's and Boehm's collectors are refused, and so is a static program "
        "that is stripped. Memory from `mmap`, from within a pool, or from an allocator that was "
        "inlined is not seen. Python keeps small objects in such a pool, unless you pass `--env "
        "PYTHONMALLOC=malloc`."},
       {"--no-python-frames", "", "Skip the pass that finds Python functions",
        setting(options.python_frames, false), false,
        "The count is the same, but reports then show the interpreter's C functions."},
       {"--reader", "READER", "native (default) or annotate",
        one_of<Reader>(options.reader,
                       {{"native", Reader::native}, {"annotate", Reader::annotate}}),
        false,
        "`annotate` reads each run through the script `callgrind_annotate`, as a cross-check. It "
        "first rewrites what the script would misread: `calls=0`, `summary:`, and files that "
        "several objects share."},
       {"--keep-profile", "PATH", "Save the profile in Callgrind's format",
        into(options.keep_profile), false,
        "KCachegrind and `callgrind_annotate` read it, whichever engine has counted."}}};
}

OptionGroup condition_options(Conditions& options, CallgrindOptions& counting) {
  const auto take_repeats = [&counting](const std::string& text) {
    into(counting.repeats)(text);
    counting.may_run_again = counting.repeats != 1;
  };
  const auto take_variable = [&options](const std::string& text) {
    const auto [name, value] = name_and_value(text);
    options.env[name] = value;
  };
  return {
      "Conditions",
      {{"--repeats", "N", "Measure in N new processes (default 1)", take_repeats, false,
        "Of several counts the middle one is kept, and if they disagree, a warning names the "
        "functions that vary. A comparison of times needs several processes on each side, such as "
        "8.\nWithout this option, code that keeps reading a clock or draws real randomness is "
        "counted up to three times, to see whether its count repeats. `--repeats 1` prevents "
        "that."},
       {"--threads", "N", "OpenMP and BLAS threads (default 1)", into(options.threads), false,
        "This sets `OMP_NUM_THREADS`, `OPENBLAS_NUM_THREADS`, `MKL_NUM_THREADS` and "
        "`BLIS_NUM_THREADS`. In a suite, a case's parameter named `threads` takes its place."},
       {"--env", "K=V", "Pass a variable; the code sees none of yours", take_variable, true,
        "Beside those that you pass, it has only the thread counts, `OMP_WAIT_POLICY=passive`, and "
        "a `PATH` of "
        "`/usr/local/bin:/usr/bin:/bin`. Your own `VALGRIND_OPTS`, `.valgrindrc`, `GLIBC_TUNABLES` "
        "and `MALLOC_*` are ignored; `--env GLIBC_TUNABLES=...` adds to tallygrind's.\n"
        "Timing gets the same environment, but glibc and OpenMP behave as they usually do, and "
        "your `CUDA_VISIBLE_DEVICES` and `CUDA_DEVICE_ORDER` pass through."},
       {"--timeout", "SECONDS", "For each process (default 600; 0 for none)", into(options.timeout),
        false, "Under `run`, it is for each case."},
       {"--show-output", "", "Send what the code prints to standard error",
        [&options](const std::string&) { options.on_output = print_aside; }, false,
        "Otherwise that is shown only after a failure."},
       {"--valgrind", "PATH", "Count with the Callgrind of this Valgrind",
        into(options.valgrind)}}};
}

std::pair<std::string, std::string> name_and_value(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw UsageError(fmt::format("expected NAME=VALUE, not \"{}\".", text));
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

void require_no_failure(const Result& result, std::string_view kind) {
  const auto failed = std::ranges::count(result.benchmarks, Status::failed, &Benchmark::status);
  if (failed == 0) return;
  const Benchmark& first =
      *std::ranges::find(result.benchmarks, Status::failed, &Benchmark::status);
  throw Error(fmt::format("{} of {} failed. The first is {}: {}", failed,
                          detail::count_of(std::ssize(result.benchmarks), kind), first.info.name,
                          first.reason.substr(0, first.reason.find('\n'))));
}

}  // namespace tallygrind::cli
