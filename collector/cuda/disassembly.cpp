#include <algorithm>
#include <tallygrind/disassembly.hpp>

#include "collector/binaries/sources.hpp"
#include "collector/cuda/toolkit.hpp"
#include "collector/git/repository.hpp"
#include "collector/system/elf.hpp"
#include "collector/system/log_text.hpp"
#include "collector/system/scratch.hpp"
#include "stats/profile/source_text.hpp"
#include "stats/sass/reader.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind {
namespace {

using namespace detail;
namespace fs = std::filesystem;

constexpr const char* how_to_install =
    "It is part of the full CUDA Toolkit, and conda-forge has cuda-cuobjdump and cuda-nvdisasm. "
    "Put both on PATH, or give the path of cuobjdump; in tallygrind's own source folder, "
    "`tools/dev extras` fetches them.";

Outcome run_tool(std::vector<std::string> words, const Scratch& scratch,
                 const fs::path& helpers = {}, const fs::path& folder = {}) {
  Environment environment = caller_environment();
  environment["TMPDIR"] = scratch.path();
  environment["LC_ALL"] = "C";
  if (!helpers.empty()) environment["PATH"] = helpers.string() + ":" + environment["PATH"];
  return run({.arguments = std::move(words),
              .environment = environment,
              .folder = folder,
              .capture_output = true});
}

struct Disassembler {
  fs::path cuobjdump;
  /// cuobjdump looks for it on PATH.
  fs::path nvdisasm;

  explicit Disassembler(const std::string& named)
      : cuobjdump(named.empty() ? find_cuda_tool("cuobjdump") : find_program(named)) {
    if (cuobjdump.empty()) {
      throw Error(
          fmt::format("{} was not found. {}", named.empty() ? "cuobjdump" : named, how_to_install),
          {"cuobjdump"});
    }
    nvdisasm = find_program(fs::canonical(cuobjdump).parent_path() / "nvdisasm");
    if (nvdisasm.empty()) nvdisasm = find_cuda_tool("nvdisasm");
    if (nvdisasm.empty()) throw Error(fmt::format("nvdisasm was not found. {}", how_to_install));
  }
};

/// Gives the context and warnings.
Info compile(const fs::path& source, const fs::path& product, const DisassemblyOptions& options,
             const Scratch& scratch) {
  const Compiler nvcc = find_nvcc(options.cxx);
  std::vector<std::string> flags = split_words(options.cxxflags);
  Info info{.context = {{"compiler", nvcc.version}, {"flags", quote_words(flags)}}};
  require_safe_for_nvcc(fs::absolute(source));
  require_safe_for_nvcc(product);
  for (const std::string& architecture : options.architectures) {
    flags.push_back(fmt::format("-gencode=arch={},code={}",
                                replace_all(architecture, "sm_", "compute_"), architecture));
  }
  std::vector<std::string> words{nvcc.path, "-fatbin", fs::absolute(source), "-o", product};
  append(words, with_nvcc_defaults(flags));
  const Outcome outcome = run_tool(words, scratch);
  if (!outcome.succeeded()) {
    throw Error(fmt::format("{} does not compile. It may need -I or -D among its flags.{}",
                            source.string(), last_lines("nvcc said:", outcome.log, 40)),
                {"cxxflags"});
  }
  if (contains(outcome.log, "Cannot find valid GPU")) {
    info.warn(
        WarningCode::device_code,
        "There is no GPU here, so this is nvcc's default architecture. Name yours with --arch.");
  }
  return info;
}

void warn_of_ptx_alone(Info& info, std::string_view listing) {
  constexpr std::string_view marker = "\nmember ";
  for (std::size_t at = listing.find(marker); at != std::string_view::npos;) {
    const std::size_t start = at + marker.size();
    at = listing.find(marker, start);
    const std::string_view member = listing.substr(start, at - start);
    if (contains(member, "Fatbin ptx code") && !contains(member, "Fatbin elf code")) {
      info.warn(WarningCode::device_code,
                fmt::format("The kernels of {} are left out: it has only PTX.",
                            file_name(member.substr(0, member.find(":\n")))));
    }
  }
}

/// cuobjdump prints none, and nvdisasm reads only cubins.
SassLines source_lines_in(const fs::path& binary, const Disassembler& tools) {
  const Scratch cubins;
  run_tool({tools.cuobjdump, "-xelf", "all", binary}, cubins, {}, cubins.path());
  std::set<fs::path> files(fs::directory_iterator(cubins.path()), {});
  files.insert(binary);
  SassLines lines;
  for (const fs::path& file : files) {
    if (!ElfFile(file).has_section(".nv_debug_line_sass")) continue;
    read_sass_lines(run_tool({tools.nvdisasm, "-gi", "-c", file}, cubins).output, lines);
  }
  return lines;
}

/// The code for a family, such as sm_100f, is listed as that of its first member. Only a fatbin
/// says that it is for more.
std::vector<std::string> as_listed(std::vector<std::string> architectures,
                                   std::string_view listing) {
  for (std::string& name : architectures) {
    if (name.ends_with('f') &&
        (contains(listing, "\narch = " + name) || !contains(listing, "\narch = "))) {
      name.pop_back();
    }
  }
  return architectures;
}

void keep_architectures(std::vector<Benchmark>& kernels, const std::vector<std::string>& wanted,
                        const fs::path& file) {
  const auto architecture_of = [](const Benchmark& kernel) {
    return kernel.info.name.substr(0, kernel.info.name.find('/'));
  };
  std::vector<std::string> present;
  for (const Benchmark& kernel : kernels) add_once(present, architecture_of(kernel));
  for (const std::string& architecture : wanted) {
    if (std::ranges::count(present, architecture) != 0) continue;
    throw Error(fmt::format("{} has no code for {}, only for {}.", file.string(), architecture,
                            join(present, ", ")));
  }
  std::erase_if(kernels, [&](const Benchmark& kernel) {
    return !wanted.empty() && std::ranges::count(wanted, architecture_of(kernel)) == 0;
  });
}

}  // namespace

std::vector<Benchmark> disassemble(const fs::path& file, const DisassemblyOptions& options) {
  if (std::error_code absent; !fs::is_regular_file(file, absent)) {
    throw Error(fmt::format("there is no file {}.", file.string()));
  }
  const bool is_source = file.extension() == ".cu";
  if (!is_source && !(options.cxx + options.cxxflags).empty()) {
    throw UsageError(
        fmt::format("a compiler and flags are for .cu files, and {} is compiled.", file.string()),
        {"cxx", "cxxflags"});
  }
  const Disassembler tools(options.cuobjdump);
  const Scratch scratch;
  const fs::path binary = is_source ? scratch.path() / "code.fatbin" : fs::absolute(file);
  Info shared = is_source ? compile(file, binary, options, scratch) : Info();

  Outcome dump = run_tool({tools.cuobjdump, "-sass", "-res-usage", binary}, scratch,
                          tools.nvdisasm.parent_path());
  if (!dump.succeeded() && !contains(dump.log, "does not contain device code")) {
    throw Error(fmt::format("cuobjdump could not read {}.{}", file.string(),
                            last_lines("It said:", dump.log)));
  }
  const bool has_ptx = contains(dump.output, "Fatbin ptx code");
  warn_of_ptx_alone(shared, dump.output);
  if (contains(dump.output, "REG:0 ")) {
    shared.warn(
        WarningCode::device_code,
        "Some device functions are compiled apart, as with -rdc. They have rows of their own, and "
        "their callers' registers and stack are right only once linked; give the linked program.");
  }
  const std::vector<std::string> wanted = as_listed(options.architectures, dump.output);
  Input listing("cuobjdump's listing of " + file.string(), std::move(dump.output));
  std::vector<Benchmark> kernels = read_sass(listing, source_lines_in(binary, tools));
  if (kernels.empty()) {
    throw Error(
        fmt::format("{} has no kernels in machine code. {}", file.string(),
                    has_ptx && !is_source
                        ? "If it has only PTX, build it for a card, as with -arch=sm_90."
                        : "Give a .cu file that instantiates some, or what nvcc made of one."));
  }
  if (!is_source) keep_architectures(kernels, wanted, file);
  shared.context.merge(checkout_context());
  if (!is_source) shared.code_files = {describe_code_file(binary)};
  for (Benchmark& kernel : kernels) {
    kernel.info.absorb(shared);
    add_sources(kernel.counts.value().profile, {},
                [&](const std::string& source, const std::string& /*object*/) {
                  return compiled_text(source, binary);
                });
  }
  return kernels;
}

}  // namespace tallygrind
