#include <tallygrind/report.hpp>

#include "stats/report/result_text.hpp"
#include "stats/result/json.hpp"

namespace tallygrind {

std::string report(const Result& result, const ReportOptions& options) {
  return options.format == Format::json ? detail::to_json(result)
                                        : detail::result_text(result, options);
}

}  // namespace tallygrind
