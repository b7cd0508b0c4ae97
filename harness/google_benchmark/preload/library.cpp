#include "harness/google_benchmark/preload/library.hpp"

#include <cstdlib>

#include "collector/runtime/hooking/directions.hpp"
#include "collector/runtime/hooking/foreign_string.hpp"
#include "harness/google_benchmark/records.hpp"

namespace tallygrind::google_benchmark {
namespace {

using namespace runtime;

const char* version() {
  const Symbol ask = hooks().symbol(version_key);
  if (!ask) return hooks().text(file_version_key);
  static std::array<char, 64> copy;
  const ForeignString answer = ask.as<ForeignString()>()();
  ForeignString::text_at(&answer).copy(copy.data(), copy.size() - 1);
  return copy[0] == 'v' ? &copy[1] : copy.data();
}

}  // namespace

constinit const ForeignLibrary library{"Google Benchmark", version};

void require_known_library() {
  // A build from a repository without tags gives a commit's name, or 0.0.0.
  char* rest = nullptr;
  const long major = std::strtol(version(), &rest, 10);
  library.require(major <= 1 || *rest != '.', "its major version");
  hooks().for_each_symbol(any_state_key, [](Symbol constructor) {
    library.require(hooks().has_symbol_at(unnamed_state_key, constructor.address) ||
                        hooks().has_symbol_at(named_state_key, constructor.address),
                    "the constructor of benchmark::State");
  });
}

}  // namespace tallygrind::google_benchmark
