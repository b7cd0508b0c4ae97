#include "collector/callgrind/regions.hpp"

#include <algorithm>
#include <tallygrind/error.hpp>

#include "stats/counts/advice.hpp"
#include "stats/counts/repeats.hpp"
#include "stats/io/files.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/result/load.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

/// Usually one dump, but measured code may ask Callgrind for more of its own.
std::vector<fs::path> dumps_of_region(const std::vector<Dump>& dumps, std::string_view label) {
  std::vector<fs::path> region;
  for (const Dump& dump : dumps) {
    region.push_back(dump.path);
    if (dump.trigger.ends_with(label)) return region;
    if (dump.trigger.ends_with(protocol::warm_up_label)) region.clear();
  }
  throw Error(
      "Callgrind wrote no profile. Check that the temporary folder has room, and that --valgrind "
      "names a real Valgrind.");
}

bool is_loop(std::string_view name) {
  if (!name.starts_with("tallygrind_")) return false;
  const std::string standard = standard_name(name);
  return standard == "tallygrind_begin" || standard == "tallygrind_end" ||
         standard == "tallygrind_baseline" || standard == "tallygrind_statement";
}

/// Gives the loop one name in the baseline and in the statement, so that one cancels the other.
Profile with_loop_folded(Profile profile) {
  std::string program;
  for (const Profile::Function& function : profile.functions) {
    if (is_loop(function.name) && function.object != 0) program = profile.objects[function.object];
  }
  // The compiler takes "<stmt>" for a file in the current folder.
  for (std::string& file : profile.files) {
    if (file.ends_with('>') && file_name(file).starts_with('<')) {
      file = std::string(file_name(file));
    }
  }
  return renamed(
      profile, [&](const Profile::Function& /*function*/, std::string& name, std::string& object) {
        if (!is_loop(name)) return;
        name = loop_function;
        object = program;
      });
}

Info describe(const ChildStatus& status, const ProfileFile& file) {
  Info info{.context = status.context()};
  info.context["valgrind"] = valgrind_version(file.creator);
  std::vector<std::string> unpinned{"libc", "CPU features", "CPU count"};
  append(unpinned, status.all(protocol::unpinned_key));
  info.context["unpinned"] = join(unpinned, ", ");
  if (!status.all(protocol::busy_threads_key).empty()) {
    info.warnings.emplace_back(
        "Other threads never came to rest, so how much of their work was counted depends on "
        "scheduling. Make idle threads block rather than spin or poll, and check with --repeats.");
  }
  return info;
}

}  // namespace

Repeat read_regions(const Valgrind& valgrind, const CallgrindOptions& options,
                    const Scratch& scratch, int process, const ChildStatus& status) {
  const std::vector<Dump> dumps = list_dumps(scratch, process);
  const std::vector<fs::path> counted = dumps_of_region(dumps, protocol::statement_label);
  ProfileFile statement = valgrind.read(counted, options.reader);
  ProfileFile baseline =
      valgrind.read(dumps_of_region(dumps, protocol::baseline_label), options.reader);
  Repeat repeat{{.info = describe(status, statement),
                 .number = options.number,
                 .profile = with_loop_folded(std::move(statement.profile)),
                 .baseline_profile = with_loop_folded(std::move(baseline.profile)),
                 .noise = options.noise}};
  if (repeat.stats.total() < options.number) {
    throw Error(
        "Callgrind counted less than the loop alone costs. The measured code must not stop, toggle "
        "or zero Callgrind itself.");
  }
  if (!options.keep_profile.empty()) {
    for (const fs::path& path : counted) repeat.raw_profile += read_if_present(path);
  }
  return repeat;
}

void warn_of_children(CallgrindStats& stats, std::size_t children) {
  if (children == 0) return;
  std::string through;
  for (const char* starter : {"fork", "vfork", "posix_spawn", "posix_spawnp", "popen", "system"}) {
    const auto is_starter = [&](const Profile::Function& function) {
      return standard_name(function.name) == starter;
    };
    if (std::ranges::any_of(stats.profile.functions, is_starter)) {
      through = fmt::format(" through {}()", starter);
    }
  }
  stats.info.warnings.push_back(fmt::format(
      "Left out of the count: {} started{}, setup and warm-up included. Only this process and its "
      "threads are counted.",
      count_of(static_cast<std::int64_t>(children), "child process", "child processes"), through));
}

CallgrindStats conclude(std::vector<Repeat> repeats, const CallgrindOptions& options) {
  std::vector<CallgrindStats> counts;
  counts.reserve(repeats.size());
  for (Repeat& repeat : repeats) counts.push_back(std::move(repeat.stats));
  if (!options.keep_profile.empty()) {
    replace_file(options.keep_profile, repeats[median_repeat(counts)].raw_profile);
  }
  CallgrindStats stats = combine_repeats(std::move(counts));
  add_advice(stats);
  return stats;
}

}  // namespace tallygrind::detail
