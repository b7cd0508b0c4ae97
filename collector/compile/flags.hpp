#pragma once

#include <string>
#include <vector>

/// What can be read from the user's compiler and linker flags.
namespace tallygrind::detail {

/// Removes and returns the source files among `flags`.
std::vector<std::string> take_sources(std::vector<std::string>& flags);

/// Without the -std of the other language, which clang refuses.
std::vector<std::string> flags_for_language(std::vector<std::string> flags,
                                            const std::string& language);

/// Whatever in the flags might be a path, as in @file, -fprofile-use=file and -Wl,-T,file. The
/// tools do not report reading these.
std::vector<std::string> files_named_by(const std::vector<std::string>& flags);

/// The folders of -L and of shared libraries given by path. None if the flags set a run path.
std::vector<std::string> library_folders(const std::vector<std::string>& flags);

}  // namespace tallygrind::detail
