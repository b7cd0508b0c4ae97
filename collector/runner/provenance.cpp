#include "collector/runner/provenance.hpp"

#include <algorithm>

#include "collector/git/repository.hpp"
#include "collector/processors/processor.hpp"
#include "collector/system/machine.hpp"
#include "stats/result/conditions.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {

Context shared_context(const Conditions& conditions, const Request& request) {
  Context context = checkout_context();
  const Processor& processor = Processor::native();
  context["architecture"] = processor.name;
  context["cpu"] = processor.model();
  context["cpus"] = std::to_string(usable_cpus());
  std::vector<std::string> variables;
  variables.reserve(conditions.env.size());
  for (const auto& [name, value] : conditions.env) {
    variables.push_back(fmt::format("{}={}", name, value));
  }
  context["env"] = variables.empty() ? "none" : quote_words(variables);
  if (const auto& counting = request.counting) {
    context[method_key] = "1";
    context["cpu_extras"] = processor.present_extras();
    context["warm_up"] = counting->warm_up ? std::to_string(*counting->warm_up) : "default";
  }
  if (request.timing) context["aslr"] = randomises_addresses() ? "on" : "off";
  return context;
}

void name_compiler(Info& info) {
  std::vector<std::string> compilers;
  for (const CodeFile& file : info.code_files) {
    for (const std::string_view name : split(file.compiler, ";")) add_once(compilers, trim(name));
  }
  std::ranges::sort(compilers);
  if (!compilers.empty()) info.context.emplace("compiler", join(compilers, "; "));
}

}  // namespace tallygrind::detail
