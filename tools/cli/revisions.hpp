#pragma once

#include "tools/cli/comparing.hpp"
#include "tools/cli/console.hpp"

namespace tallygrind::cli {

/// What the commands that work across commits or folders have in common.
class RevisionsCommand : public Subcommand {
 protected:
  RevisionsCommand();

  Option build_option();
  Option rounds_option();
  Option incremental_option();
  Option filter_option();
  enum class Use : bool { reading, writing };
  OptionGroup history_options(Use use, std::vector<Option> own);

  /// Takes the measuring command from after the first `own` operands, and checks its options. What
  /// is not given comes from the configuration. True if the command did.
  bool take_recipe(const std::vector<std::string>& operands, std::size_t own,
                   const std::filesystem::path& config_file);
  /// For a command that needs nothing else of the configuration.
  void take_carried(const std::filesystem::path& config_file);
  /// Does long work. However that ends, the line that shows its progress goes.
  auto narrated(const auto& work) {
    const std::shared_ptr<void> ending(nullptr, [this](void* /*none*/) { progress_.reset(); });
    return work();
  }

  RevisionOptions options_;
  Comparer comparer_;

 private:
  std::optional<std::string> build_;
  std::optional<Progress> progress_;
};

}  // namespace tallygrind::cli
