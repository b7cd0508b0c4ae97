#include "tools/cli/manual/listing.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

constexpr const char* fish_start = R"(# Whether the words so far are the arguments and no more.
function __tallygrind_after
    set -l words (commandline -opc)
    test "$words[2..]" = "$argv"
end

# Whether the arguments name the command, and its options have not ended.
function __tallygrind_in
    set -l words (commandline -opc)
    string match -q -- "$argv *" "$words[2..] "; and not contains -- -- $words
end

# One of the arguments, which end in "=", and then a file's name.
function __tallygrind_pair
    set -l word (commandline -ct | string replace -r -- '^--[^=]*=' '' | string split -m 1 =)
    if set -q word[2]
        printf '%s\n' $word[1]=(__fish_complete_path $word[2] | string split -f 1 \t)
    else
        printf '%s\n' $argv
    end
end

complete -c tallygrind -l help -d 'List the commands or options'
complete -c tallygrind -n __tallygrind_after -l version -d 'Print the version'
)";

std::string fish_quoted(std::string_view text) {
  return "'" + detail::replace_all(detail::replace_all(text, "\\", "\\\\"), "'", "\\'") + "'";
}

std::string fish_flags(const Option& option) {
  std::string flags;
  for (std::string_view name : detail::split(option.names, ",")) {
    flags +=
        detail::consume(name, "--") ? fmt::format(" -l {}", name) : fmt::format(" -s {}", name[1]);
  }
  const std::string values = detail::join(values_of(option), " ");
  if (values.ends_with('=')) return fmt::format("{} -x -a '(__tallygrind_pair {})'", flags, values);
  if (!values.empty()) return fmt::format("{} -x -a '{}'", flags, values);
  return flags + (option.placeholder.empty() ? "" : " -r");
}

}  // namespace

std::string fish_completion(const Listing& listing) {
  std::string script = fish_start;
  for (const auto& [family, members] : command_words(listing)) {
    for (const auto& [word, headline] : members) {
      script += fmt::format("complete -c tallygrind -n '__tallygrind_after {}' -f -a {} -d {}\n",
                            family, word, fish_quoted(headline));
    }
  }
  for (const ListedCommand& command : listing) {
    for (const Option& option : command.options()) {
      script += fmt::format("complete -c tallygrind -n '__tallygrind_in {}'{} -d {}\n",
                            command.help.name, fish_flags(option), fish_quoted(option.help));
    }
  }
  return script;
}

}  // namespace tallygrind::cli
