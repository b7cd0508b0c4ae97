#pragma once

#include <functional>
#include <nlohmann/json.hpp>

/// Slow to compile, so only the files that write JSON include this.
namespace tallygrind::detail {

using Json = nlohmann::ordered_json;

/// Results are diffed in git, so each object in an array gets one line. Whole numbers get no
/// fraction, and bytes that are not UTF-8 are spelt out.
std::string json_text(const Json& json);

/// The same for `top` with a last key "benchmarks". They are made one at a time, since together
/// they can hold millions of values.
std::string json_text(Json top, std::size_t count,
                      const std::function<Json(std::size_t)>& make_benchmark);

}  // namespace tallygrind::detail
