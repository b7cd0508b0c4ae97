#pragma once

#include <string>
#include <vector>

/// What can be read from the user's compiler and linker flags.
namespace tallygrind::detail {

/// With the contents of each @file in its place.
std::vector<std::string> with_response_files(const std::vector<std::string>& flags);

/// For -x; empty if `word` is not a source file that can include headers.
std::string language_of_source(const std::string& word);
/// Removes and returns the source files among `flags`.
std::vector<std::string> take_sources(std::vector<std::string>& flags);

/// Without the -std of the other language, which clang refuses.
std::vector<std::string> flags_for_language(std::vector<std::string> flags,
                                            const std::string& language);

/// Whatever in the flags might be a path, as in @file, -fprofile-use=file and -Wl,-T,file. The
/// tools do not report reading these.
std::vector<std::string> files_named_by(const std::vector<std::string>& flags);

/// The folders of shared libraries given by path, and then those of -L. None if the flags set a run
/// path.
std::vector<std::string> library_folders(const std::vector<std::string>& flags);

/// A warning for each library that the flags find in one place and `search_path` in another.
std::vector<std::string> overridden_libraries(const std::vector<std::string>& flags,
                                              std::string_view search_path);

}  // namespace tallygrind::detail
