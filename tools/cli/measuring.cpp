#include "tools/cli/measuring.hpp"

#include <algorithm>

#include "collector/system/interrupt.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/words.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

std::pair<std::string, std::string> name_and_value(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw UsageError(fmt::format("expected NAME=VALUE, not \"{}\".", text));
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

Take into_variables(std::map<std::string, std::string>& variables) {
  return [&variables](const std::string& text) {
    const auto [name, value] = name_and_value(text);
    variables[name] = value;
  };
}

}  // namespace

OptionGroup counting_options(CallgrindOptions& options) {
  return {"Counting",
          {{"--repeats", "N", "Count in N new processes, and compare them", into(options.repeats)},
           {"--noise", "GLOB", "Also treat these functions as noise", into(options.noise), true},
           {"--cache-sim", "", "Add cache misses and estimated cycles", setting(options.cache_sim)},
           {"--branch-sim", "", "Add branches and mispredictions", setting(options.branch_sim)},
           {"--cycles", "", "Add Cycles, an estimate of time", setting(options.cycles)},
           {"--memory", "", "Add Allocs, AllocBytes and PeakBytes", setting(options.memory)},
           {"--no-python-frames", "", "Skip the pass that finds Python functions",
            setting(options.python_frames, false)},
           {"--reader", "READER", "native (default) or annotate",
            one_of<Reader>(options.reader,
                           {{"native", Reader::native}, {"annotate", Reader::annotate}})},
           {"--keep-profile", "PATH", "Save Callgrind's own file", into(options.keep_profile)}}};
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

OptionGroup SnippetCommand::snippet_options() {
  return {"Snippet",
          {{"--setup", "CODE", "Runs once before the loop; not measured",
            appending(timer_.setup, "\n"), true},
           {"--global-setup", "CODE", "Includes, types and functions",
            appending(timer_.global_setup, "\n"), true},
           {"--file", "FILE", "Read the snippet from a file", into(timer_.file)},
           {"--lang", "LANG", "c++ (default), c, cuda or python",
            one_of<Language>(timer_.lang, {{"c++", Language::cpp},
                                           {"c", Language::c},
                                           {"cuda", Language::cuda},
                                           {"python", Language::python}})},
           {"--cxx", "COMPILER", "Default: g++, gcc or nvcc, or else clang", into(timer_.cxx)},
           {"--cxxflags", "FLAGS", "Follow the default -O2 -std=gnu++20",
            appending(timer_.cxxflags, " "), true},
           {"--ldflags", "FLAGS", "Libraries, objects and source files to link",
            appending(timer_.ldflags, " "), true},
           {"--no-cache", "", "Build afresh, and cache nothing", setting(timer_.use_cache, false)},
           {"--python", "PATH", "The interpreter or virtual environment", into(timer_.python)},
           {"--load", "LIB", "Measure a function of this shared library", into(timer_.load)},
           {"--symbol", "NAME", "That function, a void f()", into(timer_.symbol)},
           {"--name", "NAME", "The benchmark's name in the result", into(timer_.name)},
           {"--param", "K=V", "A parameter, for the name and for --pivot",
            [this](const std::string& text) { timer_.parameters.push_back(name_and_value(text)); },
            true},
           {"--bytes", "N", "Read and written in one run, for bandwidth", into(timer_.bytes)}}};
}

OptionGroup condition_options(Conditions& options) {
  return {"Conditions",
          {{"--threads", "N", "OpenMP and BLAS threads (default 1)", into(options.threads)},
           {"--env", "K=V", "Pass a variable; the code sees none of yours",
            into_variables(options.env), true},
           {"--timeout", "SECONDS", "For each process (default 600; 0 for none)",
            into(options.timeout)},
           {"--show-output", "", "Send what the code prints to standard error",
            [&options](const std::string&) { options.on_output = print_aside; }},
           {"--valgrind", "PATH", "Default: valgrind on PATH", into(options.valgrind)}}};
}

OptionGroup gpu_options(GpuOptions& options) {
  return {"Timing on a GPU",
          {{"--gpu-cache", "STATE", "cold (default; L2 is flushed) or hot",
            one_of<GpuCache>(options.cache, {{"cold", GpuCache::cold}, {"hot", GpuCache::hot}})},
           {"--gpu-sync", "", "The work itself waits for the GPU", setting(options.synchronises)}}};
}

std::vector<OptionGroup> SnippetCommand::options() {
  return {snippet_options(), own_options(), gpu_options(timer_.gpu), condition_options(conditions_),
          output_.options()};
}

Exit SnippetCommand::run(const std::vector<std::string>& operands) {
  const bool has_other_source =
      !timer_.file.empty() || !timer_.load.empty() || !timer_.symbol.empty();
  require_operands(*this, operands, has_other_source ? 0 : 1, 1);
  if (!operands.empty()) timer_.stmt = operands[0];
  const std::filesystem::path as_file = timer_.stmt;
  if (std::error_code absent;
      as_file.has_extension() && std::filesystem::is_regular_file(as_file, absent)) {
    throw UsageError(
        fmt::format("{0} is a file. To measure what it holds, use --file {0}.", timer_.stmt));
  }
  std::vector<std::string> inputs = detail::split_words(timer_.cxxflags + " " + timer_.ldflags);
  inputs.insert(inputs.end(), {timer_.file, timer_.load});
  output_.check_destinations(inputs, kept_profile());
  detail::catch_interrupts();
  Result result;
  {
    Progress progress(!conditions_.on_output);
    std::tie(timer_.threads, timer_.env, timer_.timeout, timer_.valgrind, timer_.on_output) =
        std::tie(conditions_.threads, conditions_.env, conditions_.timeout, conditions_.valgrind,
                 conditions_.on_output);
    timer_.on_progress = progress.callback();
    result.benchmarks.push_back(measure(Timer(timer_)));
  }
  detail::throw_if_interrupted();
  output_.deliver(result);
  return Exit::fine;
}

}  // namespace tallygrind::cli
