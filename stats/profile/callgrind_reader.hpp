#pragma once

#include <set>
#include <tallygrind/profile.hpp>

#include "stats/io/input.hpp"
#include "stats/profile/code.hpp"

namespace tallygrind::detail {

/// A profile and what its file said around it.
struct ProfileFile {
  Profile profile{};
  std::string command{};
  std::string creator{};  ///< Such as "callgrind-3.19.0".
  std::string trigger{};  ///< Why the last part was dumped.
  std::vector<std::string> warnings{};
  bool is_annotate_text = false;
  /// The profile keeps only their file names.
  std::set<std::string> object_paths{};
  Code code{};
};

/// Whether a file that starts so is in the Callgrind format, or its subset that Cachegrind writes.
bool looks_like_callgrind(std::string_view head);

/// What becomes of names such as "f'caller", which --separate-callers makes.
enum class Callers : bool { separate, merged };

/// Streams the format described at https://valgrind.org/docs/manual/cl-format.html.
ProfileFile read_callgrind(Input& input, Detail detail = Detail::none,
                           Callers callers = Callers::separate);

}  // namespace tallygrind::detail
