#include "collector/callgrind/annotate.hpp"

#include <fmt/format.h>

#include <tallygrind/error.hpp>

#include "collector/system/process.hpp"
#include "collector/system/scratch.hpp"
#include "stats/io/files.hpp"
#include "stats/profile/annotate_reader.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {

std::filesystem::path annotate_script(const Valgrind& valgrind) {
  std::filesystem::path script = valgrind.tool("callgrind_annotate");
  if (script.empty()) {
    throw Error(
        "callgrind_annotate was not found. It comes with Valgrind and needs Perl; the native "
        "reader needs neither.",
        {"reader"});
  }
  return script;
}

ProfileFile read_through_annotate(const Valgrind& valgrind, Input& dump) {
  const Scratch scratch;
  write_file(scratch.path() / "profile", prepare_for_annotate(dump));
  Outcome outcome = run({.arguments = {annotate_script(valgrind).string(), "--threshold=100",
                                       "--auto=no", "--tree=calling", "profile"},
                         .folder = scratch.path(),
                         .capture_output = true});
  if (!outcome.succeeded()) {
    throw Error(
        fmt::format("callgrind_annotate failed: {}\nUse the native reader.", trim(outcome.log)),
        {"reader"});
  }
  Input text("the output of callgrind_annotate", std::move(outcome.output));
  return read_annotate(text);
}

}  // namespace tallygrind::detail
