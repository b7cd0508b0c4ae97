#include "collector/callgrind/regions.hpp"

#include <algorithm>
#include <array>
#include <tallygrind/error.hpp>

#include "collector/child/failure.hpp"
#include "stats/counts/advice.hpp"
#include "stats/counts/repeats.hpp"
#include "stats/io/files.hpp"
#include "stats/profile/builder.hpp"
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
  if (!contains(name, "tallygrind")) return false;
  const std::string bare = bare_name(standard_name(name));
  static constexpr std::array own{"tallygrind_begin",    "tallygrind_end",
                                  "tallygrind_pause",    "tallygrind_resume",
                                  "tallygrind_baseline", "tallygrind_statement"};
  return bare.starts_with("tallygrind::measuring::") || std::ranges::count(own, bare) != 0;
}

/// Google Benchmark's loop has no baseline that would cancel our wrappers, so they are taken out.
Profile without_wrappers(const Profile& profile, std::string_view library) {
  ProfileBuilder builder;
  for (const std::string& event : profile.events) builder.event(event);
  const std::vector<std::uint32_t> files = builder.files_of(profile);
  const auto is_ours = [&](const Profile::Function& function) {
    return profile.objects[function.object] == library;
  };
  const auto index = [&](const Profile::Function& function) {
    return builder.function(builder.name(function.name),
                            builder.object(profile.objects[function.object]));
  };
  for (const Profile::Function& function : profile.functions) {
    if (is_ours(function) || function.self[0] == 0) continue;
    builder.add_self(index(function), function, files);
    for (const Profile::Call& call : function.callees) {
      const Profile::Function& callee = profile.functions[call.callee];
      if (!is_ours(callee) && callee.self[0] != 0) {
        builder.add_call(index(function), {index(callee), call.count, call.inclusive});
      }
    }
  }
  Profile result = std::move(builder).finish();
  result.has_calls = true;
  return result;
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

}  // namespace

Info describe(const ChildStatus& status, const ProfileFile& file) {
  Info info = status.info();
  info.context["valgrind"] = valgrind_version(file.creator);
  std::vector<std::string> unpinned{"libc", "CPU features", "CPU count"};
  append(unpinned, status.all(protocol::unpinned_key));
  info.context["unpinned"] = join(unpinned, ", ");
  if (!status.all(protocol::busy_threads_key).empty()) {
    info.warnings.emplace_back(
        "Other threads never came to rest, or were in a timed sleep, so how much of their work was "
        "counted depends on "
        "scheduling. Make idle threads block rather than spin or poll, and check with --repeats.");
  }
  return info;
}

Repeat read_regions(const Launch& launch, const Valgrind& valgrind, const CallgrindOptions& options,
                    const Order& order, const EndedChild& child) {
  const bool has_own_loop = !order.main_arguments.empty();
  const std::string log = valgrind_log(child.scratch, child.process);
  if (log.empty() && child.status.records().empty()) valgrind.require_started(child.outcome);
  if (has_own_loop && child.outcome.succeeded() && !child.status.done()) {
    throw Error(
        "the program ended without running the case's timed loop to its end. If Google Benchmark "
        "is linked in, do not strip the program, link it with -static, or inline the library with "
        "-flto.");
  }
  require_finished(launch, child.outcome, child.status, log);

  const std::vector<Dump> dumps = list_dumps(child.scratch, child.process);
  const std::vector<fs::path> counted = dumps_of_region(dumps, protocol::statement_label);
  ProfileFile statement = valgrind.read(counted, options.reader);
  Repeat repeat{
      {.info = describe(child.status, statement), .number = order.number, .noise = options.noise}};
  if (has_own_loop) {
    repeat.stats.number = std::max<std::int64_t>(
        parse_integer(child.status.last(protocol::number_key)).value_or(1), 1);
    repeat.stats.profile = without_wrappers(statement.profile, launch.preload.filename().string());
  } else {
    repeat.stats.profile = with_loop_folded(std::move(statement.profile));
    repeat.stats.baseline_profile = with_loop_folded(
        valgrind.read(dumps_of_region(dumps, protocol::baseline_label), options.reader).profile);
    if (repeat.stats.total() < order.number) {
      throw Error(
          "Callgrind counted less than the loop alone costs. The measured code must not stop, "
          "toggle or zero Callgrind itself.");
    }
  }
  warn_of_children(repeat.stats, child.children);
  if (!options.keep_profile.empty()) {
    for (const fs::path& path : counted) repeat.raw_profile += read_if_present(path);
  }
  return repeat;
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
