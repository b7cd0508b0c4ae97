#include "collector/valgrind/placing.hpp"

#include <utility>

#include "collector/binaries/sources.hpp"
#include "stats/profile/source_text.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {

void place_in_sources(ProfileFile& file, const Job& job, Binaries& binaries) {
  std::map<std::string, std::string> paths_by_name;
  for (const std::string& object : file.code.object_paths) {
    paths_by_name.try_emplace(std::string(file_name(object)), object);
  }
  add_sites(file.profile, std::exchange(file.code, {}),
            [&](const std::string& object, std::uint64_t address) {
              return binaries.at(object).inlining.at(address);
            });
  add_sources(file.profile, job.source_texts,
              [&](const std::string& source, const std::string& object) {
                return compiled_text(source, paths_by_name[object]);
              });
}

}  // namespace tallygrind::detail
