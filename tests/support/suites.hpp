#pragma once

#include "tests/support/sandbox.hpp"

namespace tallygrind::test {

/// Defines NOPS(n) for the sources below.
inline const std::string nops_macro =
    "#define NOPS(n) asm volatile(\".rept \" #n \"\\nnop\\n.endr\")\n";

/// Compiles `source` and links it with tallygrind::main, as `name`.
void build_suite(const Sandbox& sandbox, const std::string& name, const std::string& source,
                 const std::string& command = "g++ -O2");

/// An installation that `tools/dev extras` has made. Empty, with a skip, if `variable` is not set.
std::filesystem::path prefix_named_by(const char* variable);

struct SuiteOutcome {
  detail::Outcome outcome;
  Result result;

  /// Throws if there is none.
  const Benchmark& operator[](const std::string& name) const;
  double count(const std::string& name) const;
};

/// `arguments` are split as by a shell.
SuiteOutcome run_suite(const Sandbox& sandbox, const std::string& arguments);

}  // namespace tallygrind::test
