#include "harness/workloads/portable_names.hpp"

#include <tallygrind/gate.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/results.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

std::string portable(const std::string& name, const std::filesystem::path& folder) {
  Info info{.name = name};
  detail::make_name_portable(info, folder);
  return info.name;
}

TEST_CASE("a name spells its checkout from the current folder, and nothing else") {
  const Sandbox sandbox;
  sandbox.write("repo/.git", "");
  const std::string top = sandbox.path("repo");
  CHECK(portable("load/" + top + "/a.json", top) == "load/./a.json");
  CHECK(portable("t[" + top + "/b/x-" + top + "/y]", top + "/b") == "t[./x-../y]");
  CHECK(portable("t[" + top + "2/x]", top) == "t[" + top + "2/x]");
  CHECK(portable("copy/src/8", "/src") == "copy/src/8");
  CHECK(portable("t[/src/a]", "/src") == "t[./a]");
  CHECK(portable("sort/8", "/") == "sort/8");
}

TEST_CASE("a baseline that has the checkout in a name is still paired") {
  const Sandbox sandbox;
  sandbox.write("x.out", "events: Ir\nfn=f\n1 100\n");
  Result before = load(sandbox.path("x.out"));
  before.benchmarks[0].info.name = "t[/home/project/a.json]";
  before.benchmarks[0].info.named = true;
  Result after = before;
  detail::make_name_portable(after.benchmarks[0].info, "/home/project");
  REQUIRE(after.benchmarks[0].info.name == "t[./a.json]");
  CHECK(check(before, after).passed());
}

}  // namespace
}  // namespace tallygrind::test
