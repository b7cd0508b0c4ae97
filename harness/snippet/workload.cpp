#include "harness/snippet/workload.hpp"

#include "collector/cuda/toolkit.hpp"
#include "harness/snippet/python.hpp"
#include "harness/snippet/source.hpp"
#include "harness/workloads/embedded.hpp"
#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

Compiler find_compiler(const TimerOptions& options, Language language) {
  if (language == Language::cuda) return find_nvcc(options.cxx);
  if (!options.cxx.empty()) return Compiler::find({options.cxx});
  return Compiler::find(language == Language::c ? Words{"gcc", "clang", "cc"}
                                                : Words{"g++", "clang++", "c++"});
}

/// Those that the result records: the defaults that matter, and the user's.
Words chosen_flags(const TimerOptions& options, Language language) {
  const Words given = split_words(options.cxxflags);
  if (language == Language::cuda) return with_nvcc_defaults(given);
  Words chosen = language == Language::c ? Words{"-O2"} : Words{"-O2", "-std=gnu++20"};
  append(chosen, given);
  return chosen;
}

Words fixed_flags(const TimerOptions& options, Language language) {
  // Line tables alone build fastest, and Valgrind 3.19 cannot read clang's DWARF 5.
  const bool is_cuda = language == Language::cuda;
  Words flags =
      is_cuda ? Words{"-Xcompiler=-gdwarf-4,-g1,-pthread"} : Words{"-gdwarf-4", "-g1", "-pthread"};
  if (is_cuda) require_safe_for_nvcc(options.file.parent_path());
  const std::string search = is_cuda ? "-I" : "-iquote";
  if (options.file.has_parent_path()) append(flags, {search, options.file.parent_path().string()});
  append(flags, {search, "."});
  return flags;
}

std::string language_for_compiler(Language language) {
  if (language == Language::cuda) return "cu";
  return language == Language::c ? "c" : "c++";
}

void build_snippet(const TimerOptions& options, Workload& workload) {
  const Snippet snippet = Snippet::from(options);
  if (snippet.language == Language::cuda) require_safe_for_nvcc(workload.launch.program);
  Words chosen = chosen_flags(options, snippet.language);
  Words flags = fixed_flags(options, snippet.language);
  append(flags, chosen);
  const BuildRequest request{
      .compiler = find_compiler(options, snippet.language),
      .source = generate_source(snippet),
      .language = language_for_compiler(snippet.language),
      .compile_flags = flags,
      .link_flags = split_words(options.ldflags),
      .runtime = embedded::snippet_runtime(),
      .use_cache = options.use_cache,
      // A short --timeout is meant for the statement, not for the compiler.
      .timeout_s = options.timeout == 0 ? 0 : std::max(options.timeout, 600.0),
      .on_progress = options.on_progress};
  try {
    Build build = build_program(request, workload.launch.program);
    workload.launch.library_folders = std::move(build.library_folders);
    workload.info.warnings = std::move(build.warnings);
  } catch (const BuildError& error) {
    throw Error(explain_build_error(snippet, error));
  }
  append(chosen, request.link_flags);
  workload.info.context = {{"compiler", request.compiler.version}, {"flags", quote_words(chosen)}};
  workload.info.stmt = joined_text(snippet.statement);
  workload.info.setup = joined_text(snippet.setup);
}

/// How C++ spells `void ns::f()` for the linker (Itanium ABI).
std::string mangled(std::string_view symbol) {
  const std::vector<std::string_view> scopes = split(symbol, ":");
  std::string names;
  for (const std::string_view scope : scopes) names += fmt::format("{}{}", scope.size(), scope);
  return scopes.size() > 1 ? "_ZN" + names + "Ev" : "_Z" + names + "v";
}

void load_symbol(const TimerOptions& options, Workload& workload) {
  constexpr std::size_t library_path_length = 1024;
  std::string symbol = options.symbol;
  if (symbol.ends_with("()")) symbol.resize(symbol.size() - 2);
  // A bare name that is not here is left for the loader to search for.
  const bool is_path = options.load.has_parent_path() || fs::exists(options.load);
  workload.launch.arguments = {
      is_path ? pad_path(options.load, library_path_length) : options.load.string(), symbol,
      mangled(symbol)};
  write_file(workload.launch.program, embedded::loader_program());
  fs::permissions(workload.launch.program, fs::perms::owner_all);
  workload.info.stmt = symbol + "()";
}

std::string made_up_name(const TimerOptions& options) {
  if (!options.file.empty()) return options.file.stem().string();
  if (!options.symbol.empty()) return options.symbol;
  std::vector<std::string> words;
  for (const std::string_view word : split(options.stmt, " \t\r\n")) words.emplace_back(word);
  return words.empty() ? "(empty statement)" : join(words, " ");
}

}  // namespace

void check_source(const TimerOptions& options) {
  if (options.load.empty() != options.symbol.empty()) {
    throw UsageError("--load and --symbol go together.");
  }
  if (!options.file.empty() && !options.stmt.empty()) {
    throw UsageError("give a statement or --file, not both.");
  }
  const bool has_source =
      !options.file.empty() || !(options.stmt + options.setup + options.global_setup + options.cxx +
                                 options.cxxflags + options.ldflags)
                                    .empty();
  if (!options.load.empty() && has_source) {
    throw UsageError(
        "--load compiles nothing, so it takes no statement, setup, file, compiler or flags. To add "
        "setup, call the function from a statement and link it with --ldflags.");
  }
  require_range("the number of bytes", static_cast<double>(options.bytes), 0, 1e18);
  if ((options.gpu.cache || options.gpu.synchronises) && language_of(options) != Language::cuda) {
    throw UsageError("--gpu-cache and --gpu-sync are for --lang cuda.");
  }
  if (!options.load.empty() && language_of(options) == Language::cuda) {
    throw UsageError(
        "--load cannot time a GPU. Call the function from a statement, and link it with "
        "--ldflags.");
  }
  const bool is_python = language_of(options) == Language::python;
  if (is_python ? !(options.cxx + options.cxxflags + options.ldflags + options.symbol).empty()
                : !options.python.empty()) {
    throw UsageError(
        "--python is for Python alone, and --cxx, --cxxflags, --ldflags and --load are not for "
        "Python.");
  }
}

Launch conditions_of(const TimerOptions& options) {
  Launch launch{.variables = options.env,
                .threads = options.threads,
                .timeout_s = options.timeout,
                .valgrind = options.valgrind,
                .gpu = options.gpu,
                .on_progress = options.on_progress,
                .on_output = options.on_output};
  launch.validate();
  return launch;
}

Workload prepare_workload(const TimerOptions& options, const Scratch& scratch) {
  Workload workload{conditions_of(options),
                    {.name = options.name.empty() ? made_up_name(options) : options.name,
                     .named = !options.name.empty(),
                     .threads = options.threads,
                     .bytes = options.bytes}};
  workload.launch.program = scratch.path() / "snippet";
  if (!options.load.empty()) {
    load_symbol(options, workload);
  } else if (language_of(options) == Language::python) {
    prepare_python(options, scratch, workload);
  } else {
    build_snippet(options, workload);
  }
  return workload;
}

}  // namespace tallygrind::detail
