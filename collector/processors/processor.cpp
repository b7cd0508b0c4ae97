#include "collector/processors/processor.hpp"

#include <algorithm>

#include "collector/system/machine.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {

const Processor& Processor::native() {
#ifdef __aarch64__
  return arm64();
#else
  return x86_64();
#endif
}

std::string Processor::model() const {
  std::vector<std::string> parts;
  for (const std::string_view field : model_fields) add_once(parts, cpu_info(field));
  return join(parts, " ");
}

std::string Processor::features() const { return cpu_info(features_field); }

std::string Processor::present_extras() const {
  const std::string all = features();
  std::vector<std::string> present;
  for (const std::string_view extra : extras) {
    if (std::ranges::count(split(all), extra) != 0) present.emplace_back(extra);
  }
  return present.empty() ? "none" : join(present, " ");
}

}  // namespace tallygrind::detail
