#pragma once

#include <filesystem>

namespace tallygrind::detail {

/// Whether the file's debug information has the indexed strings and addresses that clang and
/// -gsplit-dwarf use, and that Valgrind before 3.20 gives up on.
bool has_indexed_dwarf(const std::filesystem::path& file);

/// Copies a program or library with debug information that any Valgrind reads. Its code, data and
/// line tables stay as they are.
void copy_with_old_dwarf(const std::filesystem::path& file, const std::filesystem::path& copy);

}  // namespace tallygrind::detail
