#pragma once

#include <functional>
#include <string>
#include <tallygrind/profile.hpp>
#include <vector>

#include "stats/profile/code.hpp"

namespace tallygrind::detail {

/// A function that was inlined, and the line that called it.
struct InlinedCall {
  std::string name{};
  std::string file{};  ///< Where it is defined; empty if unknown.
  std::string call_file{};
  std::uint32_t call_line = 0;
};

/// The inlined calls around an address of an object, outermost first.
using FindInlining = std::function<std::vector<const InlinedCall*>(const std::string& object_path,
                                                                   std::uint64_t address)>;

/// Gives `profile` its sites and system objects, from the `code` that it was read with. Without
/// `find_inlining`, there are only those of calls.
void add_sites(Profile& profile, const Code& code, const FindInlining& find_inlining = {});

/// The innermost frame at or around `frame` that is the user's own. Null if there is none.
const Profile::Frame* own_frame(const Profile& profile, std::uint32_t frame);

/// The self costs of the user's lines that were not inlined are in a function's `lines` too, and so
/// a result file leaves those sites out.
class ImpliedSites {
 public:
  explicit ImpliedSites(const Profile& profile);
  /// What the function's lines have beyond the `written` self sites. None if those add up.
  std::vector<Profile::Site> beside(const std::vector<Profile::Site>& written,
                                    const Profile::Function& function) const;

 private:
  const Profile& profile_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> frames_;
};

/// `Function::cost_by_text`, from the function's sites if it has them. Lines among its own that
/// cost nothing are there too.
std::map<std::uint16_t, Cost> cost_by_text(const Profile& profile,
                                           const Profile::Function& function);

/// The name under which a function of `profile` is shown, whether or not it was inlined. Debug
/// information gives some inlined functions no parameters; those get the name that they have where
/// they were not inlined.
class InlinedNames {
 public:
  explicit InlinedNames(std::initializer_list<const Profile*> profiles);
  std::string of(const Profile& profile, const Profile::Frame& frame) const;

 private:
  /// By file name and unqualified name. Empty where several functions share those.
  std::map<std::pair<std::string, std::string>, std::string> full_names_;
};

/// The same costs, with each inlined function as a function that is called zero times.
Profile with_inlined(const Profile& profile, const InlinedNames& names);

}  // namespace tallygrind::detail
