#include <tallygrind/disassembly.hpp>

#include "collector/system/interrupt.hpp"
#include "stats/result/names.hpp"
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
        "tallygrind sass sum.cu --arch sm_90 -o new.json",
        "Code for a family such as `sm_100f` is named after its first member, `sm_100`. If it was "
        "built with `-lineinfo`, `diff --by line` and `annotate` show source lines, with the code "
        "of a library such as CUB on the line that uses it. If one instance of a template has gone "
        "and one has come, as when you change a tile size, the two are compared.\nDifferent "
        "kernels of one name get ` #2` and so on. With `-rdc`, give the linked program: an object "
        "does not know its callees' stack. Under `-G`, spills show only in `Stack`. If your "
        "toolkit lacks `cuobjdump`, conda-forge has `cuda-cuobjdump` and `cuda-nvdisasm`; "
        "`tools/dev` fetches them when it finds `micromamba`."};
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
    const auto name_of = [](const Benchmark& kernel) { return kernel.info.name; };
    // A name begins with its architecture, which a filter may leave out.
    std::vector<std::string> filters = filters_;
    for (std::string& filter : filters) {
      if (!detail::covers_any(filter, detail::names_in(kernels, name_of))) {
        filter.insert(0, "sm_*/");
      }
    }
    detail::keep_covered(kernels, filters, name_of, "kernel");
  }

  DisassemblyOptions options_;
  std::vector<std::string> filters_;
  Output output_;
};

}  // namespace

std::unique_ptr<Subcommand> sass_command() { return std::make_unique<Sass>(); }

}  // namespace tallygrind::cli
