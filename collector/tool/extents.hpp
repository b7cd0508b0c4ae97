#pragma once

#include "collector/tool/containers.hpp"
#include "collector/tool/processor.hpp"
#include "collector/tool/roles.hpp"

/// How many bytes a call of one of glibc's string and memory routines has had to deal with.
namespace tallygrind::tool {

/// `Extent::none` for any other function.
Extent extent_of_string_routine(const char* name);

/// For a call that has returned. It reads only the pages that the routine has read.
Count bytes_asked(Extent extent, const Arguments& arguments, Addr result);

/// A hash of where within their pages its arguments lie.
Count placement_of(Extent extent, const Arguments& arguments);

/// Whether it was given more characters to look for than fit one vector.
bool has_large_set(Extent extent, const Arguments& arguments);

}  // namespace tallygrind::tool
