#pragma once

#include "collector/tool/processor.hpp"
#include "collector/tool/records.hpp"
#include "collector/tool/symbols.hpp"

/// What calls of the C library's allocator and its string and memory routines ask for, and what
/// they cost. The first is the program's doing. The second also follows from addresses.
namespace tallygrind::tool {

/// For a call that has returned.
void add_request(Function& routine, const Arguments& arguments, Addr result, Count cost);
/// The same for one that is not counted.
void skip_request(const Function& routine, const Arguments& arguments, Addr result);

/// Gives each group of requests since the last time, and forgets it.
using TakeRequests = void(const Function& routine, tally::Requests group);
void take_requests(TakeRequests* take);

}  // namespace tallygrind::tool
