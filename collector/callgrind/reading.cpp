#include "collector/callgrind/reading.hpp"

#include <algorithm>

#include "collector/binaries/binaries.hpp"
#include "collector/callgrind/annotate.hpp"
#include "collector/callgrind/mended_calls.hpp"
#include "collector/processors/processor.hpp"
#include "collector/system/interrupt.hpp"
#include "collector/valgrind/placing.hpp"
#include "stats/io/files.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/result/load.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

ProfileFile parse_dump(const Remains& remains, const fs::path& path) {
  try {
    Input dump(path);
    if (remains.job.recording.reader == Reader::annotate) {
      return read_through_annotate(Valgrind(remains.conditions.valgrind), dump);
    }
    return read_callgrind(dump, Detail::everything,
                          remains.job.reading.merges_callers ? Callers::merged : Callers::separate);
  } catch (const Interrupted&) {
    throw;
  } catch (const Error& error) {
    throw UnreadableDump(error);
  }
}

ProfileFile read_dump(const Remains& remains, const fs::path& path) {
  ProfileFile file = parse_dump(remains, path);
  if (remains.job.recording.reader == Reader::annotate) return file;
  // A readable copy has the same code as the user's file, but less debug information.
  for (std::string& object : file.code.object_paths) object = as_given(remains.job, object);
  if (Processor::native().takes_branches_for_calls) {
    mend_calls(file, remains.binaries,
               as_given(remains.job, fs::weakly_canonical(remains.job.program).string()));
  }
  place_in_sources(file, remains.job, remains.binaries);
  return file;
}

}  // namespace

ProfileFile read_dumps(const Remains& remains, const std::vector<fs::path>& dumps) {
  std::vector<ProfileFile> parts;
  parts.reserve(dumps.size());
  for (const fs::path& path : dumps) parts.push_back(read_dump(remains, path));
  ProfileFile sum = sum_profiles(std::move(parts));
  std::vector<std::string> events = sum.profile.events;
  std::erase(events, "sysTime");
  select_events(sum.profile, events);
  add_estimated_cycles(sum.profile);
  return sum;
}

std::string raw_profile(const Job& job, const std::vector<fs::path>& dumps) {
  std::string text;
  if (!job.reading.keeps_raw_profile) return text;
  for (const fs::path& path : dumps) text += as_given(job, read_if_present(path));
  return text;
}

}  // namespace tallygrind::detail
