#include "collector/child/environment.hpp"

#include <fmt/format.h>

#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

/// Callgrind counts `rep movsb` and `rep stosb` once per byte, so glibc must never choose them.
/// The other three would follow the caches of the processor that Valgrind pretends to be, which
/// differ between its versions and for hosts without AVX2. On ARM64 glibc ignores them all.
constexpr const char* pinned_tunables =
    "glibc.cpu.x86_rep_movsb_threshold=0x7fffffffffff:glibc.cpu.x86_rep_stosb_threshold="
    "0x7fffffffffff:"
    "glibc.cpu.x86_data_cache_size=0x8000:glibc.cpu.x86_shared_cache_size=0x800000:"
    "glibc.cpu.x86_non_temporal_threshold=0x600000";

void add_search_path(std::vector<std::string>& folders, const Environment& environment) {
  const auto found = environment.find("LD_LIBRARY_PATH");
  if (found == environment.end() || found->second.empty()) return;
  // To the loader an empty entry is the current folder.
  const std::string path = replace_all(":" + found->second + ":", "::", ":.:");
  for (const std::string_view folder : split(path, ":;")) add_once(folders, folder);
}

/// The loader allocates for each entry and each path it finds, which moves libraries and
/// thread-locals. So it always gets as many entries, all as long: links, most of them dangling.
std::string library_path(const Job& job, const Conditions& conditions, const Scratch& scratch) {
  constexpr std::size_t entries_step = 16;
  std::vector<std::string> folders;
  add_search_path(folders, conditions.env);
  append(folders, job.library_folders);
  add_search_path(folders, caller_environment());
  std::erase_if(folders, [](const std::string& folder) {
    std::error_code ignored;
    return !fs::is_directory(folder, ignored) && !contains(folder, "$");
  });
  std::vector<std::string> entries;
  for (std::size_t i = 0; i == 0 || i < folders.size() || i % entries_step != 0; ++i) {
    entries.push_back(fmt::format("{}/lib{:03}", scratch.padded_path(), i));
    if (i >= folders.size()) continue;
    std::error_code missing;
    if (fs::is_directory(folders[i], missing)) {
      fs::create_directory_symlink(fs::absolute(folders[i]), entries.back());
    } else {
      entries.back() = folders[i];  // The loader expands $LIB and the like.
    }
  }
  return join(entries, ":");
}

}  // namespace

Environment visible_environment(const Job& job, const Conditions& conditions) {
  const protocol::Mode mode = job.plan.mode;
  Environment environment = conditions.env;
  environment.insert(job.variables.begin(), job.variables.end());
  environment.emplace("PATH", "/usr/local/bin:/usr/bin:/bin");
  for (const char* name :
       {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"}) {
    environment.emplace(name, fmt::to_string(job.threads));
  }
  // Spinning is what a real run does, but under Valgrind its length is the scheduler's whim.
  if (protocol::is_under_valgrind(mode)) environment.emplace("OMP_WAIT_POLICY", "passive");
  // These say which card is the caller's to use. A count must not depend on them.
  for (const char* name : {"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER"}) {
    const char* const value = std::getenv(name);
    if (value != nullptr && mode == protocol::Mode::time) environment.emplace(name, value);
  }
  return environment;
}

Environment starting_environment(const Job& job, const Conditions& conditions,
                                 const Scratch& scratch) {
  Environment environment = visible_environment(job, conditions);
  environment["LD_LIBRARY_PATH"] = library_path(job, conditions, scratch);
  if (job.preload) {
    write_file(scratch.path() / preload_name, *job.preload);
    fs::create_symlink(preload_name, scratch.path() / "preload.so");
    std::string& preloads = environment["LD_PRELOAD"];
    preloads += fmt::format("{}{}/preload.so", preloads.empty() ? "" : ":", scratch.padded_path());
  }
  if (!protocol::is_under_valgrind(job.plan.mode)) return environment;

  std::string& tunables = environment["GLIBC_TUNABLES"];
  tunables = tunables.empty() ? pinned_tunables : fmt::format("{}:{}", pinned_tunables, tunables);
  environment.emplace("TMPDIR", scratch.padded_path());
  return environment;
}

}  // namespace tallygrind::detail
