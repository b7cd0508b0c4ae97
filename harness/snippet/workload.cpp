#include "harness/snippet/workload.hpp"

#include <algorithm>
#include <utility>

#include "collector/cuda/toolkit.hpp"
#include "collector/system/range.hpp"
#include "collector/system/scratch.hpp"
#include "harness/snippet/source.hpp"
#include "harness/workloads/embedded.hpp"
#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

Compiler find_compiler(const TimerOptions& options, Language language) {
  if (language == Language::cuda) return find_nvcc(options.cxx);
  if (!options.cxx.empty()) return Compiler::find({options.cxx});
  return Compiler::find(language == Language::c
                            ? std::vector<std::string>{"gcc", "clang", "cc"}
                            : std::vector<std::string>{"g++", "clang++", "c++"});
}

/// Those that the result records: the defaults that matter, and the user's.
std::vector<std::string> chosen_flags(const TimerOptions& options, Language language) {
  const std::vector<std::string> given = split_words(options.cxxflags);
  if (language == Language::cuda) return with_nvcc_defaults(given);
  std::vector<std::string> chosen = language == Language::c
                                        ? std::vector<std::string>{"-O2"}
                                        : std::vector<std::string>{"-O2", "-std=gnu++20"};
  append(chosen, given);
  return chosen;
}

std::vector<std::string> fixed_flags(const TimerOptions& options, Language language) {
  // Line tables alone build fastest, and Valgrind 3.19 cannot read clang's DWARF 5.
  const bool is_cuda = language == Language::cuda;
  std::vector<std::string> flags =
      is_cuda ? std::vector<std::string>{"-Xcompiler=-gdwarf-4,-g1,-pthread"}
              : std::vector<std::string>{"-gdwarf-4", "-g1", "-pthread"};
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

void build_snippet(const TimerOptions& options, const Conditions& conditions, Job& job,
                   Info& info) {
  const Snippet snippet = Snippet::from(options);
  if (snippet.language == Language::cuda) require_safe_for_nvcc(job.program);
  std::vector<std::string> chosen = chosen_flags(options, snippet.language);
  std::vector<std::string> flags = fixed_flags(options, snippet.language);
  append(flags, chosen);
  const Source source = generate_source(snippet);
  const BuildRequest request{
      .compiler = find_compiler(options, snippet.language),
      .source = source.text,
      .preamble_size = source.preamble_size,
      .language = language_for_compiler(snippet.language),
      .compile_flags = flags,
      .link_flags = split_words(options.ldflags),
      .runtime = embedded::snippet_runtime(),
      .use_cache = options.use_cache,
      // A short timeout is meant for the statement, not for the compiler.
      .timeout_s = conditions.timeout == 0 ? 0 : std::max(conditions.timeout, 600.0),
      .on_progress = conditions.on_progress};
  try {
    Build build = build_program(request, job.program);
    job.library_folders = std::move(build.library_folders);
    info.absorb(std::move(build.info));
  } catch (const BuildError& error) {
    throw explain_build_error(snippet, error);
  }
  append(chosen, request.link_flags);
  info.context = {{"compiler", request.compiler.version}, {"flags", quote_words(chosen)}};
  job.source_texts = {{"<stmt>", options.stmt},
                      {"<setup>", options.setup},
                      {"<global-setup>", options.global_setup}};
  info.stmt = joined_text(snippet.statement);
  info.setup = joined_text(snippet.setup);
}

/// How C++ spells `void ns::f()` for the linker (Itanium ABI).
std::string mangled(std::string_view symbol) {
  const std::vector<std::string_view> scopes = split(symbol, ":");
  std::string names;
  for (const std::string_view scope : scopes) names += fmt::format("{}{}", scope.size(), scope);
  return scopes.size() > 1 ? "_ZN" + names + "Ev" : "_Z" + names + "v";
}

void load_symbol(const TimerOptions& options, Job& job, Info& info) {
  constexpr std::size_t library_path_length = 1024;
  std::string symbol = options.symbol;
  if (symbol.ends_with("()")) symbol.resize(symbol.size() - 2);
  // A bare name that is not here is left for the loader to search for.
  const bool is_path = options.load.has_parent_path() || fs::exists(options.load);
  job.arguments = {is_path ? pad_path(options.load, library_path_length) : options.load.string(),
                   symbol, mangled(symbol)};
  job.opens_library = is_path;
  write_file(job.program, embedded::loader_program());
  fs::permissions(job.program, fs::perms::owner_all);
  info.stmt = symbol + "()";
}

class CompiledSnippet final : public Workload {
 public:
  explicit CompiledSnippet(TimerOptions options) : options_(std::move(options)) {}

  /// Builds the snippet, or sets up the loader.
  std::vector<Case> list(const Conditions& conditions) override;
  void prepare(const Case& chosen, Job& job) const override;

 private:
  TimerOptions options_;
  Scratch scratch_;
  Job job_;
};

}  // namespace

void check_source(const TimerOptions& options) {
  if (options.load.empty() != options.symbol.empty()) {
    throw UsageError("a library to load and a symbol go together.", {"load", "symbol"});
  }
  if (!options.file.empty() && !options.stmt.empty()) {
    throw UsageError("give a statement or a file, not both.", {"file"});
  }
  const bool has_source =
      !options.file.empty() || !(options.stmt + options.setup + options.global_setup + options.cxx +
                                 options.cxxflags + options.ldflags)
                                    .empty();
  if (!options.load.empty() && has_source) {
    throw UsageError(
        "loading a library compiles nothing, so it takes no statement, setup, file, compiler or "
        "flags. To add "
        "setup, call the function from a statement and link the library.",
        {"load", "ldflags"});
  }
  for (const auto& [name, value] : options.parameters) {
    if (name.empty() || std::ranges::count(options.parameters, name,
                                           &std::pair<std::string, std::string>::first) > 1) {
      throw UsageError(
          fmt::format("each parameter needs a name of its own, and \"{}\" is none.", name));
    }
  }
  require_range("the number of bytes", static_cast<double>(options.bytes), 0, 1e18);
  if ((options.gpu.cache || options.gpu.synchronises) && language_of(options) != Language::cuda) {
    throw UsageError("the options for a GPU need the language CUDA.",
                     {"gpu_cache", "gpu_sync", "lang cuda"});
  }
  if (!options.load.empty() && language_of(options) == Language::cuda) {
    throw UsageError(
        "a loaded symbol cannot be timed on a GPU. Call the function from a statement, and link "
        "the library.",
        {"load", "ldflags"});
  }
  const bool is_python = language_of(options) == Language::python;
  if (is_python ? !(options.cxx + options.cxxflags + options.ldflags + options.symbol).empty()
                : !options.python.empty()) {
    throw UsageError(
        "an interpreter is for Python alone, and a compiler, flags and a library to load are not "
        "for Python.",
        {"python", "lang"});
  }
}

std::unique_ptr<Workload> open_compiled_snippet(TimerOptions options) {
  return std::make_unique<CompiledSnippet>(std::move(options));
}

std::vector<Case> CompiledSnippet::list(const Conditions& conditions) {
  Info info = describe_snippet(options_);
  job_ = {
      .program = scratch_.path() / "snippet", .is_generated = true, .threads = conditions.threads};
  if (!options_.load.empty()) {
    load_symbol(options_, job_, info);
  } else {
    build_snippet(options_, conditions, job_, info);
  }
  return {{this, info}};
}

void CompiledSnippet::prepare(const Case& /*chosen*/, Job& job) const {
  job.plan = std::exchange(job, job_).plan;
}

}  // namespace tallygrind::detail
