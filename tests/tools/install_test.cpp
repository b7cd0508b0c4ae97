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
    std::string bytes = detail::read_if_present(entry.path());
    // The dependencies may be below the source folder, and where they are is rightly recorded.
    if (!prefix_path().empty()) bytes = detail::replace_all(bytes, prefix_path(), "");
    CHECK_FALSE(detail::contains(bytes, source_folder().string() + "/"));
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

TEST_CASE("the .deb and the tarball each count a snippet") {
  Sandbox sandbox;
  const bool is_deb = GENERATE(false, true);
  if (is_deb && (!prefix_path().empty() || detail::find_program("dpkg-shlibdeps").empty())) return;
  sandbox.must_run({"cpack", "--config", build_folder() / "CPackConfig.cmake", "-G",
                    is_deb ? "DEB" : "TGZ", "-B", sandbox.path("made")});
  fs::remove_all(sandbox.path("made/_CPack_Packages"));
  const fs::path package = fs::directory_iterator(sandbox.path("made"))->path();
  if (is_deb) {
    CHECK_THAT(sandbox.must_run({"dpkg-deb", "-f", package, "Depends"}),
               has("valgrind") && has("libfmt"));
    sandbox.must_run({"dpkg-deb", "-x", package, "."});
    sandbox.environment["PYTHONPATH"] = sandbox.path("usr/lib/python3/dist-packages");
    sandbox.must_run({"/usr/bin/python3", "-c", "import tallygrind; tallygrind.Timer().timeit(1)"});
  } else {
    fs::create_directory(sandbox.path("usr"));
    sandbox.must_run({"tar", "-xf", package, "-C", "usr", "--strip-components=1"});
    CHECK_THAT(sandbox.must_run({"ldd", "usr/bin/tallygrind"}), has("lib/tallygrind/libfmt"));
    // As `tools/dev install` does over an earlier installation.
    sandbox.must_run({"cmake", "-DCPACK_TEMPORARY_DIRECTORY=" + sandbox.path("usr").string(), "-P",
                      source_folder() / "cmake/carried-libraries.cmake"});
    CHECK_THAT(sandbox.must_run({"ldd", "usr/bin/tallygrind"}), has("lib/tallygrind/libfmt"));
  }
  const std::string json =
      sandbox.must_run({sandbox.path("usr/bin/tallygrind"), "count", nops(9), "--format", "json"});
  CHECK(parse_result(json).benchmarks.at(0).counts->per_iteration() == 9);
  CHECK_THAT(sandbox.read("usr/share/bash-completion/completions/tallygrind"), has("complete -o"));
  CHECK_THAT(sandbox.read("usr/share/zsh/site-functions/_tallygrind"), has("#compdef"));
  CHECK_THAT(sandbox.read("usr/share/fish/vendor_completions.d/tallygrind.fish"),
             has("complete -c"));
  CHECK_THAT(sandbox.read("usr/share/man/man1/tallygrind.1"), has(".TH TALLYGRIND"));
}

TEST_CASE("FetchContent gives a consumer its targets and none of our tests or kernels") {
  const Sandbox sandbox;
  fs::copy(source_folder() / "examples/suite", sandbox.path("project"));
  sandbox.write(
      "project/CMakeLists.txt",
      detail::replace_all(
          sandbox.read("project/CMakeLists.txt"), "find_package(tallygrind REQUIRED)",
          "include(FetchContent)\nFetchContent_Declare(tallygrind GIT_REPOSITORY unused)\n"
          "FetchContent_MakeAvailable(tallygrind)"));
  sandbox.must_run({"cmake", "-S", "project", "-B", "built", "-G", "Ninja",
                    "-DCMAKE_PREFIX_PATH=" + prefix_path(),
                    "-DFETCHCONTENT_SOURCE_DIR_TALLYGRIND=" + source_folder().string()});
  CHECK_THAT(sandbox.must_run({"ninja", "-C", "built", "-t", "commands"}),
             has("tools/cli/main.cpp") && !has("/tests/support/") && !has("/kernels/copy/"));
  sandbox.must_run({"cmake", "--build", "built", "--target", "sorting"});
  CHECK_THAT(sandbox.must_run({"tallygrind", "run", "built/sorting", "--list"}), has("sort"));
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
