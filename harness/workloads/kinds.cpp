#include "harness/workloads/kinds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

std::filesystem::path program_named(const std::string& operand) {
  return find_program(std::filesystem::exists(operand) ? std::filesystem::absolute(operand).string()
                                                       : operand);
}

/// Null if there is none.
const Kind* kind_of(const std::string& operand) {
  for (const Kind& kind : kinds_of_workload) {
    if (kind.recognises(operand)) return &kind;
  }
  return nullptr;
}

Error of_no_kind(const std::string& operand) {
  const std::filesystem::path path = program_named(operand);
  if (path.empty()) {
    return Error(fmt::format("{} is not a program that can be run. Build it first.", operand));
  }
  return Error(fmt::format(
      "{} is not a tallygrind suite, a Google Benchmark program or a Catch2 program. Count "
      "it with `tallygrind exec`: as a whole, or with a benchmark for each part that you put "
      "between TALLYGRIND_START_NAMED(name) and TALLYGRIND_STOP() of <tallygrind/markers.h>.",
      path.string()));
}

}  // namespace

std::unique_ptr<Workload> open_compiled(OpenWorkload* open, const std::string& operand,
                                        const std::vector<std::string>& arguments) {
  const std::filesystem::path path = program_named(operand);
  if (path.empty()) return nullptr;
  const ElfFile elf(path);
  return elf.is_tallygrind() ? nullptr : open({path, arguments}, elf);
}

bool is_absent(const std::string& operand) {
  const std::string id = operand.substr(0, operand.find('['));
  const std::size_t test = id.find("::");
  if (test == std::string::npos) {
    return !std::filesystem::exists(operand) && program_named(operand).empty();
  }
  return !contains(read_if_present(id.substr(0, test)), id.substr(id.rfind("::") + 2));
}

std::vector<std::pair<std::string, std::unique_ptr<Workload>>> open_workloads(const Operands& all) {
  using Share = std::pair<const Kind*, std::vector<std::string>>;
  std::vector<Share> shares;
  bool needs_interpreter = false;
  for (const std::string& name : all.names) {
    const Kind* const kind = kind_of(name);
    const bool is_shared = kind != nullptr && kind->is_interpreted;
    needs_interpreter = needs_interpreter || is_shared;
    const auto session = std::ranges::find(shares, kind, &Share::first);
    if (is_shared && session != shares.end()) {
      session->second.push_back(name);
    } else {
      shares.push_back({kind, {name}});
    }
  }
  if (!needs_interpreter && !all.python.empty()) {
    throw UsageError("an interpreter is for pytest and asv, and no folder or Python file is given.",
                     {"python"});
  }
  std::vector<std::pair<std::string, std::unique_ptr<Workload>>> workloads;
  for (const auto& [kind, names] : shares) {
    if (kind == nullptr) throw of_no_kind(names[0]);
    workloads.emplace_back(names[0], kind->open({names, all.arguments, all.python}));
  }
  return workloads;
}

}  // namespace tallygrind::detail
