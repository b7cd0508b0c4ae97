#include "stats/profile/symbols.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

constexpr std::string_view anonymous = "(anonymous namespace)";

constexpr std::size_t longest_kept_return_type = 8;

bool all_hex(std::string_view text) {
  return !text.empty() &&
         text.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

/// The length of the symbol in "operator<<" and the like, whose brackets do not nest.
std::size_t operator_length(std::string_view name, std::size_t at) {
  if (!name.substr(0, at).ends_with("operator")) return 0;
  for (const std::string_view symbol :
       {"<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "()", "[]", "<", ">"}) {
    if (name.substr(at).starts_with(symbol)) return symbol.size();
  }
  return 0;
}

/// How many brackets enclose each character. A bracket lies outside its own pair.
std::vector<int> nesting(std::string_view name) {
  std::vector<int> depths(name.size());
  int depth = 0;
  for (std::size_t at = 0; at < name.size();) {
    const char c = name[at];
    const bool opens = c == '<' || c == '(' || c == '{' || c == '[';
    const bool closes = c == '>' || c == ')' || c == '}' || c == ']';
    if (!opens && !closes && c != '-') {
      depths[at++] = depth;
      continue;
    }
    const std::size_t literal =
        name.substr(at).starts_with(anonymous) ? anonymous.size() : operator_length(name, at);
    if (literal != 0) {
      for (const std::size_t end = at + literal; at < end; ++at) depths[at] = depth;
      continue;
    }
    if (closes && depth > 0) --depth;
    depths[at++] = depth;
    if (opens) ++depth;
  }
  return depths;
}

/// Where Callgrind's "'2" or "'caller" starts. Quotes also occur in "X::'lambda'()" and in
/// brackets.
std::size_t find_context_suffix(std::string_view name) {
  if (!contains(name, "'")) return std::string_view::npos;
  const std::vector<int> depths = nesting(name);
  for (std::size_t at = name.find('\'', 1); at != std::string_view::npos;
       at = name.find('\'', at + 1)) {
    if (depths[at] != 0) continue;
    if (name[at - 1] != ':' && name[at - 1] != ' ') return at;
    at = name.find('\'', at + 1);
    if (at == std::string_view::npos) break;
  }
  return std::string_view::npos;
}

bool is_clone_word(std::string_view word) {
  static constexpr std::array<std::string_view, 10> words{
      "isra",     "constprop",  "part",        "cold",   "llvm",
      "lto_priv", "localalias", "specialized", "__uniq", "argprom"};
  return std::ranges::find(words, word) != words.end();
}

/// Drops ".part.0.isra.1" and the like from the end.
std::string_view without_clone_suffix(std::string_view name) {
  std::string_view kept = name;
  for (std::size_t dot = name.rfind('.'); dot != std::string_view::npos && dot != 0;
       dot = name.rfind('.')) {
    const std::string_view word = name.substr(dot + 1);
    name = name.substr(0, dot);
    if (is_clone_word(word)) {
      kept = name;
    } else if (!all_digits(word)) {
      break;
    }
  }
  return kept;
}

/// Rewrites " [clone ._omp_fn.0] [clone .cold]" as C spells it, "._omp_fn.0.cold".
std::string with_plain_suffixes(std::string_view name) {
  const std::size_t first = name.find(" [clone .");
  if (first == std::string_view::npos) return std::string(name);
  return std::string(name.substr(0, first)) +
         replace_all(replace_all(name.substr(first), " [clone ", ""), "]", "");
}

/// With its space. Only the names of function templates have one.
std::size_t return_type_length(std::string_view name) {
  const std::vector<int> depths = nesting(name);
  std::size_t length = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (depths[at] != 0) continue;
    const bool opens_parameters = name[at] == '(' && at != 0 && name[at - 1] != ' ' &&
                                  !name.substr(at).starts_with(anonymous);
    if (name.substr(at).starts_with(anonymous)) at += anonymous.size() - 1;
    if (opens_parameters || name.substr(at).starts_with("operator")) return length;
    if (name[at] == ' ') length = at + 1;
  }
  return 0;
}

std::string folded(std::string_view name, const std::vector<int>& depths, int deepest) {
  std::string shown;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (depths[at] <= deepest) {
      shown += name[at];
    } else if (depths[at - 1] <= deepest) {
      shown += "...";
    }
  }
  return shown;
}

}  // namespace

bool is_unnamed(std::string_view name) {
  name = name.substr(0, name.find('\''));
  return name == "???" || name == unnamed_code || (consume(name, "0x") && all_hex(name));
}

bool is_recursion(std::string_view name) {
  const std::size_t at = find_context_suffix(name);
  if (at == std::string_view::npos) return false;
  const std::string_view suffix = name.substr(at + 1);
  return all_digits(suffix.substr(0, suffix.find('\'')));
}

std::string_view without_context(std::string_view name) {
  return name.substr(0, find_context_suffix(name));
}

std::string_view without_callers(std::string_view name) {
  const std::size_t size = without_context(name).size();
  const std::string_view nested = name.substr(0, name.find('\'', size + 1));
  return nested.size() > size && all_digits(nested.substr(size + 1)) ? nested
                                                                     : name.substr(0, size);
}

std::string standard_name(std::string_view name) {
  if (is_unnamed(name)) return std::string(unnamed_code);
  name = without_context(name);
  const std::size_t version = name.find('@');
  if (version != std::string_view::npos && version != 0 && name.back() != '@' &&
      name.find_first_of(" ()<>/", version) == std::string_view::npos) {
    name = name.substr(0, version);
  }
  // Rust's legacy mangling ends each name with a hash of the build.
  if (const std::size_t hash = name.size() - 19;
      name.size() > 19 && name.substr(hash).starts_with("::h") && all_hex(name.substr(hash + 3))) {
    name = name.substr(0, hash);
  }
  std::string plain = with_plain_suffixes(name);
  plain.resize(without_clone_suffix(plain).size());
  return plain;
}

std::string standard_object(std::string_view object) {
  std::size_t extension = object.find(".so.");
  if (extension == std::string_view::npos && object.ends_with(".so")) extension = object.size() - 3;
  std::string_view stem = object.substr(0, extension);
  for (std::size_t dash = stem.rfind('-'); dash != std::string_view::npos && dash != 0;
       dash = stem.rfind('-')) {
    const std::string_view tail = stem.substr(dash + 1);
    const bool is_version = !tail.empty() && is_digit(tail[0]) &&
                            tail.find_first_not_of("0123456789.") == std::string_view::npos &&
                            (contains(tail, ".") || extension != std::string_view::npos);
    const bool is_hash = tail.size() >= 8 && all_hex(tail);
    if (!is_version && !is_hash) break;
    stem = stem.substr(0, dash);
  }
  return std::string(stem) + (extension == std::string_view::npos ? "" : ".so");
}

std::string bare_name(std::string_view name) {
  const std::vector<int> depths = nesting(name);
  std::string bare;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const char c = name[at];
    if (depths[at] != 0) continue;
    const bool opens = at + 1 < name.size() && depths[at + 1] != 0;
    const bool closes = at > 0 && depths[at - 1] != 0;
    if (name.substr(at).starts_with(anonymous)) {
      bare += anonymous;
      at += anonymous.size() - 1;
    } else if (c == '(' && operator_length(name, at) == 0) {
      break;
    } else if (c == ' ' && !contains(bare, "operator")) {
      bare.clear();  // That was the return type.
    } else if (!opens && !closes) {
      bare += c;
    }
  }
  return std::string(bare.empty() ? name : trim(bare));
}

std::string short_name(std::string_view name, std::size_t width) {
  std::string simple =
      replace_all(replace_all(name, "std::__cxx11::", "std::"), "std::__1::", "std::");
  simple =
      replace_all(simple, "std::basic_string<char, std::char_traits<char>, std::allocator<char> >",
                  "std::string");
  simple = replace_all(simple, "<std::string, std::allocator<std::string > >", "<std::string>");
  if (simple.size() <= width) return simple;
  simple = replace_all(simple, "[abi:cxx11]", "");
  if (const std::size_t length = return_type_length(simple); length > longest_kept_return_type) {
    simple.erase(0, length);
  }
  const std::vector<int> depths = nesting(simple);
  std::string shown = simple;
  for (int deepest = 6; deepest >= 0 && shown.size() > width; --deepest) {
    shown = folded(simple, depths, deepest);
  }
  // The function's own name says more than its return type and outer scopes.
  if (shown.size() <= width) return shown;
  const std::vector<int> outer = nesting(shown);
  std::size_t scope = std::string_view::npos;
  for (std::size_t at = shown.find("::"); at != std::string_view::npos;
       at = shown.find("::", at + 2)) {
    if (outer[at] != 0) continue;
    scope = at;
    if (shown.size() - at + 3 <= width) break;
  }
  return scope == std::string_view::npos ? shown : "..." + shown.substr(scope);
}

bool matches_function(std::string_view pattern, std::string_view name, std::string_view object) {
  const auto matches_name = [&](std::string_view glob) {
    if (glob_match(glob, name)) return true;
    const std::string standard = standard_name(name);
    return glob_match(glob, standard) || glob_match(glob, bare_name(standard));
  };
  const auto matches_object = [&](std::string_view glob) {
    return !object.empty() &&
           (glob_match(glob, object) || glob_match(glob, standard_object(object)));
  };
  if (matches_name(pattern) || matches_object(pattern)) return true;
  const std::size_t colon = pattern.find(':');
  return colon != std::string_view::npos && !pattern.substr(colon).starts_with("::") &&
         matches_object(pattern.substr(0, colon)) && matches_name(pattern.substr(colon + 1));
}

}  // namespace tallygrind::detail
