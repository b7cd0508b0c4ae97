#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

void run_package_tests(const std::string& group) {
  Sandbox sandbox;
  sandbox.environment["PYTHONPATH"] = build_folder() / "share/tallygrind/python";
  const detail::Outcome outcome = detail::run(sandbox.command(
      {"/usr/bin/python3", "-B", "-m", "pytest", "-p", "no:cacheprovider", "-p", "no:benchmark",
       (source_folder() / "tests/harness/package/test_package.py::").string() + group}));
  CAPTURE(outcome.output, outcome.log);
  CHECK(outcome.succeeded());
}

TEST_CASE("the Python package counts", "[long]") { run_package_tests("TestCounts"); }
TEST_CASE("the Python package saves and compares") { run_package_tests("TestResults"); }
TEST_CASE("the Python package fails cleanly") { run_package_tests("TestFailures"); }

TEST_CASE("pip installs a wheel that counts outside the checkout") {
  Sandbox sandbox;
  sandbox.environment["TALLYGRIND_BUILD_DIR"] = build_folder();
  sandbox.environment["PYTHONDONTWRITEBYTECODE"] = "1";
  sandbox.must_run({"/usr/bin/python3", "-m", "venv", "env"});
  sandbox.must_run({sandbox.path("env/bin/pip"), "install", "--no-index", source_folder()});
  CHECK(sandbox.must_run({sandbox.path("env/bin/python"), "-c",
                          "import tallygrind; print(tallygrind.Timer('asm(\"nop; nop\");', "
                          "language='c++').collect_callgrind().per_iteration())"}) == "2.0\n");
  CHECK_THAT(sandbox.must_run({sandbox.path("env/bin/tallygrind"), "count", "len('a')", "--lang",
                               "python", "--python", "env"}),
             has("Per iteration"));
}

}  // namespace
}  // namespace tallygrind::test
