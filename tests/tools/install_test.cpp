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

TEST_CASE("a consumer's suite is gated by CTest") {
  const Sandbox sandbox;
  sandbox.must_run({"cmake", "--install", build_folder(), "--prefix", sandbox.path("prefix")});
  fs::copy(source_folder() / "examples/suite", sandbox.path("my project"));
  sandbox.must_run(
      {"cmake", "-S", "my project", "-B", "built", "-G", "Ninja",
       "-DCMAKE_PREFIX_PATH=" + sandbox.path("prefix").string() + ";" + prefix_path()});
  const auto gate = [&] {
    sandbox.must_run({"cmake", "--build", "built"});
    return detail::run(sandbox.command({"ctest", "--test-dir", "built", "--output-on-failure"}));
  };
  CHECK_THAT(gate().output, has("There is no baseline"));
  sandbox.must_run({"cmake", "--build", "built", "--target", "sorting-accept"});
  CHECK(gate().succeeded());
  sandbox.write("my project/sorting.cpp",
                detail::replace_all(sandbox.read("my project/sorting.cpp"), "tallygrind::keep(",
                                    nops(1) + "tallygrind::keep("));
  const detail::Outcome failed = gate();
  CHECK_FALSE(failed.succeeded());
  CHECK_THAT(failed.output, has("FAIL find/type=double/n=256") && !has("FAIL sort"));
}

}  // namespace
}  // namespace tallygrind::test
