#include "tools/cli/console.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

/// Where nothing is offered, bash offers file names.
constexpr const char* script = R"(_tallygrind() {{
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
    offered='{} --help --version'
  elif ((COMP_CWORD == 2)) && [[ $previous == history ]]; then
    offered='{}'
  elif [[ " ${{COMP_WORDS[*]:0:COMP_CWORD}} " != *' -- '* ]]; then
    case "$command $previous $word" in
{}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$offered" -- "$word")
}}
complete -o default -F _tallygrind tallygrind
)";

std::string cases_for(Subcommand& command) {
  const std::string name = command.help().name;
  std::string cases;
  std::string flags = "--help";
  for (const OptionGroup& group : command.options()) {
    for (const Option& option : group.options) {
      flags += " " + detail::replace_all(option.names, ",", " ");
      if (const auto* const choice = option.take.target<OneOf>()) {
        cases += fmt::format("    '{} {} '*) offered='{}' ;;\n", name, option.names,
                             detail::join(choice->names, " "));
      }
    }
  }
  return cases + fmt::format("    '{} '*' -'*) offered='{}' ;;\n", name, flags);
}

class Completion : public Subcommand {
 public:
  Help help() const override {
    return {"completion", "[bash]",
            "Print the script that lets bash complete commands and options.",
            "source <(tallygrind completion)"};
  }

  std::vector<OptionGroup> options() override { return {}; }

  Exit run(const std::vector<std::string>& operands) override {
    require_operands(*this, operands, 0, 1);
    if (!operands.empty() && operands[0] != "bash") {
      throw UsageError("there is completion for bash only.");
    }
    std::vector<std::string> names;
    std::vector<std::string> second_words;
    std::string cases;
    for (const auto& command : all_subcommands()) {
      const std::string name = command->help().name;
      const std::vector<std::string_view> words = detail::split(name);
      detail::add_once(names, words[0]);
      if (words.size() > 1) second_words.emplace_back(words[1]);
      cases += cases_for(*command);
    }
    print(fmt::format(script, detail::join(names, " "), detail::join(second_words, " "), cases));
    return Exit::fine;
  }
};

}  // namespace

std::unique_ptr<Subcommand> completion_command() { return std::make_unique<Completion>(); }

}  // namespace tallygrind::cli
