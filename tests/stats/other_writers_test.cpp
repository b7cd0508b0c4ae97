#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

const std::string xdebug_start =
    "version: 1\ncreator: xdebug 3.2.0 (PHP 8.2.0)\ncmd: a.php\npart: 1\npositions: line\n\n"
    "events: Time_(10ns) Memory_(bytes)\n\nfl=(1) a.php\nfn=(1) work\n2 400 0\n\n";
const std::string xdebug_run =
    xdebug_start +
    "fl=(1)\nfn=(2) {main}\n1 600 0\ncfl=(1)\ncfn=(1)\ncalls=1 0 0\n3 400 0\n\nsummary: 1000 0\n\n";
const std::string banner =
    "\n==== NEW PROFILING FILE ==============================================\n";

TEST_CASE("Xdebug's runs are summed and each must reach its summary") {
  CHECK(profile_of(banner + xdebug_run + banner + xdebug_run).total()[0] == 2000);
  CHECK_THROWS_WITH(profile_of(xdebug_start), has("truncated"));
  CHECK_THROWS_WITH(profile_of(banner + xdebug_run + banner + xdebug_start), has("truncated"));
  CHECK_THROWS_WITH(profile_of(banner + xdebug_start + banner + xdebug_run),
                    has("no \"summary:\""));
}

TEST_CASE("a compressed profile is read unless it is cut short") {
  const Sandbox sandbox;
  sandbox.write("run", xdebug_run);
  sandbox.must_run({"gzip", "run"});
  CHECK(load(sandbox.path("run.gz")).benchmarks[0].counts->total() == 1000);
  const std::string bytes = sandbox.read("run.gz");
  CHECK_THROWS_WITH(load(sandbox.write("cut.gz", bytes.substr(0, bytes.size() - 4))),
                    has("cut.gz: unexpected end"));
}

TEST_CASE("a callee that is never defined is damage only from Callgrind") {
  const std::string body =
      "events: Ticks\nfl=(0) a.py\nfn=(0) main\n1 10\ncfl=(7)\ncfn=(7)\ncalls=1 0\n0 5\n";
  const Profile profile = profile_of("creator: yappi\n" + body);
  CHECK(profile.total()[0] == 10);
  CHECK(function_named(profile, "(not listed: (7))").calls == 1);
  CHECK_THROWS_WITH(profile_of("creator: callgrind-3.19.0\n" + body), has("never defined"));
}

TEST_CASE("a writer without a closing total needs no final line break") {
  const Sandbox sandbox;
  const Benchmark read = load(sandbox.write("p", "events: Hits\nfn=f\n1 25")).benchmarks[0];
  CHECK(read.counts->total() == 25);
  CHECK_THAT(all_warnings(read.info), has("nothing shows that it is whole"));
}

TEST_CASE("a call's cost that wrapped below zero counts as none") {
  const std::string start = "creator: callgrind-3.19.0\nevents: Ir Dr\nfn=f\n1 10 1\n";
  const Profile profile =
      profile_of(start + "cfn=g\ncalls=0 1\n1 18446744073709551600 3\nfn=g\n1 4 3\ntotals: 14 4\n");
  CHECK(function_named(profile, "f").callees.at(0).inclusive == Costs{0, 3});
  CHECK_THROWS(profile_of(start + "2 18446744073709551600\ntotals: 10 1\n"));
}

}  // namespace
}  // namespace tallygrind::test
