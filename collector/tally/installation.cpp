#include "collector/tally/installation.hpp"

#include "stats/io/files.hpp"

#ifdef CORE_PRELOAD

/// CMake defines it in each of another project's programs that is linked with the library.
extern "C" [[gnu::weak]] const char* const tallygrind_tool_folder;

namespace tallygrind::detail {

namespace fs = std::filesystem;

std::optional<fs::path> find_tool() {
  std::error_code absent;
  const auto beside = [&](const fs::path& command) {
    return fs::canonical(command, absent).parent_path().parent_path() / "libexec/tallygrind";
  };
  for (const fs::path& folder :
       {fs::path(&tallygrind_tool_folder != nullptr ? tallygrind_tool_folder : ""),
        beside("/proc/self/exe"), beside(find_program("tallygrind"))}) {
    if (folder.is_absolute() && fs::exists(folder / CORE_PRELOAD, absent) &&
        fs::exists(folder / "tally", absent)) {
      return folder / "tally";
    }
  }
  return std::nullopt;
}

void point_at_preload(const fs::path& tool, Environment& environment, const Scratch& scratch) {
  const fs::path carried = tool.parent_path() / CORE_PRELOAD;
  // A whole command sees the path and the variable, and its count follows them a little. So they
  // are those that Callgrind would have, wherever that can be.
  const auto relocated = environment.find("VALGRIND_LIB");
  const fs::path folder = relocated == environment.end() ? VALGRIND_FOLDER : relocated->second;
  if (read_if_present(folder / CORE_PRELOAD) == read_if_present(carried) &&
      (relocated != environment.end() || folder.string().starts_with("/usr/"))) {
    return;
  }
  fs::create_symlink(carried, scratch.path() / CORE_PRELOAD);
  environment["VALGRIND_LIB"] = scratch.padded_path();
}

}  // namespace tallygrind::detail

#else

namespace tallygrind::detail {

std::optional<std::filesystem::path> find_tool() { return std::nullopt; }

void point_at_preload(const std::filesystem::path& /*tool*/, Environment& /*environment*/,
                      const Scratch& /*scratch*/) {}

}  // namespace tallygrind::detail

#endif
