#include "harness/snippet/python.hpp"

#include "collector/child/failure.hpp"
#include "harness/snippet/snippet.hpp"
#include "harness/workloads/embedded.hpp"
#include "stats/result/conditions.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

struct Interpreter {
  std::string path;
  std::string version;
};

/// Asked, because what is on PATH may be a script that picks one, as pyenv's is.
Interpreter find_interpreter(std::string name) {
  if (name.empty()) name = "python3";
  if (contains(name, "/") || find_program(name).empty()) {
    if (std::filesystem::is_directory(name)) name += "/bin/python3";
  }
  const std::filesystem::path found = find_program(name);
  if (found.empty()) {
    throw Error(
        fmt::format("Python was not found (looked for {}). Install it, or give its path.", name),
        {"python"});
  }
  const Outcome outcome = run(
      {.arguments = {found.string(), "-I", "-c",
                     "import ctypes, sys; print(sys.executable); print(sys.version.split()[0])"},
       .timeout_s = 60,
       .capture_output = true});
  const std::vector<std::string_view> lines = split_lines(outcome.output);
  if (!outcome.succeeded() || lines.size() < 2) {
    throw Error(fmt::format("{} does not work as a Python 3 with ctypes. Name another.{}",
                            found.string(), last_lines("It says:", outcome.log)),
                {"python"});
  }
  return {std::string(lines[lines.size() - 2]), std::string(lines.back())};
}

std::string python_text(const std::vector<Fragment>& fragments) {
  std::string text;
  for (const Fragment& fragment : fragments) {
    text.append(text.empty() ? "" : "\n").append(fragment.text);
  }
  return text;
}

}  // namespace

void prepare_python(const TimerOptions& options, Job& job, Info& info) {
  const Snippet snippet = Snippet::from(options);
  const Interpreter interpreter = find_interpreter(options.python);
  job.program = interpreter.path;
  job.is_generated = false;
  job.preload = embedded::preload_library();
  job.options_at_fault = {"setup", "env"};
  // -B, since a first run that wrote bytecode would differ from those that then read it.
  job.arguments = {"-B",
                   "-c",
                   std::string(embedded::python_driver()),
                   python_text(snippet.global_setup),
                   python_text(snippet.setup),
                   python_text(snippet.statement)};
  job.variables.insert({{"PYTHONHASHSEED", "0"}, {"PYTHONUTF8", "1"}, {"PYTHONUNBUFFERED", "1"}});
  info.context[method_key] = "2";  // The current folder comes first, as for `python -c`.
  info.context["python"] = interpreter.version;
  info.stmt = joined_text(snippet.statement);
  info.setup = joined_text(snippet.setup);
}

}  // namespace tallygrind::detail
