#include "collector/compile/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "collector/compile/cache.hpp"
#include "collector/compile/discovery.hpp"
#include "collector/compile/flags.hpp"
#include "collector/compile/preamble.hpp"
#include "collector/processors/processor.hpp"
#include "collector/system/elf.hpp"
#include "collector/system/process.hpp"
#include "stats/io/files.hpp"
#include "stats/text/hash.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view fatal_error_note = "compilation terminated due to -Wfatal-errors.\n";

class Builder {
 public:
  Builder(const BuildRequest& request, const fs::path& program)
      : request_(request),
        program_(program),
        folder_(program.parent_path().string()),
        compile_flags_(with_response_files(request.compile_flags)),
        link_flags_(with_response_files(request.link_flags)) {
    if (request.use_cache) cache_ = BuildCache::from_environment();
    sources_ = take_sources(compile_flags_);
    append(sources_, take_sources(link_flags_));
    if (is_nvcc_) behind_nvcc_ = find_behind_nvcc();
    environment_["TMPDIR"] = folder_;
    environment_["LC_ALL"] = "C";  // We read the compiler's output.
  }

  Build build() && {
    write_file(own_source_, request_.source);
    std::vector<std::string> objects{compile(own_source_, request_.language, request_.source)};
    for (const std::string& source : sources_) {
      objects.push_back(compile(source, language_of_source(source), source));
    }
    std::vector<std::string> flags = compile_flags_;
    append(flags, link_flags_);
    link(objects, flags);
    fs::permissions(program_, fs::perms::owner_all);
    for (const std::string& warning :
         overridden_libraries(flags, environment_["LD_LIBRARY_PATH"])) {
      info_.warn(WarningCode::library_overridden, warning);
    }
    return {library_folders(flags), std::move(info_)};
  }

 private:
  std::string compile(const std::string& source, const std::string& language,
                      const std::string& identity) {
    const std::string object = fmt::format("{}/{}.o", folder_, object_count_++);
    std::vector<std::string> flags = flags_for_language(compile_flags_, language);
    append(flags, {"-x", language});
    run_cached(key_of(flags, identity), object, [&] {
      if (request_.on_progress) request_.on_progress("compiling");
      Inputs inputs = source == own_source_ ? compile_own_source(flags, object)
                                            : translate(flags, source, object);
      watch_optional_headers(inputs, identity);
      return inputs;
    });
    return object;
  }

  Inputs translate(const std::vector<std::string>& flags, const std::string& source,
                   const std::string& product) const {
    return inputs_of(flags, source, run_translation(flags, source, product));
  }

  /// Gives the make rule.
  std::string run_translation(std::vector<std::string> words, const std::string& source,
                              const std::string& product) const {
    const std::string rule = folder_ + "/rule.d";
    // Without this GCC leaves out the headers behind a precompiled one.
    if (!is_clang_ && !is_nvcc_) words.emplace_back("-fpch-deps");
    append(words, {"-c", source, "-o", product, "-MD", "-MT", "object", "-MF", rule});
    run_or_throw(words, BuildError::Step::compile);
    return read_if_present(rule);
  }

  Inputs inputs_of(std::vector<std::string> flags, const std::string& source,
                   const std::string& rule) const {
    std::vector<std::string> rules{rule};
    if (!is_clang_) rules.push_back(rule_with_links(flags, source));
    append(flags, {"-E", is_nvcc_ ? "-Xcompiler=-v" : "-v", "/dev/null", "-o", "/dev/null"});
    return compile_inputs(rules, run_compiler(flags).log, folder_);
  }

  Inputs compile_own_source(const std::vector<std::string>& flags,
                            const std::string& object) const {
    const std::string text = request_.source.substr(0, request_.preamble_size);
    if (is_nvcc_ || cache_.folder().empty() || !Preamble::is_separable(text, flags)) {
      return translate(flags, own_source_, object);
    }
    Preamble preamble(cache_, key_of(flags, "preamble\n" + text), text, is_clang_);
    const auto precompile = [&](const std::string& header, const std::string& output,
                                std::vector<std::string> words) {
      if (request_.on_progress) request_.on_progress("precompiling the global setup");
      words.insert(words.begin(), flags.begin(), flags.end());
      append(words, {"-x", request_.language + "-header"});
      Inputs inputs = translate(words, header, output);
      watch_optional_headers(inputs, text);
      return inputs;
    };
    if (const std::optional<Preamble::Precompiled> ready = preamble.precompiled(precompile)) {
      if (const std::optional<std::string> rule = translate_rest(flags, ready->flags, object)) {
        Inputs inputs = inputs_of(flags, own_source_, *rule);
        std::erase_if(inputs.files, [&](const std::string& file) { return preamble.owns(file); });
        inputs.add(ready->inputs);
        return inputs;
      }
    }
    const auto start = std::chrono::steady_clock::now();
    Inputs inputs = translate(flags, own_source_, object);
    preamble.note_compilation(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(), inputs);
    return inputs;
  }

  /// Nothing if the compiler refuses the precompiled file, or another process has just dropped it.
  std::optional<std::string> translate_rest(std::vector<std::string> flags,
                                            const std::vector<std::string>& for_preamble,
                                            const std::string& object) const {
    const std::string rest = folder_ + "/rest/snippet.src";
    fs::create_directory(folder_ + "/rest");
    write_file(rest, std::string_view(request_.source).substr(request_.preamble_size));
    append(flags, for_preamble);
    try {
      return run_translation(flags, rest, object);
    } catch (const BuildError& error) {
      // The snippet is at fault if the compiler gets as far as a mistake of our own.
      write_file(rest, "#error preamble_was_read\n");
      append(flags, {"-fsyntax-only", rest});
      if (!contains(run_compiler(flags).log, "preamble_was_read")) return std::nullopt;
      throw BuildError(error.step(), replace_all(error.what(), fatal_error_note, ""));
    }
  }

  /// GCC names a system header by what its links lead to, so a change of a link would go unseen.
  /// The flag against that also changes `__FILE__`, and so is kept out of the real compilation.
  std::string rule_with_links(std::vector<std::string> flags, const std::string& source) const {
    const std::string flag = "-fno-canonical-system-headers";
    append(flags, {is_nvcc_ ? "-Xcompiler=" + flag : flag, "-M", "-MT", "object", source});
    return run_compiler(flags).output;
  }

  void link(const std::vector<std::string>& objects, const std::vector<std::string>& flags) {
    std::string identity = short_hash(request_.runtime);
    for (const std::string& object : objects) identity += short_hash(read_if_present(object));
    const Inputs inputs = run_cached(key_of(flags, request_.source + identity), program_, [&] {
      if (request_.on_progress) request_.on_progress("linking");
      std::vector<std::string> words = objects;
      words.push_back(folder_ + "/runtime.a");
      write_file(words.back(), request_.runtime);
      append(words, flags);
      append(words, {"-o", program_.string(), is_nvcc_ ? "-Xlinker=-t" : "-Wl,-t"});
      const std::string trace = run_or_throw(words, BuildError::Step::link).output;
      words.emplace_back(is_nvcc_ ? "--dryrun" : "-###");
      return link_inputs(trace, run_compiler(words).log, folder_);
    });
    // Their code is measured as a part of the program.
    for (const fs::path file : inputs.files) {
      std::error_code absent;
      const fs::path real = fs::canonical(file, absent);
      if ((file.extension() == ".a" || file.extension() == ".o") &&
          !real.string().starts_with("/usr/lib")) {
        info_.code_files.push_back(describe_code_file(real));
      }
    }
  }

  Inputs run_cached(const std::string& key, const fs::path& product,
                    const std::function<Inputs()>& step) {
    Inputs inputs;
    if (const std::optional<std::string> bytes = cache_.find(key, &inputs)) {
      write_file(product, *bytes);
      return inputs;
    }
    const timespec start = file_clock_now();
    inputs = step();
    // Every real step reads some system file, so no inputs means that we failed to learn them.
    if (!request_.use_cache || inputs.files.empty() || !inputs.older_than(start)) return inputs;
    try {
      cache_.store(key, inputs, read_if_present(product));
    } catch (const Error& error) {
      if (!info_.warnings.empty()) return inputs;
      info_.warn(
          WarningCode::not_cached,
          fmt::format(
              "The build was not cached ({}). Set TALLYGRIND_CACHE_DIR to a folder with room.",
              error.what()));
    }
    return inputs;
  }

  std::string key_of(const std::vector<std::string>& flags, const std::string& identity) const {
    const Compiler& compiler = request_.compiler;
    // The first part rises when more inputs are watched, since older entries lack them.
    std::vector<std::string> parts{"2",
                                   identity,
                                   fs::current_path().string(),
                                   compiler.path.string(),
                                   compiler.version,
                                   file_signature(compiler.path)};
    for (const char* name :
         {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH",
          "GCC_EXEC_PREFIX", "LD_RUN_PATH", "SOURCE_DATE_EPOCH", "CCC_OVERRIDE_OPTIONS",
          "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"}) {
      parts.push_back(environment_.contains(name) ? environment_.at(name) : "");
    }
    for (const std::string& flag : flags) {
      parts.push_back(flag);
      if (!contains(flag, "=native")) continue;
      append(parts, {Processor::native().model(), Processor::native().features()});
    }
    for (const std::string& file : files_named_by(flags)) parts.push_back(file_signature(file));
    append(parts, behind_nvcc_);
    return quote_words(parts);
  }

  /// What nvcc chooses unasked: the host's compiler, and the cards that -arch=native stands for.
  std::vector<std::string> find_behind_nvcc() const {
    std::vector<std::string> parts{file_signature(find_program("gcc")),
                                   file_signature(find_program("g++"))};
    const auto named = std::ranges::find(compile_flags_, "-ccbin");
    if (compile_flags_.end() - named > 1) parts.push_back(file_signature(find_program(named[1])));
    const fs::path folder = folder_of_real_nvcc(request_.compiler.path);
    parts.push_back(file_signature(folder / "nvcc"));
    const fs::path query = find_program(folder / "__nvcc_device_query");
    if (!query.empty()) {
      parts.push_back(run({.arguments = {query}, .timeout_s = 60, .capture_output = true}).output);
    }
    return parts;
  }

  Outcome run_compiler(std::vector<std::string> words) const {
    words.insert(words.begin(), request_.compiler.path.string());
    return run({.arguments = std::move(words),
                .environment = environment_,
                .timeout_s = request_.timeout_s,
                .capture_output = true});
  }

  Outcome run_or_throw(const std::vector<std::string>& words, BuildError::Step step) const {
    Outcome outcome = run_compiler(words);
    if (outcome.timed_out) {
      throw Error(fmt::format("the compiler was still running after {} s. Raise the timeout.",
                              request_.timeout_s),
                  {"timeout"});
    }
    if (outcome.signal != 0) {
      throw Error(fmt::format(
          "the compiler was killed by signal {}; it may have run out of memory.", outcome.signal));
    }
    for (const char* shortage : {"No space left on device", "File too large", "File size limit"}) {
      if (outcome.succeeded() || !contains(outcome.log, shortage)) continue;
      throw Error(fmt::format(
          "the compiler cannot write its files: {}. Set TMPDIR to a folder with room.", shortage));
    }
    if (!outcome.succeeded()) throw BuildError(step, replace_all(outcome.log, folder_ + "/", ""));
    return outcome;
  }

  const BuildRequest& request_;
  fs::path program_;
  std::string folder_;
  std::string own_source_ = folder_ + "/snippet.src";
  std::vector<std::string> compile_flags_;
  std::vector<std::string> link_flags_;
  std::vector<std::string> sources_;
  bool is_nvcc_ = request_.compiler.is_nvcc();
  bool is_clang_ = contains(request_.compiler.version, "clang");
  std::vector<std::string> behind_nvcc_;
  Environment environment_ = caller_environment();
  BuildCache cache_;
  Info info_;
  int object_count_ = 0;
};

}  // namespace

Compiler Compiler::find(const std::vector<std::string>& candidates) {
  for (const std::string& name : candidates) {
    const fs::path path = find_program(name);
    if (path.empty()) continue;
    const Outcome outcome =
        run({.arguments = {path.string(), "--version"}, .timeout_s = 60, .capture_output = true});
    if (!outcome.succeeded() || trim(outcome.output).empty()) {
      throw Error(
          fmt::format(
              "{} does not work as a compiler: asking for its version failed. Name g++ or clang++.",
              path.string()),
          {"cxx"});
    }
    Compiler compiler{path, std::string(split_lines(trim(outcome.output)).front())};
    for (std::string_view line : split_lines(outcome.output)) {
      if (consume(line, "Cuda compilation tools, ")) {
        compiler.version = fmt::format("nvcc {}", line);
      }
    }
    return compiler;
  }
  throw Error(
      fmt::format("the compiler was not found (looked for {}). Install one (apt install g++), or "
                  "give its path.",
                  join(candidates, ", ")),
      {"cxx"});
}

fs::path folder_of_real_nvcc(const fs::path& nvcc) {
  const Outcome outcome =
      run({.arguments = {nvcc, "--dryrun", "-E", "-x", "cu", "/dev/null"}, .timeout_s = 60});
  for (std::string_view line : split_lines(outcome.log)) {
    if (consume(line, "#$ _HERE_=")) return line;
  }
  return {};
}

Build build_program(const BuildRequest& request, const fs::path& program) {
  return Builder(request, program).build();
}

}  // namespace tallygrind::detail
