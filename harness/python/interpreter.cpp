#include "harness/python/interpreter.hpp"

#include <fmt/format.h>

#include <tallygrind/error.hpp>

#include "collector/child/failure.hpp"
#include "collector/system/process.hpp"
#include "harness/python/frames.hpp"
#include "harness/workloads/embedded.hpp"
#include "harness/workloads/kinds.hpp"
#include "stats/io/files.hpp"
#include "stats/result/conditions.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

struct Interpreter {
  std::string path;
  std::string version;
};

/// Asked, because what is on PATH may be a script that picks one, as pyenv's is.
Interpreter find_interpreter(std::string name) {
  if (name.empty()) name = "python3";
  if (std::filesystem::exists(name + "/bin/python3")) name += "/bin/python3";
  const std::filesystem::path found = find_program(name);
  if (found.empty()) {
    throw Error(
        fmt::format("Python was not found (looked for {}). Install it, or give its path.", name),
        {"python"});
  }
  const std::string question =
      "import _ctypes, sys; assert sys.version_info >= (3, 9), sys.version; "
      "print(sys.executable); print(sys.version.split()[0])";
  const Outcome outcome = run({.arguments = {found.string(), "-I", "-c", question},
                               .timeout_s = 60,
                               .capture_output = true});
  const std::vector<std::string_view> lines = split_lines(outcome.output);
  if (!outcome.succeeded() || lines.size() < 2) {
    throw Error(fmt::format("{} does not work as Python 3.9 or later, with ctypes. Name another.{}",
                            found.string(), last_lines("It says:", outcome.log)),
                {"python"});
  }
  return {std::string(lines[lines.size() - 2]), std::string(lines.back())};
}

}  // namespace

InterpretedWorkload::InterpretedWorkload(const std::string& python, Driver driver)
    : driver_(driver) {
  const Interpreter interpreter = find_interpreter(python);
  path_ = interpreter.path;
  context_ = {{method_key, "3"},
              {"python", interpreter.version},
              {"folder_length", std::to_string(std::filesystem::current_path().string().size())}};
  write_file(scratch_.path() / frame_hook_name, embedded::frame_hook_library());
}

void InterpretedWorkload::start_driver(Job& job) const {
  job.program = path_;
  job.preload = embedded::preload_library();
  // -B, since a first run that wrote bytecode would differ from those that then read it.
  job.arguments = {"-B", "-c", std::string(embedded::python_boot())};
  job.variables = {{"PYTHONHASHSEED", "0"},
                   {"PYTHONUTF8", "1"},
                   {"PYTHONUNBUFFERED", "1"},
                   // torch.compile would leave its workers running beside the counted code,
                   // and run other code around a graph that comes from its caches.
                   {"TORCHINDUCTOR_COMPILE_THREADS", "1"},
                   {"TORCHINDUCTOR_FX_GRAPH_CACHE", "0"},
                   {"TORCHINDUCTOR_AUTOGRAD_CACHE", "0"}};

  job.recording.steady.emplace_back(python_locking);

  // Each may import those before it, and the last one's main() is called.
  job.hooks = {{"tallygrind_runtime", std::string(embedded::python_runtime())},
               {"tallygrind_imports", std::string(embedded::python_imports())},
               {"tallygrind_frames", std::string(embedded::python_frames())}};
  if (driver_ == Driver::snippet) {
    job.hooks.emplace_back("tallygrind_review", embedded::python_review());
    job.hooks.emplace_back("tallygrind_snippet", embedded::python_snippet());
  } else {
    job.hooks.emplace_back("tallygrind_calls", embedded::python_calls());
  }
  if (driver_ == Driver::pytest) {
    job.hooks.emplace_back("tallygrind_fixture", embedded::python_fixture());
    job.hooks.emplace_back("tallygrind_plugins", embedded::python_plugins());
    job.hooks.emplace_back("tallygrind_pytest", embedded::python_pytest());
  }
  if (driver_ == Driver::asv) job.hooks.emplace_back("tallygrind_asv", embedded::python_asv());
  std::string modules;
  for (const auto& [name, source] : job.hooks) modules += name + " ";
  job.hooks.emplace_back("modules", modules);
  if (collects_garbage_) job.hooks.emplace_back("gc", *collects_garbage_ ? "on" : "off");
}

Passes InterpretedWorkload::passes(const Engine& engine, const CallgrindOptions& options) const {
  if (!options.python_frames || !engine.knows_callers(options)) return {};
  return {frames_pass(scratch_.path() / frame_hook_name)};
}

}  // namespace tallygrind::detail
