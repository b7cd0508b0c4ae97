#include "collector/callgrind/mended_calls.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "collector/cycles/operation.hpp"
#include "stats/profile/builder.hpp"
#include "stats/profile/components.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

std::string name_at(const ElfFile& elf, std::uint64_t start) {
  for (const ElfFile::Symbol& symbol : elf.symbols([](std::string_view) { return true; })) {
    if (!symbol.is_defined || !symbol.is_function || symbol.address != start) continue;
    const std::string name(symbol.name);
    const std::unique_ptr<char, void (*)(void*)> plain(
        abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
    return plain && name.starts_with("_Z") ? plain.get() : name;
  }
  return fmt::format("{:#018x}", start);
}

/// Finds the function that an instruction is really in: the one that it was booked to, or else the
/// nearest of those that led there. Failing that, it is in one of the program's own that was
/// already running when counting began, and that Callgrind so has never named.
class Homes {
 public:
  Homes(Code& code, ProfileBuilder& builder, Binaries& binaries, const std::string& program)
      : code_(code), builder_(builder), binaries_(binaries), program_(program) {
    for (const auto& [place, self] : code_.instructions) {
      known_[place.function].object = place.object;
    }
    for (const Code::Call& one : code_.calls) known_[one.place.function].object = one.place.object;
    for (const auto& [place, call, target] : code_.calls) {
      Known& callee = known_[call.callee];
      if (place.function != call.callee) callee.callers.insert(place.function);
      callee.starts.insert(elf_of(callee.object).function_start(target));
      if (call.count != 0 && code_.object_paths[callee.object] == program_) entered_.insert(target);
    }
  }

  Code::Place of(Code::Place place) {
    const auto [found, is_new] = found_.try_emplace({place.function, place.address});
    if (is_new) found->second = search(place);
    place.function = found->second;
    place.object = known_[place.function].object;
    return place;
  }

 private:
  struct Known {
    std::uint32_t object = 0;
    /// Of the code that its calls and branches lead into.
    std::set<std::optional<std::uint64_t>> starts;
    std::set<std::uint32_t> callers;
  };

  const ElfFile& elf_of(std::uint32_t object) const {
    return binaries_.at(code_.object_paths[object]).elf;
  }

  std::uint32_t search(const Code::Place& place) {
    // Only a function that was branched to, or within, can be taken for another.
    if (known_[place.function].starts.empty()) return place.function;
    std::vector<std::uint32_t> queue{place.function};
    std::set<std::uint32_t> seen{place.function};
    std::optional<std::uint32_t> outermost;
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const Known& known = known_[queue[next]];
      const ElfFile& elf = elf_of(known.object);
      const bool has_address = next == 0 || !elf.bytes_at(place.address).empty();
      if (has_address && known.starts.contains(elf.function_start(place.address))) {
        return queue[next];
      }
      if (has_address && known.starts.empty()) outermost = queue[next];
      for (const std::uint32_t caller : known.callers) {
        if (seen.insert(caller).second) queue.push_back(caller);
      }
    }
    return outermost ? *outermost : in_program(place.address).value_or(place.function);
  }

  std::optional<std::uint32_t> in_program(std::uint64_t address) {
    const ElfFile& elf = binaries_.at(program_).elf;
    const std::optional<std::uint64_t> start = elf.function_start(address);
    // The address may be a library's. Past the last function, which is `_fini`, lies only data.
    if (!start || start == elf.function_start(UINT64_MAX) || entered_.contains(*start)) {
      return std::nullopt;
    }
    const auto [named, is_new] = named_.try_emplace(*start);
    if (!is_new) return named->second;
    named->second =
        builder_.function(builder_.name(name_at(elf, *start)), builder_.object(program_));
    add_once(code_.object_paths, program_);
    known_[named->second].object = static_cast<std::uint32_t>(
        std::ranges::find(code_.object_paths, program_) - code_.object_paths.begin());
    return named->second;
  }

  Code& code_;
  ProfileBuilder& builder_;
  Binaries& binaries_;
  const std::string& program_;
  std::map<std::uint32_t, Known> known_;
  /// Places in the program that were called while counting, and so were not already running.
  std::set<std::uint64_t> entered_;
  std::map<std::uint64_t, std::uint32_t> named_;
  std::map<std::pair<std::uint32_t, std::uint64_t>, std::uint32_t> found_;
};

/// Callees first. Functions that call each other in a circle are shared out as one.
void estimate_costs_of_calls(Code& code, std::size_t functions) {
  Graph graph(functions);
  for (const Code::Call& one : code.calls) graph[one.place.function].push_back(one.call.callee);
  const Components circles = strong_components(graph);
  std::vector<Costs> costs(circles.members.size());
  std::vector<std::vector<Code::Call*>> entries(costs.size());
  for (const auto& [place, self] : code.instructions) {
    costs[circles.of_node[place.function]] += self;
  }
  for (Code::Call& one : code.calls) {
    one.call.inclusive = {};
    const std::uint32_t circle = circles.of_node[one.call.callee];
    if (circle != circles.of_node[one.place.function]) entries[circle].push_back(&one);
  }
  // A call that was already running has a count of 0.
  const auto weight = [](const Code::Call* one) {
    return std::max(static_cast<double>(one->call.count), 1e-3);
  };
  for (std::size_t circle = 0; circle < costs.size(); ++circle) {
    double calls = 0;
    for (const Code::Call* one : entries[circle]) calls += weight(one);
    for (Code::Call* one : entries[circle]) {
      for (std::size_t event = 0; event < costs[circle].size(); ++event) {
        one->call.inclusive.set(
            event, std::llround(static_cast<double>(costs[circle][event]) * weight(one) / calls));
      }
      costs[circles.of_node[one->place.function]] += one->call.inclusive;
    }
  }
}

void renumber(Code& code, const std::vector<std::uint32_t>& functions,
              const std::vector<std::uint32_t>& files) {
  const auto move = [&](Code::Place& place) {
    place.function = functions[place.function];
    place.file = files[place.file];
  };
  for (Code::Instruction& one : code.instructions) move(one.place);
  for (Code::Call& one : code.calls) {
    move(one.place);
    one.call.callee = functions[one.call.callee];
  }
}

}  // namespace

void mend_calls(ProfileFile& file, Binaries& binaries, const std::string& program) {
  const Profile& booked = file.profile;
  Code& code = file.code;
  ProfileBuilder builder;
  for (const std::string& event : booked.events) builder.event(event);
  const std::vector<std::uint32_t> files = builder.files_of(booked);
  std::vector<std::uint32_t> merged;
  for (const Profile::Function& function : booked.functions) {
    const std::string_view name = without_context(function.name);
    merged.push_back(
        builder.function(builder.name(name), builder.object(booked.objects[function.object])));
    builder.define_in(merged.back(), files[function.file]);
  }
  renumber(code, merged, files);
  Homes homes(code, builder, binaries, program);
  std::size_t functions = merged.size();
  const auto send_home = [&](Code::Place& place) {
    place = homes.of(place);
    builder.define_in(place.function, place.file);
    functions = std::max<std::size_t>(functions, place.function + 1);
    if (place.object != 0) file.object_paths.insert(code.object_paths[place.object]);
  };
  for (Code::Instruction& one : code.instructions) send_home(one.place);
  for (Code::Call& one : code.calls) send_home(one.place);
  std::erase_if(code.calls, [&](const Code::Call& one) {
    const std::string_view bytes =
        binaries.at(code.object_paths[one.place.object]).elf.bytes_at(one.place.address);
    const cycles::Kind kind =
        bytes.size() < 4
            ? cycles::Kind::jump
            : cycles::decode_arm64(reinterpret_cast<const std::uint8_t*>(bytes.data())).kind;
    return kind == cycles::Kind::ret ||
           (kind != cycles::Kind::call && one.call.callee == one.place.function);
  });
  estimate_costs_of_calls(code, functions);

  for (const auto& [place, self] : code.instructions) {
    builder.add_line(place.function, {place.file, place.line, self});
  }
  for (const Code::Call& one : code.calls) builder.add_call(one.place.function, one.call);
  ProfileBuilder::Positions positions;
  file.profile = std::move(builder).finish(&positions);
  renumber(code, positions.functions, positions.files);
}

}  // namespace tallygrind::detail
