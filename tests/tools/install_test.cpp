#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE("the installed command and CMake package work on their own") {
  const Sandbox sandbox;
  sandbox.must_run({"cmake", "--install", build_folder(), "--prefix", sandbox.path("first")});
  fs::rename(sandbox.path("first"), sandbox.path("moved prefix"));
  for (const auto& entry : fs::recursive_directory_iterator(sandbox.path("moved prefix"))) {
    if (!entry.is_regular_file() || entry.path().extension() == ".a") continue;
    CAPTURE(entry.path());
    CHECK_FALSE(
        detail::contains(detail::read_if_present(entry.path()), source_folder().string() + "/"));
  }
  const std::string json = sandbox.must_run(
      {sandbox.path("moved prefix/bin/tallygrind"), "count", nops(9), "--format", "json"});
  CHECK(parse_result(json).benchmarks.at(0).counts->per_iteration() == 9);

  fs::copy(source_folder() / "examples/library", sandbox.path("consumer"));
  sandbox.must_run(
      {"cmake", "-S", "consumer", "-B", "built", "-G", "Ninja",
       "-DCMAKE_PREFIX_PATH=" + sandbox.path("moved prefix").string() + ";" + prefix_path()});
  sandbox.must_run({"cmake", "--build", "built"});
  CHECK_THAT(sandbox.must_run({sandbox.path("built/push_back")}),
             has("Median:") && has("Noisy symbols removed") && has("_int_malloc"));
}

}  // namespace
}  // namespace tallygrind::test
