#pragma once

#include <filesystem>
#include <tallygrind/info.hpp>

namespace tallygrind::detail {

/// A case is often named after a data file, by its absolute path. In its name and its parameters,
/// this spells `folder`, and the checkout around it, as they are from `folder`.
void make_name_portable(Info& info, const std::filesystem::path& folder);

}  // namespace tallygrind::detail
