#include "tools/cli/manual/listing.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

/// It works both as a file on `fpath` and when it is sourced.
constexpr const char* zsh_script = R"(#compdef tallygrind

# One of the arguments. A file's name follows one that ends in "=".
_tallygrind_value() {{
  if [[ $1 != *= ]]; then
    compadd -- "$@"
  elif compset -P 1 '*='; then
    _files
  else
    compadd -S '' -- "$@"
  fi
}}

_tallygrind() {{
  local name=$words[2]
  local -a offered
  if ((CURRENT == 2)); then
    offered=({}
      '--help:List the commands.' '--version:Print the version.')
  elif ((CURRENT == 3)) && [[ $name == history ]]; then
    offered=({})
  fi
  if (($#offered)); then
    _describe command offered
    return
  fi
  shift words && ((CURRENT--))
  [[ $name == history ]] && name+=" $words[2]" && shift words && ((CURRENT--))
  case $name in
{}  esac
  _arguments -S : $offered '--help[List the options]' '*:file:_files'
}}

if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
  _tallygrind "$@"
else
  compdef _tallygrind tallygrind
fi
)";

std::string zsh_line(std::string_view text) {
  return fmt::format("\n      '{}'", detail::replace_all(text, "'", R"('\'')"));
}

/// In the language of `_arguments`.
std::string zsh_specification(const Option& option, std::string_view name) {
  const std::string repeats =
      option.repeatable ? "*" : "(" + detail::replace_all(option.names, ",", " ") + ")";
  const std::string help = detail::replace_all(option.help, "]", "\\]");
  if (option.placeholder.empty()) return fmt::format("{}{}[{}]", repeats, name, help);
  const std::string values = detail::join(values_of(option), " ");
  return fmt::format("{}{}{}[{}]:{}:{}", repeats, name, name.starts_with("--") ? "=" : "+", help,
                     detail::replace_all(option.placeholder, ":", "\\:"),
                     values.empty() ? "_files" : " _tallygrind_value " + values);
}

}  // namespace

std::string zsh_completion(const Listing& listing) {
  std::map<std::string, std::string> words;
  for (const auto& [family, members] : command_words(listing)) {
    for (const auto& [word, headline] : members) {
      words[family] += zsh_line(fmt::format("{}:{}", word, headline));
    }
  }
  std::string cases;
  for (const ListedCommand& command : listing) {
    cases += fmt::format("    '{}') offered=(", command.help.name);
    for (const Option& option : command.options()) {
      for (const std::string_view name : detail::split(option.names, ",")) {
        cases += zsh_line(zsh_specification(option, name));
      }
    }
    cases += ") ;;\n";
  }
  return fmt::format(zsh_script, words[""], words["history"], cases);
}

}  // namespace tallygrind::cli
