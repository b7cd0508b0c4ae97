#include "tools/cli/manual/listing.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

/// Where nothing is offered, bash offers file names.
constexpr const char* bash_script = R"(_tallygrind() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} offered=
  # Bash makes three words of --format=json.
  if [[ $word == = ]]; then
    word=
  elif [[ $previous == = ]]; then
    previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  fi
  local command=${{COMP_WORDS[1]}}
  [[ $command != history ]] || command+=" ${{COMP_WORDS[2]}}"
  if ((COMP_CWORD == 1)); then
    offered='{}--help --version'
  elif ((COMP_CWORD == 2)) && [[ $previous == history ]]; then
    offered='{}'
  elif [[ " ${{COMP_WORDS[*]:0:COMP_CWORD}} " != *' -- '* ]]; then
    case "$command $previous $word" in
{}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$offered" -- "$word")
  [[ ${{COMPREPLY[0]-}} != *= ]] || compopt -o nospace
}}
complete -o default -F _tallygrind tallygrind
)";

}  // namespace

std::string bash_completion(const Listing& listing) {
  std::map<std::string, std::string> words;
  for (const auto& [family, members] : command_words(listing)) {
    for (const CommandWord& member : members) words[family] += member.word + " ";
  }
  std::string cases;
  for (const ListedCommand& command : listing) {
    std::string flags = "--help";
    for (const Option& option : command.options()) {
      flags += " " + detail::replace_all(option.names, ",", " ");
      if (values_of(option).empty()) continue;
      cases += fmt::format("    '{} {} '*) offered='{}' ;;\n", command.help.name, long_name(option),
                           detail::join(values_of(option), " "));
    }
    cases += fmt::format("    '{} '*' -'*) offered='{}' ;;\n", command.help.name, flags);
  }
  return fmt::format(bash_script, words[""], words["history"], cases);
}

}  // namespace tallygrind::cli
