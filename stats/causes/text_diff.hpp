#pragma once

#include "stats/causes/patch.hpp"

namespace tallygrind::detail {

/// The change from one text of a file to another, where git is not there to tell.
FileChange change_between(BothSides<std::string> paths, BothSides<std::string> texts);

}  // namespace tallygrind::detail
