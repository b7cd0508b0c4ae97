#pragma once

#include "stats/compare/tally.hpp"

namespace tallygrind::detail {

/// Which objects of two builds are the same one.
class ObjectNames {
 public:
  explicit ObjectNames(const Sides& sides);

  /// The standard name, or one for both if the object was plainly renamed.
  const std::string& shown(const std::string& object) const { return names_.at(object).shown; }
  /// What a named function is matched under. Objects that only one side has are all alike, so
  /// `f` in app-old cancels `f` in app-new.
  const std::string& key(const std::string& object) const { return names_.at(object).key; }

 private:
  struct Identity {
    std::string shown;
    std::string key;
  };
  std::map<std::string, Identity> names_;
};

/// `callgrind_annotate` books a function that several objects have, as ld.so and libc do, to any
/// one of them. These are both sides with each such function in an object of its own.
BothSides<CallgrindStats> with_shared_functions_merged(const Sides& sides);

/// For each source path of either side, a name that it shares with its counterpart: the path that
/// ends most like it. Two build folders thus give "src/x.cpp" for both.
BothSides<std::map<std::string, std::string>> match_files(const Sides& sides);

}  // namespace tallygrind::detail
