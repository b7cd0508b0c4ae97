#pragma once

#include <string>
#include <string_view>

/// Which code is the user's own, and which the system's.
namespace tallygrind::detail {

/// Without "." and "..", and a name such as "<stmt>" without a folder.
std::string normal_path(const std::string& path);

/// A header that came with the compiler, with an installed package or with tallygrind.
bool is_system_file(std::string_view path);

/// A program or library in the folders of the system or of a package manager.
bool is_system_object_path(std::string_view path);

/// For where the folder is not known: whether a standard name is that of a runtime library.
bool is_runtime_library(std::string_view object);

/// For code without source lines: whether it is a standard library's or a benchmark framework's.
bool is_library_function(std::string_view name);

}  // namespace tallygrind::detail
