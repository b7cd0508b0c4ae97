#include "harness/python/statement.hpp"

#include "collector/child/child.hpp"
#include "harness/snippet/snippet.hpp"
#include "stats/profile/source_text.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

std::string python_text(const std::vector<Fragment>& fragments) {
  std::string text;
  for (const Fragment& fragment : fragments) {
    text.append(text.empty() ? "" : "\n").append(fragment.text);
  }
  return text;
}

}  // namespace

PythonStatement::PythonStatement(TimerOptions options, Inheritance inheritance)
    : InterpretedWorkload(options.python, Driver::snippet),
      options_(std::move(options)),
      inheritance_(std::move(inheritance)) {}

std::vector<Case> PythonStatement::list(const Conditions& conditions) {
  take(conditions);
  const Snippet snippet = Snippet::from(options_);
  parts_ = {{"global_setup", python_text(snippet.global_setup)},
            {"setup", python_text(snippet.setup)},
            {"statement", python_text(snippet.statement)}};
  Case only{this, describe_snippet(options_)};
  only.info.context = context();
  only.info.stmt = joined_text(snippet.statement);
  only.info.setup = joined_text(snippet.setup);

  Job job{.plan = {.mode = protocol::Mode::list}};
  prepare(only, job);
  const ChildStatus status = Child(job, conditions).finish();
  packages_ = join(status.all("package"), "\n");
  for (const std::string& warning : status.all(protocol::warning_key)) {
    only.info.warn(WarningCode::runtime, warning);
  }
  return {only};
}

void PythonStatement::prepare(const Case& /*chosen*/, Job& job) const {
  start_driver(job);
  job.hooks.emplace_back("packages", packages_);
  job.hooks.emplace_back("path", join(inheritance_.path, "\n"));
  job.choice.emplace_back("globals", inheritance_.globals_file);
  for (const auto& [part, text] : parts_) {
    job.choice.emplace_back(part, text);
    job.source_texts[std::string(python_snippet_file)] += text + "\n";
  }
}

}  // namespace tallygrind::detail
