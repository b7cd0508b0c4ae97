#include <algorithm>
#include <tallygrind/disassembly.hpp>

#include "collector/system/interrupt.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class Sass : public Subcommand {
 public:
  Help help() const override {
    return {
        "sass", "FILE",
        "Static figures of each CUDA kernel in a file; needs no GPU.\nFILE is a .cu file, cubin, "
        "object, library or program. A static count is not speed.",
        "tallygrind sass sum.cu --arch sm_90 -o new.json"};
  }

  std::vector<OptionGroup> options() override {
    const auto take_architectures = [this](const std::string& text) {
      for (std::string_view name : detail::split(text, ", ")) {
        detail::consume(name, "sm_");
        if (name.empty() || !detail::is_digit(name[0])) {
          throw UsageError(
              fmt::format("expected an architecture such as sm_90, not \"{}\".", text));
        }
        detail::add_once(options_.architectures, fmt::format("sm_{}", name));
      }
    };
    return {
        {"Device code",
         {{"--arch", "ARCH", "Such as sm_90 (default: all; for .cu, this GPU)", take_architectures,
           true},
          {"--filter", "GLOB", "Only kernels that match one of these", into(filters_), true},
          {"--cxx", "NVCC", "Default: nvcc", into(options_.cxx)},
          {"--cxxflags", "FLAGS", "For nvcc, with a .cu file", appending(options_.cxxflags, " "),
           true},
          {"--cuobjdump", "PATH", "Default: on PATH, or beside nvcc", into(options_.cuobjdump)}}},
        output_.options()};
  }

  Exit run(const std::vector<std::string>& operands) override {
    require_operands(*this, operands, 1, 1);
    output_.check_destinations(operands);
    detail::catch_interrupts();
    Result result{read(operands[0])};
    select(result.benchmarks);
    output_.deliver(result);
    return Exit::fine;
  }

 private:
  std::vector<Benchmark> read(const std::string& file) const {
    Progress progress;
    progress.show("disassembling");
    return disassemble(file, options_);
  }

  void select(std::vector<Benchmark>& kernels) const {
    std::vector<std::string> unused = filters_;
    std::erase_if(kernels, [&](const Benchmark& kernel) {
      const auto matches = [&](const std::string& filter) {
        const std::string& name = kernel.info.name;
        return detail::glob_match(filter, name) ||
               detail::glob_match(filter, name.substr(name.find('/') + 1));
      };
      std::erase_if(unused, matches);
      return !filters_.empty() && std::ranges::none_of(filters_, matches);
    });
    if (unused.empty()) return;
    throw Error(fmt::format("the filter \"{}\" matches no kernel. It is a glob, as in '*sum*'.",
                            unused[0]));
  }

  DisassemblyOptions options_;
  std::vector<std::string> filters_;
  Output output_;
};

}  // namespace

std::unique_ptr<Subcommand> sass_command() { return std::make_unique<Sass>(); }

}  // namespace tallygrind::cli
