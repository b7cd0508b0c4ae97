#include "stats/sass/reader.hpp"

#include <algorithm>
#include <tallygrind/error.hpp>

#include "stats/profile/ownership.hpp"
#include "stats/sass/kernel.hpp"
#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// Of a line such as "/*0060*/  @!P0 LDG.E.64 R2, desc[UR4][R2.64] ;". Empty if it has none.
std::string_view opcode_in(std::string_view line) {
  const std::vector<std::string_view> words = split(line, " \t;{");
  const std::size_t at = words.size() > 1 && words[1].starts_with('@') ? 2 : 1;
  return at < words.size() && words[at][0] >= 'A' && words[at][0] <= 'Z' ? words[at] : "";
}

class SassReader {
 public:
  SassReader(Input& input, const SassLines& lines) : input_(input), lines_(lines) {}

  std::vector<Benchmark> read() && {
    for (std::string_view line; input_.next_line(line);) take(trim(line));
    if (kernel_) fail("the code of a kernel is cut short");
    std::vector<Benchmark> benchmarks;
    for (auto& [name, versions] : by_name_) {
      for (std::size_t i = 0; i < versions.size(); ++i) {
        if (i != 0) versions[i].info.name += fmt::format(" #{}", i + 1);
        benchmarks.push_back(std::move(versions[i]));
      }
    }
    return benchmarks;
  }

 private:
  [[noreturn]] void fail(std::string_view problem) const {
    throw Error(fmt::format("{}, line {}: {}.", input_.name(), input_.line_number(), problem));
  }

  void take(std::string_view line) {
    if (line.starts_with("/*")) {
      take_instruction(line);
    } else if (line.starts_with("......")) {
      close_kernel();
    } else if (line == "Resource usage:") {
      resources_.clear();
    } else if (consume(line, "code for ")) {
      architecture_ = line;
    } else if (consume(line, "Function : ")) {
      open_kernel(line);
    } else if (line.ends_with(':') && consume(line, "Function ")) {
      described_ = line.substr(0, line.size() - 1);
    } else if (line.starts_with("REG:")) {
      resources_[described_] = {figure(line, "REG:"), figure(line, "SHARED:"),
                                figure(line, "STACK:")};
    }
  }

  Cost figure(std::string_view line, std::string_view label) const {
    for (std::string_view field : split(line)) {
      if (!consume(field, label)) continue;
      // The stack of a recursive kernel, or of one that is not yet linked.
      if (field == "UNKNOWN") return -1;
      const Cost value = parse_integer(field).value_or(-1);
      if (value >= 0 && value <= INT32_MAX) return value;
    }
    fail(fmt::format("no figure follows {}", label));
  }

  void open_kernel(std::string_view symbol) {
    if (kernel_) fail("the code of a kernel is cut short");
    const auto resources = resources_.find(std::string(symbol));
    if (architecture_.empty() || resources == resources_.end()) {
      fail(fmt::format("{} has no architecture or resource usage", printable(symbol)));
    }
    kernel_ = {resources->first, architecture_, resources->second};
  }

  void take_instruction(std::string_view line) {
    if (!kernel_ || line.starts_with("/* 0x")) return;
    const std::string_view opcode = opcode_in(line);
    if (opcode.empty()) fail("this is not an instruction");
    if (opcode != "NOP") kernel_->opcodes.emplace_back(opcode);
  }

  /// A template is compiled anew in each file that uses it, and then counts once.
  void close_kernel() {
    if (!kernel_) return;
    if (kernel_->opcodes.empty()) fail("a kernel has no instructions");
    const auto lines = lines_.find({kernel_->symbol, kernel_->opcodes});
    if (lines != lines_.end()) kernel_->lines = lines->second;
    Benchmark benchmark = kernel_->as_benchmark();
    kernel_.reset();
    std::vector<Benchmark>& versions = by_name_[benchmark.info.name];
    if (std::ranges::count(versions, benchmark) == 0) versions.push_back(std::move(benchmark));
  }

  Input& input_;
  const SassLines& lines_;
  std::string architecture_;
  std::string described_;
  std::map<std::string, sass::Resources> resources_;
  std::optional<sass::Kernel> kernel_;
  std::map<std::string, std::vector<Benchmark>> by_name_;
};

}  // namespace

void read_sass_lines(std::string_view listing, SassLines& lines) {
  std::vector<sass::Kernel> kernels;
  sass::SourceLine place;
  // Inlined frames come innermost first, and the first that is the user's own stands.
  bool is_placed = false;
  for (std::string_view line : split_lines(listing)) {
    line = trim(line);
    if (consume(line, ".section\t.text.")) {
      kernels.push_back({std::string(line.substr(0, line.find(',')))});
      place = {};
    } else if (consume(line, "//## File \"")) {
      if (is_placed) continue;
      const std::size_t end = line.find("\", line ");
      const std::vector<std::string_view> rest = split(line.substr(std::min(end, line.size())));
      place = {
          std::string(line.substr(0, end)),
          static_cast<std::uint32_t>(rest.size() > 2 ? parse_integer(rest[2]).value_or(0) : 0)};
      is_placed = !is_system_file(place.file);
    } else if (const std::string_view opcode = line.starts_with("/*") ? opcode_in(line) : "";
               !kernels.empty() && !opcode.empty()) {
      is_placed = false;
      if (opcode == "NOP") continue;
      kernels.back().opcodes.emplace_back(opcode);
      kernels.back().lines.push_back(place);
    }
  }
  for (sass::Kernel& kernel : kernels) {
    lines.try_emplace({kernel.symbol, std::move(kernel.opcodes)}, std::move(kernel.lines));
  }
}

std::vector<Benchmark> read_sass(Input& input, const SassLines& lines) {
  return SassReader(input, lines).read();
}

}  // namespace tallygrind::detail
