#pragma once

#include <tallygrind/profile.hpp>

#include "stats/io/json_text.hpp"
#include "stats/profile/sites.hpp"

namespace tallygrind::detail {

/// Adds what a full result keeps of a function's sites and instructions.
void add_sites_json(Json& json, const Profile& profile, const Profile::Function& function,
                    const ImpliedSites& implied);

/// Adds the frames and sources that those refer to.
void add_frames_json(Json& json, const Profile& profile);

/// What a baseline file keeps in their place.
void add_cost_by_text_json(Json& json, const Profile& profile, const Profile::Function& function);

}  // namespace tallygrind::detail
