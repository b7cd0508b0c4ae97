// The tests themselves are in ci/, beside their stand-ins for the services.
#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/project.hpp"

namespace tallygrind::test {
namespace {

void run_ci_test(const std::string& name, const std::string& file = "test_services.py") {
  Project project;
  project.environment["TALLYGRIND_BUILD_DIR"] = build_folder();
  project.commit_cost(100);
  const detail::Outcome outcome = detail::run(project.command(
      {"/usr/bin/python3", "-B", "-m", "pytest", "-p", "no:cacheprovider", "-p", "no:benchmark",
       (source_folder() / "tests/tools/ci" / file).string() + "::" + name}));
  CAPTURE(outcome.output, outcome.log);
  CHECK(outcome.succeeded());
}

TEST_CASE("the GitHub action judges all of a pull request or a queue's entry") {
  run_ci_test("test_request_bases");
}
TEST_CASE("the GitHub action judges all of a push") { run_ci_test("test_push_bases"); }
TEST_CASE("the GitHub action records a push as its arguments say") { run_ci_test("test_history"); }
TEST_CASE("the GitHub action keeps the latest verdict in one comment") {
  run_ci_test("test_comments");
}
TEST_CASE("a fork's report is quoted on its own pull request") { run_ci_test("test_forks"); }
TEST_CASE("the GitHub action works in a bare container") { run_ci_test("test_container"); }
TEST_CASE("a job installs the same packages on a hit as on a miss") {
  run_ci_test("test_packages");
}
TEST_CASE("the GitLab recipe gates and records") { run_ci_test("test_gitlab"); }
TEST_CASE("the gate judges each pull request of a project's life", "[long]") {
  run_ci_test("test_life", "test_life.py");
}

}  // namespace
}  // namespace tallygrind::test
