#include "tests/support/suites.hpp"

#include <cstdlib>
#include <tallygrind/error.hpp>

#include "stats/text/words.hpp"
#include "tests/support/locations.hpp"

namespace tallygrind::test {

void build_suite(const Sandbox& sandbox, const std::string& name, const std::string& source,
                 const std::string& command) {
  sandbox.write(name + ".cpp", "#include <tallygrind/suite.hpp>\nusing namespace tallygrind;\n" +
                                   nops_macro + source);
  Words words = detail::split_words(command + " -std=c++20 -gdwarf-4 -g1 -pthread -Wall -Werror");
  detail::append(words, {"-I", source_folder() / "harness/include", "-I",
                         source_folder() / "collector/include", name + ".cpp",
                         build_folder() / "harness/libtallygrind_main.a", "-o", name});
  sandbox.must_run(words);
}

std::filesystem::path prefix_named_by(const char* variable) {
  const char* const prefix = std::getenv(variable);
  return skip_if(prefix == nullptr, variable) || prefix == nullptr ? "" : prefix;
}

const Benchmark& SuiteOutcome::operator[](const std::string& name) const {
  for (const Benchmark& benchmark : result.benchmarks) {
    if (benchmark.info.name == name) return benchmark;
  }
  throw Error(fmt::format("there is no benchmark {}:\n{}", name, outcome.log));
}

double SuiteOutcome::count(const std::string& name) const {
  const Benchmark& benchmark = (*this)[name];
  if (!benchmark.counts) throw Error(fmt::format("{} has no counts: {}", name, benchmark.reason));
  return benchmark.counts->per_iteration();
}

SuiteOutcome run_suite(const Sandbox& sandbox, const std::string& arguments) {
  const detail::Outcome outcome =
      sandbox.tallygrind(detail::split_words("run --format json " + arguments));
  return {outcome, outcome.output.empty() ? Result() : parse_result(outcome.output)};
}

}  // namespace tallygrind::test
