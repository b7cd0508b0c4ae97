// The one place that includes toml++, which is slow to compile.
#if __has_include(<toml++/toml.hpp>)
#include <toml++/toml.hpp>
#else
#include <toml++/toml.h>
#endif

#include <algorithm>
#include <tallygrind/error.hpp>

#include "stats/gate/project.hpp"
#include "stats/gate/rules.hpp"
#include "stats/io/input.hpp"
#include "stats/text/spelling.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

constexpr std::size_t max_bytes = std::size_t{1} << 20U;
/// toml++ bounds the nesting of brackets but not that of dotted keys, which it walks recursively.
constexpr std::ptrdiff_t max_dots = 5000;

class ConfigReader {
 public:
  explicit ConfigReader(const std::string& file_name) : file_name_(file_name) {}

  Project read(const toml::table& top) const {
    Project project{read_gate(top)};
    if (const toml::node* node = top.get("build")) project.build = text(*node);
    const toml::node* const measure = top.get("measure");
    for_each_item(measure, [&](const toml::node& item) {
      append(project.measure,
             measure->is_array() ? std::vector{text(item)} : split_words(text(item)));
    });
    for_each_item(top.get("carry"),
                  [&](const toml::node& item) { project.carry.push_back(text(item)); });
    if (const toml::node* node = top.get("renamed")) {
      if (!node->is_table()) {
        fail(*node, "expected a table, such as { \"old name\" = \"new name\" }.");
      }
      for (const auto& [key, value] : *node->as_table()) {
        project.gate.renamed.emplace(key.str(), text(value));
      }
    }
    return project;
  }

 private:
  GateConfig read_gate(const toml::table& top) const {
    GateConfig config{{read_rule(top, true)}};
    const toml::node* const sections = top.get("benchmark");
    if (sections == nullptr) return config;
    if (!sections->is_array_of_tables()) {
      fail(*sections, "write [[benchmark]], with two brackets, and under it match = \"pattern\".");
    }
    for (const toml::node& section : *sections->as_array()) {
      config.rules.push_back(read_rule(*section.as_table(), false));
    }
    return config;
  }

  Rule read_rule(const toml::table& table, bool is_top) const {
    std::vector<std::string> known{
        "limit", "time",  "events",       "functions",
        "noise", "allow", "judge_layout", is_top ? "benchmark" : "match"};
    if (is_top) append(known, {"build", "measure", "carry", "renamed"});
    for (const auto& [key, value] : table) {
      if (std::ranges::count(known, key.str()) != 0) continue;
      fail(value, fmt::format("there is no key \"{}\".{} The keys here are {}.", key.str(),
                              did_you_mean(key.str(), known), join(known, ", ")));
    }
    Rule rule;
    if (!is_top) {
      if (!table.contains("match")) fail(table, "this [[benchmark]] needs match = \"pattern\".");
      rule.match = text(*table.get("match"));
    }
    if (const toml::node* node = table.get("limit")) rule.limit = limit(*node);
    if (const toml::node* node = table.get("time")) rule.time = limit(*node);
    if (const toml::node* node = table.get("events")) rule.events = limits(*node);
    if (const toml::node* node = table.get("functions")) rule.functions = limits(*node);
    if (const toml::node* node = table.get("judge_layout")) {
      if (!node->is_boolean()) fail(*node, "expected true or false, without quotes.");
      rule.judge_layout = node->as_boolean()->get();
    }
    for_each_item(table.get("noise"),
                  [&](const toml::node& item) { rule.noise.push_back(text(item)); });
    for_each_item(table.get("allow"), [&](const toml::node& item) {
      rule.allow.push_back(parse_allowance(text(item)));
    });
    return rule;
  }

  /// One value serves as a list of one.
  void for_each_item(const toml::node* node,
                     const std::function<void(const toml::node&)>& take) const {
    if (node == nullptr) return;
    try {
      if (!node->is_array()) {
        take(*node);
        return;
      }
      for (const toml::node& item : *node->as_array()) take(item);
    } catch (const UsageError& error) {
      fail(*node, error.what());
    }
  }

  std::string text(const toml::node& node) const {
    if (!node.is_string()) fail(node, "expected a string in quotes.");
    return node.as_string()->get();
  }

  Limit limit(const toml::node& node) const {
    if (node.is_array() && node.as_array()->empty()) {
      fail(node, "the limit is empty. To have none, write \"none\".");
    }
    Limit whole;
    for_each_item(&node, [&](const toml::node& item) {
      if (!item.is_number() && !item.is_string()) {
        fail(item, "expected a limit, such as \"2%\" or 50.");
      }
      add_to_limit(
          whole, Limit::parse(item.is_number() ? fmt::to_string(item.value_or(-1.0)) : text(item)));
    });
    return whole;
  }

  std::map<std::string, Limit> limits(const toml::node& node) const {
    if (!node.is_table()) {
      fail(node, "expected a table of names and limits, such as { \"name\" = \"2%\" }.");
    }
    std::map<std::string, Limit> named;
    for (const auto& [key, value] : *node.as_table()) named.emplace(key.str(), limit(value));
    return named;
  }

  [[noreturn]] void fail(const toml::node& node, std::string_view problem) const {
    throw Error(fmt::format("{}:{}: {}", file_name_, node.source().begin.line, problem));
  }

  const std::string& file_name_;
};

}  // namespace

Project parse_project(std::string_view text, const std::string& file_name) {
  if (std::ranges::count(text, '.') > max_dots) {
    throw Error(
        fmt::format("{} may nest too deeply: the limit is 5,000 dots in a file.", file_name));
  }
  try {
    return ConfigReader(file_name).read(toml::parse(text));
  } catch (const toml::parse_error& error) {
    const std::vector<std::string_view> lines = split_lines(text);
    const std::size_t line = error.source().begin.line;
    const bool has_percent = line >= 1 && line <= lines.size() && contains(lines[line - 1], "%");
    throw Error(fmt::format("{}:{}: this is not valid TOML: {}.{}", file_name, line,
                            error.description(),
                            has_percent ? " A percentage needs quotes: \"2%\"." : ""));
  }
}

Project load_project(const std::filesystem::path& path) {
  Input input(path);
  return parse_project(input.rest(max_bytes), input.name());
}

}  // namespace tallygrind::detail

namespace tallygrind {

GateConfig GateConfig::load(const std::filesystem::path& path) {
  return detail::load_project(path).gate;
}

}  // namespace tallygrind
