#include "stats/sass/kernel.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <memory>

#include "stats/counts/events.hpp"
#include "stats/profile/builder.hpp"
#include "stats/profile/ownership.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/sass/events.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail::sass {
namespace {

constexpr std::size_t npos = std::string::npos;

void drop_scopes(std::string& name, std::string_view start) {
  for (std::size_t at = 0; (at = name.find(start, at)) != npos;) {
    const std::size_t end = name.find_first_of(":(<> ", at);
    const bool is_scope = end != npos && name.compare(end, 2, "::") == 0 &&
                          (at == 0 || contains(" <(:", name.substr(at - 1, 1)));
    if (is_scope) {
      name.erase(at, end + 2 - at);
    } else {
      ++at;
    }
  }
}

/// Without the marks that change with the folder, the toolkit's version or the architectures.
std::string readable_name(std::string symbol) {
  if (const std::size_t own = symbol.find("__Z");
      symbol.starts_with("__nv_static_") && own != npos) {
    symbol.erase(0, own + 1);
  }
  if (!symbol.starts_with("_Z")) return symbol;
  const std::size_t clone = std::min(symbol.find('$'), symbol.size());
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(symbol.substr(0, clone).c_str(), nullptr, nullptr, nullptr), std::free);
  std::string name = demangled ? demangled.get() + symbol.substr(clone) : symbol;
  for (const char* start : {"_INTERNAL_", "CUB_", "THRUST_", "_V_"}) drop_scopes(name, start);
  return name.starts_with("void ") ? name.substr(5) : name;
}

struct Access {
  bool loads = false;
  int width = 0;
};

/// One instruction moves a whole tile, which counts as the widest kind.
std::optional<Access> bulk_access(std::string_view opcode) {
  for (const char* load : {"UBLKCP.S.G", "UTMALDG"}) {
    if (opcode.starts_with(load)) return {{true, widths.back()}};
  }
  for (const char* store : {"UBLKCP.G.S", "UBLKRED.G.S", "UTMASTG", "UTMAREDG"}) {
    if (opcode.starts_with(store)) return {{false, widths.back()}};
  }
  return std::nullopt;
}

int width_of(const std::vector<std::string_view>& parts) {
  for (std::string_view part : parts) {
    if (!consume(part, "U")) consume(part, "S");
    const auto* const width = std::ranges::find(widths, parse_integer(part).value_or(0));
    if (width != widths.end()) return *width;
  }
  return 32;
}

/// Of global memory. LD and ST are generic, and are taken to reach that; LDGSTS is cp.async.
std::optional<Access> access_of(const std::string& opcode) {
  const std::vector<std::string_view> parts = split(opcode, ".");
  const bool loads = parts[0] == "LDG" || parts[0] == "LD" || parts[0] == "LDGSTS";
  if (loads || parts[0] == "STG" || parts[0] == "ST") return {{loads, width_of(parts)}};
  return bulk_access(opcode);
}

/// By these, lines are matched across an edit.
Profile with_sites(Profile profile) {
  profile.knows_inlining = true;
  for (Profile::Function& function : profile.functions) {
    for (const Profile::Line& line : function.lines) {
      if (line.number == 0) continue;
      function.sites.push_back(
          {.frame = static_cast<std::uint32_t>(profile.frames.size()), .cost = line.self});
      profile.frames.push_back({.file = line.file,
                                .line = line.number,
                                .is_own = !is_system_file(profile.files[line.file])});
    }
  }
  return filtered(profile, [](const Profile::Function&) { return true; });
}

}  // namespace

bool has_bulk_copy(const Profile& profile) {
  return std::ranges::any_of(profile.functions, [](const Profile::Function& row) {
    return bulk_access(row.name).has_value();
  });
}

std::vector<Event> events() {
  const Limit no_worse{.absolute = 0};
  std::vector<Event> all{{instructions, "Static instructions", "instructions", false, usual_limit},
                         {registers, "Registers", "registers"},
                         {shared_bytes, "Shared memory bytes", "bytes"},
                         {stack_bytes, "Stack bytes", "bytes", false, no_worse},
                         {spills, "Spill loads and stores", "instructions", false, no_worse},
                         {widest_load, "Widest load bits", "bits", true, no_worse},
                         {widest_store, "Widest store bits", "bits", true, no_worse}};
  for (const auto& [access, plural] : {std::pair("Load", "loads"), std::pair("Store", "stores")}) {
    for (const int width : widths) {
      all.push_back({fmt::format("{}{}", access, width), fmt::format("{}-bit {}", width, plural),
                     "instructions"});
    }
  }
  return all;
}

Benchmark Kernel::as_benchmark() const {
  ProfileBuilder builder;
  for (const Event& event : events()) builder.event(event.name);
  const auto add = [&](std::string_view row, Costs costs, const SourceLine& line = {}) {
    builder.add_line(
        builder.function(builder.name(row), 0),
        {line.number == 0 ? 0 : builder.file(line.file), line.number, std::move(costs)});
  };

  Costs whole;
  whole.set(builder.event(registers), std::max<Cost>(resources.registers, 0));
  whole.set(builder.event(shared_bytes), std::max<Cost>(resources.shared_bytes, 0));
  whole.set(builder.event(stack_bytes), std::max<Cost>(resources.stack_bytes, 0));
  for (std::size_t i = 0; i < opcodes.size(); ++i) {
    const std::string& opcode = opcodes[i];
    const std::string_view bare = std::string_view(opcode).substr(0, opcode.find('.'));
    Costs costs{1};
    if (bare == "LDL" || bare == "STL") costs.set(builder.event(spills), 1);
    if (const std::optional<Access> access = access_of(opcode)) {
      const auto [loads, width] = *access;
      const std::size_t widest = builder.event(loads ? widest_load : widest_store);
      costs.set(builder.event(fmt::format("{}{}", loads ? "Load" : "Store", width)), 1);
      whole.set(widest, std::max<Cost>(whole[widest], width));
    }
    add(opcode, std::move(costs), lines.empty() ? SourceLine() : lines.at(i));
  }
  add(whole_kernel, std::move(whole));

  const std::string name = readable_name(symbol);
  CallgrindStats stats{.info = {.name = architecture + "/" + name,
                                .parameters = {{"name", name}, {"arch", architecture}}},
                       .profile = std::move(builder).finish(),
                       .scope = Scope::device_code,
                       .own_events = events()};
  stats.profile.has_calls = false;
  if (!lines.empty()) stats.profile = with_sites(std::move(stats.profile));
  if (has_bulk_copy(stats.profile)) stats.info.context["method"] = "2";
  stats.repeats = {stats.total()};
  if (std::min({resources.registers, resources.shared_bytes, resources.stack_bytes}) < 0) {
    stats.info.warn(
        WarningCode::device_code,
        "The toolkit cannot tell all that it uses, as with recursion; that is given as 0.");
  }
  return Benchmark().add(std::move(stats));
}

}  // namespace tallygrind::detail::sass
