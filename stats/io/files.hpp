#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tallygrind::detail {

/// The bytes of a file as they are; empty if it cannot be read.
std::string read_if_present(const std::filesystem::path& path);

/// For files that nobody else sees yet.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Leaves either the old file or the whole new one, whatever happens meanwhile. Follows symbolic
/// links, keeps permissions, and writes straight to a pipe or device.
void replace_file(const std::filesystem::path& path, std::string_view bytes);

/// Whether writing to `path` would replace `other`, which need not exist yet.
bool is_same_file(const std::filesystem::path& path, const std::filesystem::path& other);

/// Throws now what `replace_file` would throw after a long measurement.
void require_writable(const std::filesystem::path& path);

}  // namespace tallygrind::detail
