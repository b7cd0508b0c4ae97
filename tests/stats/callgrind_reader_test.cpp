#include <algorithm>
#include <iostream>
#include <map>

#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

const std::string two_functions = R"(# callgrind format
version: 1
creator: callgrind-3.19.0
cmd: ./app
positions: instr line
events: Ir Dr
summary: 18446744073709551395

ob=(1) /usr/bin/app
fl=(1) main.c
fn=(1) (below main)
0x10 10 3 1
cob=(2) /lib/libm.so.6
cfi=(2) sin.c
cfn=(2) sin
calls=2 0x900 700
+4 +1 40
+2 +2 5
fi=(3) inline.h
* 90 7
cfn=(3) helper
calls=0 +5 3
* * 9
fn=(3)
jcnd=1/2 +8 +3
0x40 3
* * 9
ob=(2)
fl=(2)
fn=(2)
0x900 700 40

totals: 64 1
)";

Cost line_cost(const Profile& profile, std::string_view function, std::string_view file,
               std::uint32_t number) {
  for (const Profile::Line& line : function_named(profile, function).lines) {
    if (profile.files[line.file] == file && line.number == number) return line.self[0];
  }
  return 0;
}

TEST_CASE("a profile gives self and inclusive costs with calls and lines") {
  const Profile profile = profile_of(two_functions);
  CHECK(profile.total() == Costs{64, 1});
  CHECK(function_named(profile, "(below main)").self[0] == 15);
  CHECK(function_named(profile, "(below main)").inclusive[0] == 64);
  CHECK(function_named(profile, "sin").calls == 2);
  CHECK(profile.objects[function_named(profile, "sin").object] == "libm.so.6");
  // cob= held for one call; the cost line after calls= did not move the base; fn= ended fi=.
  CHECK(profile.objects[function_named(profile, "helper").object] == "app");
  CHECK(line_cost(profile, "(below main)", "main.c", 12) == 5);
  CHECK(line_cost(profile, "(below main)", "inline.h", 90) == 7);
  CHECK(line_cost(profile, "helper", "main.c", 3) == 9);
}

TEST_CASE("a profile reads the same with a byte order mark and CRLF") {
  CHECK(profile_of("\xEF\xBB\xBF" + detail::replace_all(two_functions, "\n", "\r\n")) ==
        profile_of(two_functions));
}

TEST_CASE("a Callgrind profile cut at any byte is refused") {
  for (std::size_t size = 0; size + 1 < two_functions.size(); ++size) {
    CAPTURE(size);
    CHECK_THROWS_WITH(profile_of(two_functions.substr(0, size)),
                      has("truncated") || has("not a Callgrind"));
  }
}

TEST_CASE("a damaged profile is refused with its line") {
  const auto damaged = [](std::string_view from, std::string_view to) {
    return profile_of(detail::replace_all(two_functions, from, to));
  };
  CHECK_THROWS_WITH(damaged("* 90 7", "* 90 8"), has("add up to 65") && has("stated 64"));
  CHECK_THROWS_WITH(damaged("* 90 7", "* 90 7x"), has("profile:20:"));
  CHECK_THROWS_WITH(damaged("* 90 7", "* 90 7 0 0"), has("more costs than events"));
  CHECK_THROWS_WITH(damaged("* 90 7", "* 90 99999999999999999999"), has("64 bits"));
  CHECK_THROWS_WITH(damaged("fn=(3)\n", "fn=(8)\n"), has("(8) is used but never defined"));
  CHECK_THROWS_WITH(damaged("+4 +1 40\n+2 +2 5\n", ""), has("no cost line"));
  CHECK_THROWS_WITH(damaged("version: 1", "version: 2"), has("only version 1"));
}

TEST_CASE("parts map events by name and share compressed names") {
  const Profile profile = profile_of(
      "creator: callgrind-3.19.0\npart: 1\ndesc: Trigger: Client Request: a\n12 b=c\nevents: Ir "
      "Dr\nfn=(1) f\n1 10 2\ntotals: 10 2\n"
      "part: 2\nevents: Dw Ir\nfn=(1)\n1 5 100\ntotals: 5 100\n");
  CHECK(profile.events == Words{"Ir", "Dr", "Dw"});
  CHECK(function_named(profile, "f").self == Costs{110, 2, 5});
}

TEST_CASE("Cachegrind files may have dots and negative counts but need their summary") {
  const std::string text = "cmd: x\nevents: Ir Dr\nfl=a.c\nfn=f\n1 . 4\n2 -3 .\n";
  CHECK(profile_of(text + "summary: -3 4\n").total() == Costs{-3, 4});
  CHECK_FALSE(profile_of(text + "summary: -3 4\n").has_calls);
  CHECK_THROWS_WITH(profile_of(text), has("truncated"));
}

TEST_CASE("one name in two objects is two functions") {
  const Profile profile = profile_of("events: Ir\nob=a\nfn=(1) f\n1 1\nob=b\nfn=(1)\n1 2\n");
  REQUIRE(profile.functions.size() == 2);
  CHECK(profile.functions[0].name == profile.functions[1].name);
  CHECK(profile.objects[profile.functions[0].object] == "b");
}

TEST_CASE("recursion does not inflate inclusive cost") {
  const Profile profile = profile_of(
      "events: Ir\nfn=main\n1 1000\ncfn=even\ncalls=1 1\n1 60\ncfn=fact\ncalls=1 1\n1 30\n"
      "fn=even\n1 30\ncfn=odd\ncalls=3 1\n1 90\nfn=odd\n1 30\ncfn=even\ncalls=2 1\n1 60\n"
      "fn=fact\n1 30\ncfn=fact\ncalls=2 1\n1 30\n");
  CHECK(function_named(profile, "main").inclusive[0] == 1090);
  CHECK(function_named(profile, "even").inclusive[0] == 60);
  CHECK(function_named(profile, "odd").inclusive[0] <= 60);
  CHECK(function_named(profile, "fact").inclusive[0] == 30);
}

void check_against_expected(const Profile& profile, const std::vector<std::string_view>& expected) {
  std::map<std::string, Cost> by_name;
  for (const Profile::Function& function : profile.functions) {
    by_name[function.name] += function.self[0];
    REQUIRE(function.inclusive[0] <= profile.total()[0]);
  }
  std::erase_if(by_name, [](const auto& entry) { return entry.second == 0; });
  const auto top =
      *std::ranges::max_element(by_name, {}, [](const auto& entry) { return entry.second; });
  const Words actual{profile.events.at(0), std::to_string(profile.total()[0]),
                     std::to_string(by_name.size()), top.first, std::to_string(top.second)};
  CHECK(actual == Words(expected.begin() + 1, expected.end()));
}

TEST_CASE("profiles from other projects match their expected figures", "[end-to-end]") {
  const char* const variable = std::getenv("TALLYGRIND_TEST_PROFILES");
  if (variable == nullptr) {
    std::cout << "SKIPPED: TALLYGRIND_TEST_PROFILES does not name a folder of profiles\n";
    return;
  }
  const std::filesystem::path folder = variable;
  const std::string table = detail::read_if_present(folder / "expected.tsv");
  const std::vector<std::string_view> rows = detail::split_lines(table);
  REQUIRE(rows.size() > 1);
  for (std::size_t i = 1; i < rows.size(); ++i) {
    const std::vector<std::string_view> expected = detail::split(rows[i], "\t");
    const std::filesystem::path file = folder / expected.at(0);
    CAPTURE(file);
    const Profile profile = read_profile(file);
    check_against_expected(profile, expected);
    CHECK(profile_of(detail::replace_all(detail::read_if_present(file), "\n", "\r\n")) == profile);
    const Sandbox sandbox;
    check_against_expected(sandbox.measure({"show", file}).counts->profile, expected);
  }
}

}  // namespace
}  // namespace tallygrind::test
