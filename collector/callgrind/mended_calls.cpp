#include "collector/callgrind/mended_calls.hpp"

#include <algorithm>
#include <cmath>

#include "stats/profile/builder.hpp"
#include "stats/profile/components.hpp"
#include "stats/profile/symbols.hpp"

namespace tallygrind::detail {
namespace {

/// Finds the function that an instruction is really in: the one that it was booked to, or else the
/// nearest of those that led there.
class Homes {
 public:
  Homes(const ProfileFile& file, Binaries& binaries)
      : code_(file.code),
        binaries_(binaries),
        objects_(file.profile.functions.size()),
        starts_(objects_.size()),
        callers_(objects_.size()) {
    for (const Code::Instruction& one : code_.instructions)
      objects_[one.place.function] = one.place.object;
    for (const Code::Call& call : code_.calls) objects_[call.place.function] = call.place.object;
    for (const auto& [place, call, target] : code_.calls) {
      callers_[call.callee].push_back(place.function);
      starts_[call.callee].insert(start_in(call.callee, target));
    }
    // Those that were running when counting began were never called.
    for (const auto& [place, self] : code_.instructions) {
      if (callers_[place.function].empty()) {
        starts_[place.function].insert(start_in(place.function, place.address));
      }
    }
  }

  Code::Place of(Code::Place place) {
    const auto [known, is_new] = found_.try_emplace({place.function, place.address});
    if (is_new) known->second = search(place);
    place.function = known->second;
    place.object = objects_[place.function];
    return place;
  }

 private:
  std::optional<std::uint64_t> start_in(std::uint32_t function, std::uint64_t address) const {
    return binaries_.at(code_.object_paths[objects_[function]]).elf.function_start(address);
  }

  std::uint32_t search(const Code::Place& place) const {
    std::vector<std::uint32_t> queue{place.function};
    std::set<std::uint32_t> seen{place.function};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const std::uint32_t function = queue[next];
      const ElfFile& elf = binaries_.at(code_.object_paths[objects_[function]]).elf;
      if (starts_[function].contains(elf.function_start(place.address)) &&
          (function == place.function || !elf.bytes_at(place.address).empty())) {
        return function;
      }
      for (const std::uint32_t caller : callers_[function]) {
        if (seen.insert(caller).second) queue.push_back(caller);
      }
    }
    return place.function;
  }

  const Code& code_;
  Binaries& binaries_;
  std::vector<std::uint32_t> objects_;
  std::vector<std::set<std::optional<std::uint64_t>>> starts_;
  std::vector<std::vector<std::uint32_t>> callers_;
  std::map<std::pair<std::uint32_t, std::uint64_t>, std::uint32_t> found_;
};

/// Callees first. Functions that call each other in a circle are shared out as one.
void estimate_costs_of_calls(Code& code, std::size_t functions) {
  Graph graph(functions);
  for (const Code::Call& one : code.calls) graph[one.place.function].push_back(one.call.callee);
  const Components circles = strong_components(graph);
  std::vector<Costs> costs(circles.members.size());
  std::vector<std::vector<Code::Call*>> entries(costs.size());
  for (const auto& [place, self] : code.instructions)
    costs[circles.of_node[place.function]] += self;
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
  for (Code::Jump& one : code.jumps) move(one.place);
  for (Code::Call& one : code.calls) {
    move(one.place);
    one.call.callee = functions[one.call.callee];
  }
}

}  // namespace

void mend_calls(ProfileFile& file, Binaries& binaries) {
  const Profile& booked = file.profile;
  Code& code = file.code;
  Homes homes(file, binaries);
  for (Code::Instruction& one : code.instructions) one.place = homes.of(one.place);
  for (Code::Jump& one : code.jumps) one.place = homes.of(one.place);
  for (Code::Call& one : code.calls) one.place = homes.of(one.place);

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
  std::erase_if(code.calls, [&](const Code::Call& one) {
    const Operation* const operation =
        binaries.at(code.object_paths[one.place.object]).decoder.at(one.place.address);
    const Operation::Kind kind = operation != nullptr ? operation->kind : Operation::Kind::jump;
    if (kind == Operation::Kind::ret) return true;
    if (kind == Operation::Kind::call || one.call.callee != one.place.function) return false;
    code.jumps.push_back({one.place, one.target, one.call.count});
    return true;
  });
  estimate_costs_of_calls(code, merged.size());

  for (const auto& [place, self] : code.instructions) {
    builder.add_line(place.function, {place.file, place.line, self});
  }
  for (const Code::Call& one : code.calls) builder.add_call(one.place.function, one.call);
  ProfileBuilder::Positions positions;
  file.profile = std::move(builder).finish(&positions);
  renumber(code, positions.functions, positions.files);
}

}  // namespace tallygrind::detail
