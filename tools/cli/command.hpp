#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace tallygrind::cli {

enum class Exit : std::uint8_t { fine = 0, failed = 1, usage = 2, regression = 3 };

struct Option {
  /// Such as "-n,--number".
  std::string names;
  /// What the help calls the value; empty for a flag, which takes none.
  std::string placeholder;
  std::string help;
  /// May throw `UsageError`; the option's name is put before the message.
  std::function<void(const std::string&)> take;
  bool repeatable = false;
  /// More than `help` says, for the reference and the man page. Whole sentences, with `code` in
  /// backticks and no other markup.
  std::string details{};
  /// Works, but the help, the completions and the reference leave it out.
  bool unlisted = false;
};

struct OptionGroup {
  std::string title;
  std::vector<Option> options;
};

struct Help {
  /// One word, or two as in "history add".
  std::string name;
  std::string operands;
  std::string summary;
  std::string example;
  /// As in `Option`. A line break starts a paragraph.
  std::string details{};
  bool unlisted = false;
};

/// One subcommand. Its options write into its members before it runs.
class Subcommand {
 public:
  Subcommand() = default;
  Subcommand(const Subcommand&) = delete;
  Subcommand& operator=(const Subcommand&) = delete;
  virtual ~Subcommand() = default;

  virtual Help help() const = 0;
  virtual std::vector<OptionGroup> options() = 0;
  /// Gets what stood before and after "--". By default both are operands.
  virtual std::vector<std::string> operands_from(std::vector<std::string> before,
                                                 const std::vector<std::string>& after) {
    before.insert(before.end(), after.begin(), after.end());
    return before;
  }
  virtual Exit run(const std::vector<std::string>& operands) = 0;
};

std::unique_ptr<Subcommand> count_command();
std::unique_ptr<Subcommand> time_command();
std::unique_ptr<Subcommand> run_command();
std::unique_ptr<Subcommand> exec_command();
std::unique_ptr<Subcommand> sass_command();
std::unique_ptr<Subcommand> show_command();
std::unique_ptr<Subcommand> diff_command();
std::unique_ptr<Subcommand> annotate_command();
std::unique_ptr<Subcommand> check_command();
std::unique_ptr<Subcommand> merge_command();
std::unique_ptr<Subcommand> revs_command();
std::unique_ptr<Subcommand> bisect_command();
std::unique_ptr<Subcommand> builds_command();
std::unique_ptr<Subcommand> table_command();
std::unique_ptr<Subcommand> history_add_command();
std::unique_ptr<Subcommand> history_fill_command();
std::unique_ptr<Subcommand> history_show_command();
std::unique_ptr<Subcommand> history_check_command();
std::unique_ptr<Subcommand> init_command();
std::unique_ptr<Subcommand> doctor_command();
std::unique_ptr<Subcommand> completion_command();

using Subcommands = std::vector<std::unique_ptr<Subcommand>>;
Subcommands all_subcommands();

}  // namespace tallygrind::cli
