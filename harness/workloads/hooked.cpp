#include "harness/workloads/hooked.hpp"

#include <algorithm>

#include "collector/child/child.hpp"
#include "collector/child/environment.hpp"
#include "collector/child/failure.hpp"
#include "collector/child/libraries.hpp"
#include "harness/workloads/embedded.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

Profile without_hooks(const Profile& profile) {
  return filtered(profile, [&](const Profile::Function& function) {
    return profile.objects[function.object] != preload_name && function.self[0] != 0;
  });
}

/// Link-time optimisation renames symbols that it makes local. Any other suffix marks a part or a
/// copy of a function, which takes other arguments.
std::optional<std::string_view> whole_symbol(std::string_view name) {
  const std::size_t dot = name.find('.');
  if (dot == std::string_view::npos) return name;
  std::string_view suffix = name.substr(dot);
  const bool is_renamed =
      consume(suffix, ".lto_priv.") || consume(suffix, ".llvm.") || consume(suffix, ".");
  return is_renamed && all_digits(suffix) ? std::optional(name.substr(0, dot)) : std::nullopt;
}

protocol::Strings strings_of(const std::vector<ElfFile::Symbol>& symbols) {
  for (const ElfFile::Symbol& symbol : symbols) {
    if (contains(symbol.name, "cxx11")) return protocol::Strings::libstdcxx;
    if (contains(symbol.name, "St3__1")) return protocol::Strings::libcxx;
  }
  return protocol::Strings::libstdcxx_before_cxx11;
}

}  // namespace

void HookedProgram::find_hooks(const char* installer, std::string_view scope,
                               std::span<const Hook> hooks, const Conditions& conditions) {
  if (ElfFile(program_.path).loader().empty()) {
    throw Error(fmt::format(
        "{} is linked with -static, so tallygrind cannot get into it. Link it to the C library "
        "dynamically.",
        program_.path.string()));
  }
  std::vector<Library> files = libraries_of({.program = program_.path}, conditions);
  files.insert(files.begin(), {"", program_.path});
  hooks_ = {{protocol::installer_key, installer}};
  auto strings = protocol::Strings::libstdcxx_before_cxx11;
  for (const Library& file : files) {
    files_.insert(file.path);
    const ElfFile elf(file.path);
    const std::vector<ElfFile::Symbol> symbols = elf.symbols([&](std::string_view name) {
      return contains(name, scope) || (name == "main" && file.name.empty());
    });
    if (strings == protocol::Strings::libstdcxx_before_cxx11) strings = strings_of(symbols);
    std::set<std::pair<const char*, std::uint64_t>> seen;  // A file has two tables of symbols.
    for (const ElfFile::Symbol& symbol : symbols) {
      const std::optional<std::string_view> name = whole_symbol(symbol.name);
      for (const Hook& hook : hooks) {
        if (symbol.is_defined && name && !(hook.is_variable && symbol.is_function) &&
            glob_match(hook.glob, *name) && seen.emplace(hook.key, symbol.address).second) {
          hooks_.emplace_back(hook.key,
                              fmt::format("{} {} {}", symbol.address, symbol.size, file.name));
        }
      }
    }
  }
  hooks_.emplace_back(protocol::strings_key, std::to_string(static_cast<int>(strings)));
}

std::size_t HookedProgram::found(std::string_view key) const {
  return static_cast<std::size_t>(std::ranges::count(hooks_, key, &Records::value_type::first));
}

void HookedProgram::hook(Job& job) const {
  job.program = program_.path;
  job.arguments = program_.arguments;
  job.preload = embedded::preload_library();
  job.hooks = hooks_;
}

HookedProgram::Listing HookedProgram::run_listing(Job job, const Conditions& conditions) const {
  job.threads = conditions.threads;
  job.plan.mode = protocol::Mode::list;
  Child child(job, conditions);
  Listing listing{child.process().wait(), child.status()};
  if (const std::string error = listing.status.last(protocol::error_key); !error.empty()) {
    throw Error(fmt::format("{}: {}", program_.path.string(), error));
  }
  if (listing.outcome.timed_out) {
    throw explain_failure(program_.path.filename().string() + ", as its cases were listed,",
                          listing.outcome);
  }
  return listing;
}

Repeat HookedProgram::interpret(const Ended& ended) const {
  Repeat repeat = read_statement(ended);
  repeat.stats.number =
      std::max<std::int64_t>(parse_integer(ended.status.last(protocol::number_key)).value_or(1), 1);
  repeat.stats.profile = without_hooks(repeat.stats.profile);
  constexpr std::int64_t most_in_idle_loop = 12;
  if (repeat.stats.total() <= most_in_idle_loop * repeat.stats.number) {
    repeat.stats.info.warn(
        WarningCode::optimised_away,
        "An iteration runs hardly more instructions than an empty loop. If it should run more, its "
        "work was optimised away, or it needs data from another case, which it does not get.");
  }
  return repeat;
}

void number_duplicates(std::vector<Case>& cases) {
  std::set<std::string> taken;
  for (const Case& listed : cases) taken.insert(listed.info.name);
  std::map<std::string, int> seen;
  for (Case& listed : cases) {
    int& number = seen[listed.info.name];
    if (++number == 1) continue;
    while (!taken.insert(fmt::format("{}#{}", listed.info.name, number)).second) ++number;
    listed.info.name += fmt::format("#{}", number);
  }
}

}  // namespace tallygrind::detail
