#include <tallygrind/disassembly.hpp>
#include <tallygrind/timer.hpp>

#include "collector/compile/cache.hpp"
#include "collector/system/interrupt.hpp"
#include "collector/system/machine.hpp"
#include "collector/system/process.hpp"
#include "collector/system/scratch.hpp"
#include "stats/io/files.hpp"
#include "stats/text/printable.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

/// Runs one check, which gives what it found or throws what is wrong. True if it passed.
bool check(std::string_view title, const std::function<std::string()>& probe) {
  try {
    const std::string found = probe();
    print(fmt::format("ok   {:20} {}\n", title, detail::printable(found)));
    return true;
  } catch (const detail::Interrupted&) {
    throw;
  } catch (const Error& error) {
    print(fmt::format("no   {}\n{}", title, detail::indented(error.what(), "       ")));
    return false;
  }
}

std::string check_cache() {
  const std::filesystem::path folder = detail::BuildCache::from_environment().folder();
  if (folder.empty()) throw Error("every run will compile. Set HOME or TALLYGRIND_CACHE_DIR.");
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  try {
    detail::require_writable(folder / "entry");
  } catch (const Error& error) {
    throw Error(
        fmt::format("{}, so every run will compile. Set TALLYGRIND_CACHE_DIR.", error.what()));
  }
  return folder.string();
}

constexpr const char* small_kernel = "__global__ void fill(int* p) { if (p) *p = 1; }\n";

std::string time_on_gpu() {
  const Timer timer({.stmt = "fill<<<1, 1, 0, stream>>>(nullptr);",
                     .global_setup = small_kernel,
                     .lang = Language::cuda,
                     .timeout = 60});
  const Context context = timer.timeit(1).info.context;
  return context.at("gpu") + "; " + context.at("compiler");
}

std::string disassemble_a_kernel() {
  const detail::Scratch scratch;
  detail::write_file(scratch.path() / "kernel.cu", small_kernel);
  return disassemble(scratch.path() / "kernel.cu").at(0).info.context.at("compiler");
}

class Doctor : public Subcommand {
 public:
  Help help() const override {
    return {"doctor", "",
            "Try each part here, and say how to get what is missing.\nExits with 1 if "
            "no snippet can be counted.",
            "tallygrind doctor --valgrind /opt/valgrind/bin/valgrind"};
  }

  std::vector<OptionGroup> options() override {
    return {{"Tools",
             {{"--cxx", "COMPILER", "Try this one, not g++ and clang++", into(compilers_), true},
              {"--valgrind", "PATH", "Default: valgrind on PATH", into(valgrind_)}}}};
  }

  Exit run(const std::vector<std::string>& operands) override {
    require_operands(*this, operands, 0, 0);
    detail::catch_interrupts();
    if (compilers_.empty()) compilers_ = {"g++", "clang++"};
    std::string working;
    for (const std::string& compiler : compilers_) {
      if (check("count with " + compiler, [&] { return count_nops(compiler, {}); }) &&
          working.empty()) {
        working = compiler;
      }
    }
    check("time", [&] { return timer_for(working, "").timeit(1000).info.context.at("libc"); });
    if (!working.empty()) {
      if (valgrind_.empty()) {
        check("--engine tally",
              [&] { return count_nops(working, {.engine = CountingEngine::tally}); });
      }
      check("--engine callgrind",
            [&] { return count_nops(working, {.engine = CountingEngine::callgrind}); });
      check("--reader annotate", [&] { return count_nops(working, {.reader = Reader::annotate}); });
      check("libc debug symbols", [&] { return check_libc_symbols(working); });
    }
    check("--lang python", [&] {
      return Timer({.stmt = "pass", .lang = Language::python}).timeit(1).info.context.at("python");
    });
    check("revs, bisect", [] {
      const std::string git = detail::find_program("git");
      if (git.empty()) throw Error("git was not found. Install it (apt install git).");
      return git;
    });
    check("build cache", check_cache);
    check("--lang cuda", time_on_gpu);
    check("sass", disassemble_a_kernel);
    if (detail::contains(detail::cpu_info("flags"), "avx512f")) {
      print(
          "note This CPU has AVX-512, which Valgrind cannot run: do not count -march=native "
          "builds.\n");
    }
    return working.empty() ? Exit::failed : Exit::fine;
  }

 private:
  Timer timer_for(const std::string& compiler, const std::string& statement) const {
    return Timer({.stmt = statement,
                  .global_setup = "#include <stdlib.h>",
                  .cxx = compiler,
                  .timeout = 60,
                  .valgrind = valgrind_});
  }

  std::string count_nops(const std::string& compiler, const CallgrindOptions& options) const {
    const CallgrindStats stats =
        timer_for(compiler, R"(asm volatile("nop\nnop\nnop");)").collect_callgrind(options);
    if (stats.per_iteration() != 3) {
      throw Error(fmt::format("three instructions were counted as {}.", stats.per_iteration()));
    }
    return fmt::format("exact; {}; {}", stats.info.context.at("valgrind"),
                       stats.info.context.at("compiler"));
  }

  std::string check_libc_symbols(const std::string& compiler) const {
    const Profile profile =
        timer_for(compiler, "tallygrind::keep(getenv(\"X\"));").collect_callgrind().profile;
    for (const Profile::Function& function : profile.functions) {
      if (profile.objects[function.object].starts_with("libc") && function.file != 0) {
        return "installed";
      }
    }
    throw Error("counts are right, but functions inside libc have no names. Install libc6-dbg.");
  }

  std::vector<std::string> compilers_;
  std::string valgrind_;
};

}  // namespace

std::unique_ptr<Subcommand> doctor_command() { return std::make_unique<Doctor>(); }

}  // namespace tallygrind::cli
