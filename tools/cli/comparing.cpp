#include "tools/cli/comparing.hpp"

#include <algorithm>
#include <future>
#include <utility>

#include "stats/compare/pairs.hpp"
#include "stats/gate/rules.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {

namespace fs = std::filesystem;

detail::Project read_project(const fs::path& file) {
  if (!file.empty()) return detail::load_project(file);
  const fs::path name = detail::project_file_name;
  if (fs::exists(fs::symlink_status(name))) return detail::load_project(name);
  std::error_code absent;
  for (fs::path folder = fs::current_path();
       folder.has_relative_path() && !fs::exists(folder / ".git", absent);) {
    folder = folder.parent_path();
    static bool has_warned = false;
    if (!fs::exists(folder / name, absent) || std::exchange(has_warned, true)) continue;
    print_message("warning",
                  fmt::format("{} is not used, since it is not in the current folder. Run "
                              "this there, or name it with --config.",
                              (folder / name).string()));
  }
  return {};
}

OptionGroup Comparer::view_options() {
  const Choices<Grouping> groupings{{"function", Grouping::function},
                                    {"inlined", Grouping::inlined},
                                    {"file", Grouping::file},
                                    {"object", Grouping::object},
                                    {"line", Grouping::line}};
  return {"View",
          {{"--by", "KIND", "function (default), inlined, file, object or line",
            one_of(view_.by, groupings)},
           {"--inclusive", "", "Inclusive cost, not self cost", setting(view_.inclusive)},
           {"--event", "NAME", "Explain this event, such as D1mr", into(view_.event)},
           {"--noise", "GLOB", "Also treat these functions as noise", into(view_.noise), true},
           {"--rename", "OLD=NEW", "Pair a renamed benchmark with its old self", into(renames_),
            true}}};
}

void Comparer::take_limit(const std::string& text) {
  const std::size_t equals = text.find('=');
  const Limit part = Limit::parse(text.substr(equals + 1));
  const std::string subject = equals == std::string::npos ? "instructions" : text.substr(0, equals);
  if (subject != "instructions" && subject != "Ir" && subject != "time") {
    detail::add_to_limit(from_flags_.events[subject], part);
    return;
  }
  std::optional<Limit>& limit = subject == "time" ? from_flags_.time : from_flags_.limit;
  detail::add_to_limit(limit ? *limit : limit.emplace(), part);
}

OptionGroup Comparer::gate_options() {
  const auto take_function_limit = [this](const std::string& text) {
    const std::size_t equals = text.rfind('=');
    if (equals == std::string::npos) {
      throw UsageError(fmt::format("expected GLOB=LIMIT, not \"{}\".", text));
    }
    detail::add_to_limit(from_flags_.functions[text.substr(0, equals)],
                         Limit::parse(text.substr(equals + 1)));
  };
  const auto take_allowance = [this](const std::string& text) {
    for (const std::string_view name : detail::split(text, ", ")) {
      from_flags_.allow.push_back(detail::parse_allowance(name));
    }
  };
  OptionGroup group{
      "Gate",
      {{"--limit", "LIMIT", "2%, 50, none, D1mr=5% or time=5% (default 1%)",
        [this](const std::string& text) { take_limit(text); }, true},
       {"--function-limit", "F=L", "A limit on each function that a glob matches",
        take_function_limit, true},
       {"--allow", "KIND", "Let this pass: added, missing, unstable, ...", take_allowance, true},
       {"--config", "FILE", "Default: tallygrind.toml, if it is there", into(config_file_)}}};
  for (Option& option : group.options) {
    option.take = [this, take = option.take](const std::string& text) {
      has_gate_options_ = true;
      take(text);
    };
  }
  return group;
}

OptionGroup Comparer::optional_gate_options() {
  OptionGroup group = gate_options();
  group.options.push_back(
      {"--check", "", "Gate, as any option above does too", setting(has_gate_options_)});
  group.options.push_back({"--no-check", "", "Only compare", setting(is_only_comparing_)});
  return group;
}

OptionGroup Comparer::output_options() { return output_.options(Output::Of::comparison); }

void Comparer::prepare(bool gated, std::vector<std::string> inputs) {
  gated_ = gated;
  inputs.insert(inputs.end(), {config_file_, detail::project_file_name});
  output_.check_destinations(inputs);
  if (!gated) return;
  detail::Project project = read_project(config_file_);
  config_ = std::move(project.gate);
  view_.renamed = std::move(project.renamed);
  config_.rules.push_back(from_flags_);
}

DiffOptions Comparer::view_for(const TwoResults& results) const {
  const auto has = [](const Result& result, const std::string& name) {
    return std::ranges::any_of(result.benchmarks, [&](const Benchmark& benchmark) {
      return detail::is_case_of(benchmark.info.name, name);
    });
  };
  const Result nothing;
  const Result& before = results.before ? *results.before : nothing;
  DiffOptions view = view_;
  for (auto& [from, to] : view.renamed) {
    for (const std::string& later : detail::later_names(from, view_.renamed)) {
      to = later;
      if (has(results.after, to) || has(before, to)) break;
    }
  }
  // The file outlives a renaming, and the old name may then be that of another benchmark.
  std::erase_if(view.renamed, [&](const auto& names) {
    return has(before, names.second) || !has(results.after, names.second);
  });
  for (const std::string& text : renames_) {
    // Names have "=" in them too.
    std::size_t at = text.find('=');
    while (at != std::string::npos &&
           !(has(before, text.substr(0, at)) && has(results.after, text.substr(at + 1)))) {
      at = text.find('=', at + 1);
    }
    if (at == std::string::npos) {
      throw UsageError(fmt::format(
          "--rename: \"{}\" is not the name of an old benchmark, \"=\", and that of a new one.",
          text));
    }
    view.renamed[text.substr(0, at)] = text.substr(at + 1);
  }
  return view;
}

Comparison Comparer::compare(const TwoResults& results) const {
  const Result* const before = results.before ? &*results.before : nullptr;
  const DiffOptions view = view_for(results);
  Comparison comparison = gated_ ? check(before, results.after, config_, view)
                                 : diff(results.before.value(), results.after, view);
  comparison.revisions = results.revisions;
  return comparison;
}

Exit Comparer::deliver(const Comparison& comparison, const TwoResults& results) const {
  const Result nothing;
  output_.deliver(comparison, results.before ? *results.before : nothing, results.after);
  if (comparison.has_regression()) return Exit::regression;
  return comparison.passed() ? Exit::fine : Exit::failed;
}

TwoResults load_both(const std::string& old_file, const std::string& new_file,
                     bool may_be_missing) {
  Progress progress;
  progress.show("reading");
  if (may_be_missing && !fs::exists(old_file)) return {std::nullopt, load(new_file)};
  std::future<Result> after = std::async(std::launch::async, [&] { return load(new_file); });
  Result before = load(old_file);
  return {std::move(before), after.get()};
}

}  // namespace tallygrind::cli
