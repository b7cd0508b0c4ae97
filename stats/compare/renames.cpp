#include "stats/compare/renames.hpp"

#include <algorithm>
#include <set>
#include <tallygrind/error.hpp>
#include <utility>

#include "stats/result/conditions.hpp"
#include "stats/result/names.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// A C++ name may have a `*` of its own, which must not stand for another benchmark.
bool is_case_of(std::string_view name, std::string_view family) {
  return consume(name, family) && (name.empty() || contains(case_openers, name.substr(0, 1)));
}

bool has_case_of(const std::vector<std::string>& names, std::string_view family) {
  return std::ranges::any_of(names,
                             [&](const std::string& name) { return is_case_of(name, family); });
}

}  // namespace

std::vector<std::string> benchmark_names(const Result& result) {
  return names_in(result.benchmarks, [](const Benchmark& one) { return one.info.name; });
}

Renames spelt_out(const Renames& renamed, const std::vector<std::string>& old_names) {
  Renames spelt;
  for (const auto& [from, to] : renamed) {
    std::set<std::string_view> named;
    for (const std::string& name : old_names) {
      if (const auto part = part_named(from, name)) named.insert(*part);
    }
    spelt.emplace(named.size() == 1 && !has_case_of(old_names, from) ? *named.begin() : from, to);
  }
  return spelt;
}

std::string new_name(const std::string& name, const Renames& renamed) {
  std::string latest = name;
  for (const auto& [from, to] : renamed) {  // The longest comes last.
    if (is_case_of(name, from)) latest = to + name.substr(from.size());
  }
  return latest;
}

std::vector<std::string> later_names(std::string name, Renames renamed) {
  std::vector<std::string> names;
  for (std::string next; (next = new_name(name, renamed)) != name; name = next) {
    std::erase_if(renamed, [&](const auto& entry) { return is_case_of(name, entry.first); });
    names.push_back(next);
  }
  return names;
}

std::vector<std::string> former_names(const std::string& name, const Renames& renamed) {
  std::vector<std::string> names;
  for (const auto& [from, to] : renamed) {
    for (const std::string& later : later_names(from, renamed)) {
      if (is_case_of(name, later)) names.push_back(from + name.substr(later.size()));
    }
  }
  return names;
}

DiffOptions with_renames(DiffOptions view, const Result& before, const Result& after,
                         const Renames& configured) {
  const std::vector<std::string> old_names = benchmark_names(before);
  const std::vector<std::string> new_names = benchmark_names(after);
  for (const std::string& text : std::exchange(view.renamings, {})) {
    // Names have "=" in them too.
    std::size_t at = text.find('=');
    while (at != std::string::npos && !(covers_any(text.substr(0, at), old_names) &&
                                        has_case_of(new_names, text.substr(at + 1)))) {
      at = text.find('=', at + 1);
    }
    if (at == std::string::npos) {
      throw UsageError(
          fmt::format("\"{}\" is not the name of an old benchmark, \"=\", and that of a new one.",
                      text),
          {"rename"});
    }
    view.renamed[text.substr(0, at)] = text.substr(at + 1);
  }
  view.renamed = spelt_out(view.renamed, old_names);
  // Earlier releases kept the path of the checkout in a name.
  for (const Benchmark& benchmark : after.benchmarks) {
    const auto listed = benchmark.info.context.find(listed_name_key);
    if (listed != benchmark.info.context.end() &&
        std::ranges::count(old_names, listed->second) != 0 &&
        std::ranges::count(old_names, benchmark.info.name) == 0) {
      view.renamed.emplace(listed->second, benchmark.info.name);
    }
  }
  const Renames spelt = spelt_out(configured, old_names);
  for (const auto& [from, to] : spelt) {
    for (const std::string& later : later_names(from, spelt)) {
      // The file outlives a renaming, and the old name may then be that of another benchmark.
      if (has_case_of(old_names, later)) break;
      if (!has_case_of(new_names, later)) continue;
      view.renamed.emplace(from, later);
      break;
    }
  }
  return view;
}

}  // namespace tallygrind::detail
