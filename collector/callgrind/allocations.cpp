#include "collector/callgrind/allocations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tallygrind/error.hpp>

#include "collector/binaries/binaries.hpp"
#include "stats/profile/builder.hpp"
#include "stats/profile/checked_sum.hpp"
#include "stats/profile/derived_events.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// The loader takes a program's own symbols before those of a preloaded library.
void require_replaceable_allocator(const std::string& path, Binaries& binaries) {
  if (contains(file_name(path), ".so") || !path.starts_with('/')) return;
  const ElfFile& elf = binaries.at(path).elf;
  // Valgrind's own code is no part of the program.
  if (elf.handle() == nullptr || file_name(path).starts_with("callgrind-")) return;
  const bool has_own_malloc =
      std::ranges::any_of(elf.symbols([](std::string_view name) { return name == "malloc"; }),
                          &ElfFile::Symbol::is_defined);
  if (has_own_malloc || elf.loader().empty()) {
    throw Error(fmt::format("the allocations of {} cannot be watched, since its allocator is "
                            "linked into it. Link that, and the C library, as shared libraries.",
                            file_name(path)),
                {"memory"});
  }
}

std::optional<std::int64_t> mark_number(std::string_view name) {
  if (!consume(name, "void tallygrind_mark<")) return std::nullopt;
  return parse_integer(name.substr(0, name.find('>')));
}

}  // namespace

void scale_event(Profile& profile, std::string_view event, Cost factor) {
  const std::size_t index = profile.find_event(event).value_or(ProfileBuilder::max_events);
  for_all_costs(profile, [&](Costs& costs) {
    if (costs[index] != 0) costs.set(index, checked_product(costs[index], factor));
  });
}

void add_allocations(ProfileFile& file, const Job& job, Binaries& binaries) {
  for (const std::string& path : file.code.object_paths) {
    require_replaceable_allocator(path, binaries);
  }
  const std::size_t first = file.profile.events.size();
  for (const auto& [place, call, target] : file.code.calls) {
    const auto number = mark_number(file.profile.functions[call.callee].name);
    if (!number) continue;
    const auto figure = static_cast<std::size_t>(*number / 64);
    if (figure < memory_events.size()) {
      Costs& costs = file.code.instructions.emplace_back(Code::Instruction{place}).self;
      costs.set(first + figure, checked_product(call.count, Cost{1} << (*number % 64)));
    } else if (!job.recording.following) {
      throw Error("the program was built with a tallygrind that cannot watch memory; rebuild it.",
                  {"memory"});
    }
  }
  std::vector<DerivedEvent> events;
  events.reserve(memory_events.size());
  for (const std::string_view event : memory_events) events.push_back({std::string(event), {"Ge"}});
  add_derived_events(file.profile, file.code, events);
}

void keep_highest_peak(std::vector<ProfileFile>& parts) {
  // A marker's dump ends an entry. Those around a fork or a new thread fall within one.
  std::vector<Cost> peaks{0};
  std::vector<std::size_t> entry_of;
  for (const ProfileFile& part : parts) {
    entry_of.push_back(peaks.size() - 1);
    peaks.back() += part.profile.total()[part.profile.find_event(peak_bytes_event).value()];
    if (part.trigger.starts_with("Client Request")) peaks.push_back(0);
  }
  const auto highest = static_cast<std::size_t>(std::ranges::max_element(peaks) - peaks.begin());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (entry_of[i] != highest) scale_event(parts[i].profile, peak_bytes_event, 0);
  }
}

}  // namespace tallygrind::detail
