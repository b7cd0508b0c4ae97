#include "tools/cli/comparing.hpp"

#include <future>
#include <utility>

#include "stats/gate/project.hpp"
#include "stats/gate/rules.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {

namespace fs = std::filesystem;

std::optional<fs::path> find_config(const fs::path& named) {
  if (!named.empty()) return named;
  fs::path name = detail::project_file_name;
  if (fs::exists(fs::symlink_status(name))) return name;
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
  return std::nullopt;
}

Option config_option(fs::path& file) {
  return {"--config",
          "FILE",
          "Default: tallygrind.toml, if it is there",
          into(file),
          false,
          "It is looked for in the current folder. Flags override its limits, and add to its noise "
          "and its allowances. An unknown key is an error."};
}

OptionGroup Comparer::view_options() {
  const Choices<Grouping> groupings{{"function", Grouping::function},
                                    {"inlined", Grouping::inlined},
                                    {"file", Grouping::file},
                                    {"object", Grouping::object},
                                    {"line", Grouping::line}};
  return {"View",
          {{"--by", "KIND", "function (default), inlined, file, object or line",
            one_of(view_.by, groupings), false,
            "This chooses the rows that explain a change, and never what is gated. With `inlined`, "
            "functions that were inlined stand under their own names."},
           {"--inclusive", "", "Inclusive cost, not self cost", setting(view_.inclusive), false,
            "Each row is then a function with all that it calls. Such rows overlap, so they do not "
            "add up."},
           {"--event", "NAME", "Explain this event, such as D1mr", into(view_.event)},
           {"--noise", "GLOB", "Also treat these functions as noise", into(view_.noise), true,
            "No limit sees them. If they grow by over a quarter of the benchmark's old count, the "
            "verdict mentions it."},
           {"--rename", "OLD=NEW", "Pair a renamed benchmark with its old self",
            into(view_.renamings), true}}};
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
        [this](const std::string& text) { take_limit(text); }, true,
        "This is how far an iteration may rise, as a share or as an amount. Alone it is for "
        "instructions: `0` fails on a single one, and `none` lifts the limit. `EVENT=LIMIT` is for "
        "another event, such as `sysCount`, which is system calls. An amount of `time` is in "
        "nanoseconds. With both a share and an amount, passing either fails."},
       {"--function-limit", "F=L", "A limit on each function that a glob matches",
        take_function_limit, true, "It is on the function's own cost, as in `'parse*=0'`."},
       {"--judge-layout", "", "Also judge where things lie in memory",
        [this](const std::string&) { from_flags_.judge_layout = true; }, false,
        "Otherwise a limit sees only what the code asks of the C library's allocator and string "
        "routines, and not what addresses and the heap's past add to their cost. Pass it if you "
        "tune for the heap."},
       {"--allow", "KIND", "Let this pass: added, missing, unstable, ...",
        Offering{detail::allowable_names(), take_allowance}, true,
        "A gate that cannot be sure does not pass. These are the reasons that can be "
        "allowed.\n`failed`: A benchmark of the new side failed.\n`missing`: An old benchmark is "
        "absent, or is now skipped.\n`added`: A new benchmark has no old figures.\n`unstable`: The "
        "`--repeats` of one side disagree by enough to reach a limit. With a limit on another "
        "event than instructions, any disagreement counts.\n`incomplete`: Some work could not be "
        "counted, under `exec` or in a child process.\n`inconclusive`: The sides count different "
        "things, such as a whole command and its regions. Or time is limited, and there are too "
        "few runs, or they are from different machines.\n`missing_baseline`: The old file does not "
        "exist.\n`nothing_to_compare`: A limit is on something that was not measured, no limit "
        "applied at all, or the benchmark now runs nothing but noise.\n`unmatched_pattern`: A "
        "pattern matches no benchmark, or no function of the new side.\n`broken_base`: Under "
        "`revs`, the old commit does not build or cannot be measured."},
       config_option(config_file_)}};
  for (Option& option : group.options) {
    option.take = Offering{values_of(option), [this, take = option.take](const std::string& text) {
                             has_gate_options_ = true;
                             take(text);
                           }};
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

void Comparer::prepare(RevisionOptions& options, bool gated,
                       std::vector<std::string> inputs) const {
  inputs.insert(inputs.end(), {config_file_, detail::project_file_name});
  output_.check_destinations(inputs);
  options.view = view_;
  options.only_compares = !gated;
  try {
    if (const auto file = find_config(config_file_)) options.gate = GateConfig::load(*file);
  } catch (const Error& error) {
    if (gated) throw;
    print_message(
        "warning",
        fmt::format("This is not a gate, and one could not read its limits: {}", error.what()));
  }
  options.gate.rules.push_back(from_flags_);
}

Exit Comparer::deliver(const Compared& compared) const {
  output_.deliver(compared.comparison, compared.before, compared.after);
  if (compared.comparison.has_regression()) return Exit::regression;
  return compared.comparison.passed() ? Exit::fine : Exit::failed;
}

Compared load_both(const std::string& old_file, const std::string& new_file) {
  Progress progress;
  progress.show("reading");
  std::future<Result> after = std::async(std::launch::async, [&] { return load(new_file); });
  return {.before = load(old_file), .after = after.get()};
}

}  // namespace tallygrind::cli
