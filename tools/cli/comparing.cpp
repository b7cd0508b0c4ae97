#include "tools/cli/comparing.hpp"

#include <future>

#include "stats/gate/rules.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {

namespace fs = std::filesystem;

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
           {"--noise", "GLOB", "Also treat these functions as noise", into(view_.noise), true}}};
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

OptionGroup Comparer::output_options() { return output_.options(Output::Of::comparison); }

void Comparer::prepare(bool gated, std::vector<std::string> inputs) {
  gated_ = gated;
  inputs.insert(inputs.end(), {config_file_, "tallygrind.toml"});
  output_.check_destinations(inputs);
  if (!gated) return;
  if (config_file_.empty() && fs::exists(fs::symlink_status("tallygrind.toml"))) {
    config_file_ = "tallygrind.toml";
  }
  if (!config_file_.empty()) config_ = GateConfig::load(config_file_);
  config_.rules.push_back(from_flags_);
}

Comparison Comparer::compare(const TwoResults& results) const {
  const Result* const before = results.before ? &*results.before : nullptr;
  const Result& after = results.after;
  return gated_ ? check(before, after, config_, view_) : diff(results.before.value(), after, view_);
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
