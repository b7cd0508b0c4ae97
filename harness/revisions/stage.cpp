#include "harness/revisions/stage.hpp"

#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

/// A link stays behind, for the paths that the build has written down.
class Move {
 public:
  Move(fs::path from, fs::path to) : from_(std::move(from)), to_(std::move(to)) {
    fs::rename(from_, to_);
    fs::create_directory_symlink(to_, from_);
  }
  Move(const Move&) = delete;
  Move& operator=(const Move&) = delete;
  ~Move() {
    std::error_code ignored;
    fs::remove(from_, ignored);
    fs::rename(to_, from_, ignored);
  }

 private:
  fs::path from_;
  fs::path to_;
};

}  // namespace

Outcome Stage::run(Command command, const fs::path& tree, const fs::path& output) const {
  const std::string home = tree;
  const std::string here = scratch_.path() / scratch_.path().filename();
  for (std::string& word : command.arguments) word = replace_all(word, home, here);
  for (auto& [name, value] : command.environment) value = replace_all(value, home, here);
  command.folder = replace_all(command.folder.string(), home, here);
  const Move move(home, here);
  Outcome outcome = detail::run(std::move(command));
  outcome.log = replace_all(outcome.log, here, home);
  if (fs::exists(output)) write_file(output, replace_all(read_if_present(output), here, home));
  return outcome;
}

}  // namespace tallygrind::detail
