#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <random>
#include <set>
#include <stdexcept>
#include <tallygrind/grid.hpp>

namespace tallygrind {
namespace {

template <typename Number>
Number parse(const Parameters& parameters, std::string_view name, const char* kind) {
  const std::string& text = parameters.text(name);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc() && end == text.data() + text.size()) return number;
  throw std::invalid_argument("the parameter " + std::string(name) + "=" + text + " is not " +
                              kind);
}

void absorb(Parameters& into, const Parameters& from) {
  for (const std::string& tag : from.tags) {
    if (std::ranges::count(into.tags, tag) == 0) into.tags.push_back(tag);
  }
  if (from.number != 0) into.number = from.number;
}

std::string identity(const Parameters& parameters) {
  std::string key;
  for (const auto& [name, value] : parameters.values) {
    key.append(name).append(1, '\0').append(value.text()).append(1, '\0');
  }
  return key;
}

Grid no_cases() { return {std::vector<Parameters>()}; }

void require(bool condition, const std::string& name, const char* problem) {
  if (!condition) throw std::invalid_argument("the parameter " + name + " " + problem);
}

}  // namespace

Value::Value(double number) {
  std::array<char, 400> digits{};
  text_.assign(digits.data(),
               std::to_chars(digits.begin(), digits.end(), number, std::chars_format::fixed).ptr);
}

const std::string& Parameters::text(std::string_view name) const {
  for (const auto& [key, value] : values) {
    if (key == name) return value.text();
  }
  throw std::invalid_argument("the case has no parameter named " + std::string(name));
}

std::int64_t Parameters::integer(std::string_view name) const {
  return parse<std::int64_t>(*this, name, "a whole number");
}

double Parameters::real(std::string_view name) const {
  return parse<double>(*this, name, "a number");
}

Grid Grid::operator*(const Grid& other) const {
  Grid product = no_cases();
  for (const Parameters& left : cases) {
    for (const Parameters& right : other.cases) {
      Parameters& both = product.cases.emplace_back(left);
      for (const auto& value : right.values) {
        require(std::ranges::none_of(left.values,
                                     [&](const auto& own) { return own.first == value.first; }),
                value.first, "is on both sides of a *");
        both.values.push_back(value);
      }
      absorb(both, right);
    }
  }
  return product;
}

Grid Grid::operator+(const Grid& other) const {
  Grid sum = no_cases();
  std::map<std::string, std::size_t> places;
  for (const Grid* grid : {this, &other}) {
    for (const Parameters& parameters : grid->cases) {
      const auto [place, is_new] = places.emplace(identity(parameters), sum.cases.size());
      if (is_new) sum.cases.push_back(parameters);
      absorb(sum.cases[place->second], parameters);
    }
  }
  return sum;
}

Grid Grid::tag(const std::string& name) const { return *this * Grid{{Parameters{.tags = {name}}}}; }

Grid Grid::number(std::int64_t iterations) const {
  if (iterations < 1) throw std::invalid_argument("number() needs 1 or more iterations");
  return *this * Grid{{Parameters{.number = iterations}}};
}

Grid Grid::where(const std::function<bool(const Parameters&)>& keep) const {
  Grid kept = *this;
  std::erase_if(kept.cases, std::not_fn(keep));
  return kept;
}

Grid values(const std::string& name, const std::vector<Value>& choices) {
  Grid grid = no_cases();
  for (const Value& value : choices) grid.cases.push_back({.values = {{name, value}}});
  return grid;
}

Grid rows(const std::vector<std::string>& names, const std::vector<std::vector<Value>>& choices) {
  Grid grid = no_cases();
  for (const std::vector<Value>& row : choices) {
    if (row.size() != names.size()) {
      throw std::invalid_argument("row " + std::to_string(grid.cases.size() + 1) +
                                  " of rows() does not have a value for each name");
    }
    Parameters& parameters = grid.cases.emplace_back();
    for (std::size_t i = 0; i < row.size(); ++i) parameters.values.emplace_back(names[i], row[i]);
  }
  return grid;
}

Distribution uniform(const std::string& name, std::int64_t lowest, std::int64_t highest) {
  require(lowest <= highest, name, "has an empty range");
  const double span = static_cast<double>(highest) - static_cast<double>(lowest) + 1;
  require(span <= 0x1p53, name, "has a range of over 2^53");
  return {name, [=](double unit) {
            return Value(std::min(highest, lowest + static_cast<std::int64_t>(unit * span)));
          }};
}

Distribution log_uniform(const std::string& name, std::int64_t lowest, std::int64_t highest) {
  require(1 <= lowest && lowest <= highest && highest <= (std::int64_t{1} << 53U), name,
          "needs a range within 1 to 2^53");
  const double ratio = (static_cast<double>(highest) + 1) / static_cast<double>(lowest);
  return {name, [=](double unit) {
            return Value(std::min(highest, static_cast<std::int64_t>(static_cast<double>(lowest) *
                                                                     std::pow(ratio, unit))));
          }};
}

Distribution weighted(const std::string& name,
                      const std::vector<std::pair<Value, double>>& choices) {
  std::vector<double> bounds;
  for (const auto& [value, weight] : choices) {
    require(weight >= 0, name, "has a negative weight");
    bounds.push_back((bounds.empty() ? 0 : bounds.back()) + weight);
  }
  require(!bounds.empty() && bounds.back() > 0, name, "has no weight above 0");
  return {name, [=](double unit) {
            return choices
                .at(static_cast<std::size_t>(
                    std::ranges::upper_bound(bounds, unit * bounds.back()) - bounds.begin()))
                .first;
          }};
}

Grid sample(std::size_t count, std::uint64_t seed, const std::vector<Distribution>& distributions,
            const std::function<bool(const Parameters&)>& constraint) {
  // The standard fixes this generator's output, but not that of its distributions.
  std::mt19937_64 random(seed);
  std::set<std::string> seen;
  Grid grid = no_cases();
  for (std::size_t misses = 0; grid.cases.size() < count; ++misses) {
    if (misses == 100'000) {
      throw std::invalid_argument("sample() found only " + std::to_string(grid.cases.size()) +
                                  " different cases of " + std::to_string(count) +
                                  "; widen the ranges or the constraint");
    }
    Parameters parameters;
    for (const Distribution& distribution : distributions) {
      parameters.values.emplace_back(
          distribution.name, distribution.draw(static_cast<double>(random() >> 11U) * 0x1p-53));
    }
    if (!seen.insert(identity(parameters)).second || (constraint && !constraint(parameters))) {
      continue;
    }
    grid.cases.push_back(std::move(parameters));
    misses = 0;
  }
  return grid;
}

std::string detail::type_name_in(std::string_view signature) {
  // GCC writes "[with T = float; ...]" and clang "[T = float]".
  signature.remove_prefix(signature.find("T = ") + 4);
  return std::string(signature.substr(0, std::min(signature.find(';'), signature.rfind(']'))));
}

}  // namespace tallygrind
