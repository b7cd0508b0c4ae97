#pragma once

#include <cstdint>
#include <string>

namespace tallygrind::detail {

/// Such as "426 (io_uring_enter)". One that is newer than the build's headers has only its number.
std::string describe_system_call(std::int64_t number);

}  // namespace tallygrind::detail
