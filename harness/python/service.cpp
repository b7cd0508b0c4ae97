// The other side of package/tallygrind/_service.py. Each message is one line of JSON.
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <tallygrind/python_service.hpp>
#include <thread>

#include "collector/engines/engines.hpp"
#include "collector/runner/provenance.hpp"
#include "collector/runner/runner.hpp"
#include "collector/system/interrupt.hpp"
#include "harness/python/statement.hpp"
#include "harness/snippet/snippet.hpp"
#include "stats/counts/noise.hpp"
#include "stats/io/json_text.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/result/json.hpp"

namespace tallygrind::detail {
namespace {

void send_message(const Json& message) {
  std::cout << message.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n' << std::flush;
}

Json receive_message() {
  std::string line;
  if (!std::getline(std::cin, line)) throw Interrupted();
  return Json::parse(line);
}

/// A script that is killed cannot tell us, but its end of our input closes.
void stop_with_script() {
  std::thread([] {
    pollfd input{STDIN_FILENO, 0, 0};
    while (::poll(&input, 1, -1) < 0) {
    }
    ::kill(::getpid(), SIGTERM);
  }).detach();
}

TimerOptions timer_options(const Json& request) {
  static const std::map<std::string, Language> languages{
      {"python", Language::python}, {"c++", Language::cpp}, {"cuda", Language::cuda}};
  return {.stmt = request.at("stmt"),
          .setup = request.at("setup"),
          .global_setup = request.at("global_setup"),
          .name = request.at("name"),
          .lang = languages.at(request.at("language")),
          .cxx = request.value("cxx", ""),
          .cxxflags = request.value("cxxflags", ""),
          .ldflags = request.value("ldflags", ""),
          .python = request.value("python", ""),
          .threads = request.at("threads"),
          .parameters = request.at("parameters")};
}

std::optional<CountingEngine> engine_named(const Json& name) {
  if (name.is_null()) return std::nullopt;
  if (name == "tally") return CountingEngine::tally;
  if (name == "callgrind") return CountingEngine::callgrind;
  throw UsageError("the engine must be \"tally\" or \"callgrind\", not " + name.dump() + ".");
}

Sampling sampling_of(const Json& request) {
  if (request.contains("number")) return Sampling::once(request.at("number"));
  if (!request.contains("threshold")) return Sampling::blocked({request.at("min_run_time")});
  return Sampling::adaptive(
      {request.at("threshold"), request.at("min_run_time"), request.at("max_run_time")});
}

/// Rows of name, object, file, self cost, inclusive cost, and whether it is noise.
Json function_rows(const Profile& profile, const std::vector<std::string>& noise) {
  // For PyTorch, the dictionary look-up is noise.
  const std::vector<std::string> globs = globs_among(noise);
  Json rows = Json::array();
  for (const Profile::Function& function : profile.functions) {
    const std::string& object = profile.objects[function.object];
    rows.push_back({function.name, object, profile.files[function.file], function.self[0],
                    function.inclusive[0], is_noise(function.name, object, globs)});
  }
  return rows;
}

Json summary_of(const CallgrindStats& stats) {
  Json summary{{"number", stats.number},
               {"functions", function_rows(stats.profile, stats.noise)},
               {"baseline", function_rows(stats.baseline_profile, stats.noise)}};
  for (const std::string& event : stats.profile.events) {
    summary["per_iteration"][event] = stats.per_iteration(event);
  }
  if (const auto& frames = stats.python_frames.counts) {
    summary["python"] = function_rows(frames->profile, stats.noise);
  }
  return summary;
}

Json statistics_of(const Measurement& time) {
  return {{"q1", time.q1_ns()},
          {"median", time.median_ns()},
          {"q3", time.q3_ns()},
          {"mean", time.mean_ns()},
          {"significant_figures", time.significant_figures()},
          {"is_noisy", time.is_noisy()}};
}

/// What the package shows, and the result file that it saves.
Json reply_with(const Benchmark& benchmark) {
  const Info& info = benchmark.info;
  Json reply{{"file", to_json({{benchmark}})},
             {"name", info.name},
             {"stmt", info.stmt},
             {"setup", info.setup},
             {"threads", info.threads},
             {"parameters", info.parameters},
             {"warnings", info.warnings}};
  // Nearly every library lacks symbols, which does not make a count doubtful.
  reply["doubts"] = Json::array();
  for (const auto& [text, code] : info.warning_codes) {
    if (code != WarningCode::missing_symbols) reply["doubts"].push_back(text);
  }
  if (benchmark.counts) reply["counts"] = summary_of(*benchmark.counts);
  if (benchmark.time) {
    reply["number_per_run"] = benchmark.time->number_per_run();
    reply["samples_ns"] = benchmark.time->samples_ns();
  }
  return reply;
}

Result result_in(const Json& text) {
  Input input("a result", text);
  return read_json(input);
}

class Service {
 public:
  Json answer(const Json& request) {
    const std::string operation = request.at("operation");
    std::filesystem::current_path(request.at("folder").get<std::string>());
    if (operation == "count") return count(request);
    if (operation == "time") return reply_with(Benchmark().add(time(request)));
    if (operation == "sample") return sample(request);
    if (operation == "statistics") {
      return statistics_of({.processes = {{1, request.at("samples_ns")}}});
    }
    if (operation == "record") return record(request);
    if (operation == "standardize") {
      Benchmark benchmark = result_in(request.at("file")).benchmarks.at(0);
      benchmark.counts = benchmark.counts.value().as_standardized();
      return reply_with(benchmark);
    }
    if (operation == "load") return load_all(request.at("path"));
    throw UsageError("the package and the command are of different releases. Install both again.");
  }

 private:
  Timer timer_for(const Json& request) {
    TimerOptions options = timer_options(request);
    const Conditions conditions{.env = request.at("variables"), .timeout = request.at("timeout")};
    options.env = conditions.env;
    options.timeout = conditions.timeout;
    if (options.lang != Language::python) return Timer(std::move(options));
    if (!runner_ || runner_->conditions().env != conditions.env ||
        runner_->conditions().timeout != conditions.timeout) {
      // Enough for a script that goes back and forth between thread counts.
      constexpr std::size_t most_interpreters = 4;
      runner_.emplace(both_engines(), conditions, most_interpreters);
    }
    return {std::move(options), {{request.at("path"), request.at("globals")}, &*runner_}};
  }

  Measurement time(const Json& request) {
    const Timer timer = timer_for(request);
    if (request.contains("number")) return timer.timeit(request.at("number"));
    if (!request.contains("threshold")) {
      return timer.blocked_autorange({request.at("min_run_time")});
    }
    return timer.adaptive_autorange(
        {request.at("threshold"), request.at("min_run_time"), request.at("max_run_time")});
  }

  Json count(const Json& request) {
    const CallgrindOptions options{.number = request.at("number"),
                                   .cache_sim = request.at("cache_sim"),
                                   .keep_profile = request.at("keep_profile").get<std::string>(),
                                   .cycles = request.at("cycles"),
                                   .memory = request.at("memory"),
                                   .python_frames = request.at("python_frames"),
                                   .engine = engine_named(request.at("engine"))};
    return reply_with(Benchmark().add(timer_for(request).collect_callgrind(options)));
  }

  /// The script runs each block itself, where its own objects are.
  static Json sample(const Json& request) {
    const RunBlock run_block = [](std::int64_t size) {
      send_message({{"block", size}});
      const std::int64_t elapsed_ns = receive_message();
      return protocol::Block{elapsed_ns, elapsed_ns};
    };
    const Measurement::Process process =
        take_samples(run_block, request.at("clock_cost_ns"), sampling_of(request));
    return {{"number_per_run", process.number_per_run}, {"samples_ns", process.samples_ns}};
  }

  /// Times that the script took, as a result file.
  static Json record(const Json& request) {
    const TimerOptions options = timer_options(request);
    Measurement time{describe_snippet(options),
                     {{request.at("number_per_run"), request.at("samples_ns")}}};
    time.info.stmt = options.stmt;
    time.info.setup = options.setup;
    time.info.context = shared_context({}, {.timing = Sampling()});
    time.info.context["python"] = request.at("version");
    return to_json({{Benchmark().add(std::move(time))}});
  }

  static Json load_all(const std::string& path) {
    Json replies = Json::array();
    for (const Benchmark& benchmark : load(path).benchmarks) {
      if (benchmark.status == Status::failed) {
        throw Error(
            fmt::format("in {}, {} failed: {}", path, benchmark.info.name, benchmark.reason));
      }
      replies.push_back(reply_with(benchmark));
    }
    return replies;
  }

  std::optional<Runner> runner_;
};

}  // namespace

void serve_python_package() {
  catch_interrupts();
  static_cast<void>(std::signal(SIGPIPE, [](int) {}));  // Children would inherit SIG_IGN.
  stop_with_script();
  Service service;
  while (true) {
    try {
      send_message({{"value", service.answer(receive_message())}});
    } catch (const Interrupted&) {
      return;
    } catch (const UsageError& error) {
      send_message({{"error", error.what()}, {"is_usage", true}});
    } catch (const std::exception& error) {
      send_message({{"error", error.what()}, {"is_usage", false}});
    }
  }
}

}  // namespace tallygrind::detail
