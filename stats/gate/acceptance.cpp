#include "stats/gate/acceptance.hpp"

#include <algorithm>

#include "stats/result/names.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// Takes words such as "+12%" and "Allocs=+3" off the end of `text`.
Acceptance::Term parse_term(std::string_view text) {
  std::optional<Bounds> bounds;
  for (std::size_t space = 0; (space = text.rfind(' ')) != std::string_view::npos;) {
    const std::string_view word = text.substr(space + 1);
    const std::size_t sign = word.find('=') + 1;
    std::string_view number = word.substr(sign);
    if (number.ends_with('%')) number.remove_suffix(1);
    if (!consume(number, "+") || parse_number(number).value_or(-1) < 0) break;
    if (!bounds) bounds.emplace();
    bounds->emplace(word.substr(0, sign == 0 ? 0 : sign - 1), Limit::parse(word.substr(sign)));
    text = trim(text.substr(0, space));
  }
  return {std::string(text), std::move(bounds)};
}

}  // namespace

Acceptance::Acceptance(Comparison::Commit by, std::string line)
    : commit(std::move(by)), text(std::move(line)) {
  const std::string listed = replace_all(text, ", ", "\n");
  for (const std::string_view item : split(listed, "\n")) terms.push_back(parse_term(trim(item)));
  // In "a, b +5%", the bound must not seem to hold for both and hold for one.
  for (std::size_t i = terms.size(); i > 1; --i) {
    if (!terms[i - 2].bounds) terms[i - 2].bounds = terms[i - 1].bounds;
  }
  // A name may itself have a comma, or end like a bound.
  terms.insert(terms.end(), {parse_term(text), {text}});
}

const Acceptance::Term* Acceptance::term_for(const std::string& benchmark, const Renames& renamed,
                                             const std::vector<std::string>& in_use) const {
  std::vector<std::string> names = former_names(benchmark, renamed);
  std::erase_if(names,
                [&](const std::string& name) { return std::ranges::count(in_use, name) != 0; });
  names.push_back(benchmark);
  const auto found = std::ranges::find_if(
      terms, [&](const Term& term) { return covers_any(term.pattern, names); });
  return found == terms.end() ? nullptr : &*found;
}

std::string term_text(const std::string& benchmark, const std::optional<Bounds>& bounds) {
  std::string text = benchmark;
  // What a line of a message cannot hold, or would split at, is left to a wildcard.
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' '; }, '?');
  text = replace_all(text, ", ", ",?");
  if (text.starts_with(' ')) text.front() = '?';
  if (text.ends_with(' ') || parse_term(text).bounds) text[text.rfind(' ')] = '?';
  for (const auto& [event, bound] : bounds.value_or(Bounds())) {
    text +=
        fmt::format(" {}{}+{:.12g}{}", event, event.empty() ? "" : "=",
                    bound.percent.value_or(bound.absolute.value_or(0)), bound.percent ? "%" : "");
  }
  return text;
}

}  // namespace tallygrind::detail
