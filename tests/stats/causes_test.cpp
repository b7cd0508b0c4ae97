#include <fmt/format.h>

#include <algorithm>

#include "stats/causes/proof.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/results.hpp"

namespace tallygrind::test {
namespace {

using detail::Patch;

/// With one hunk for all of the file.
detail::FileChange rewritten(const std::string& path, const std::string& before,
                             const std::string& after) {
  const auto all_of = [](const std::string& text) {
    return detail::LineRange{0, static_cast<std::uint32_t>(std::ranges::count(text, '\n'))};
  };
  return {{path, path}, {before, after}, {{all_of(before), all_of(after)}}};
}

std::size_t edits_between(const std::string& path, const std::string& before,
                          const std::string& after) {
  return Patch({rewritten(path, before, after)}).edits().size();
}

TEST_CASE("comments, docstrings, white space and renamings are no edits") {
  const std::string loop =
      "int f(int n) {\n  int sum = 0;\n  for (int i = 0; i < n; ++i) sum += g(i);\n  return "
      "sum;\n}\n";
  CHECK(edits_between(
            "a.cpp", loop,
            "\xEF\xBB\xBF/* New.\n */\nint f(int count) {\r\n  int total=0; // Why.\n"
            "  for (int k = 0; k < count; ++k) total += g(k);\n  return\n    total;\n}\n") == 0);
  CHECK(edits_between("a.cpp", "void f() {\n  sink = first;\n}\n",
                      "void f() {\n  sink = second;\n}\n") == 1);
  CHECK(edits_between("a.cpp", "auto s = \"a // b\";\n", "auto s = \"a // c\";\n") == 1);
  const std::string python = "def f(xs):\n    for x in xs:\n        g(x)\n    h()\n";
  CHECK(edits_between("a.py", python,
                      "def f(items):\n    '''Some\n    words.'''\n    for y in items:  # Why.\n    "
                      "    g(y)\n    h()\n") == 0);
  CHECK(edits_between("a.py", python,
                      "def f(xs):\n    for x in xs:\n        g(x)\n        h()\n") == 1);
  CHECK(edits_between("a.json", "[1,2]\n", "[1, 2]\n") == 1);
}

TEST_CASE("an edit that is left out keeps today's names") {
  const Patch patch(
      {rewritten("a.c", "void f(void) {\n  int i = 1;\n  g(i);\n  stay();\n  h(i);\n}\n",
                 "void f(void) {\n  int k = 1;\n  g(2 * k);\n  stay();\n  h(k + 1);\n}\n")});
  REQUIRE(patch.edits().size() == 2);
  CHECK(patch.text_with(0, {1}) ==
        "void f(void) {\n  int k = 1;\n  g(k);\n  stay();\n  h(k + 1);\n}\n");
}

TEST_CASE("edits that need each other are one bundle") {
  const Patch patch(
      {rewritten("a.c", "void f(void) {\n  a();\n  b();\n  c(1);\n  stay();\n  d(1);\n}\n",
                 "void f(void) {\n  if (x) {\n  a();\n  }\n  b();\n  c(helper());\n  stay();\n  "
                 "d(2);\n}\n"),
       rewritten("a.h", "", "int helper(void);\n")});
  CHECK(bundles_of(patch) == std::vector<detail::Bundle>{{0, 1}, {2, 4}, {3}});
}

/// Thirty edits, of which a model says what they cost.
struct Thirty {
  using Model = std::function<std::optional<double>(const std::set<std::uint32_t>&)>;

  static std::string lines_with(int value) {
    std::string text;
    for (int i = 0; i < 30; ++i) text += fmt::format("key{} {}\nkept{}\n", i, value, i);
    return text;
  }

  detail::Proof prove(const Model& model, const std::vector<std::uint32_t>& suspected = {},
                      int budget = 12) const {
    std::vector<detail::Priced> inferred;
    inferred.reserve(suspected.size());
    for (const std::uint32_t edit : suspected) inferred.push_back({{edit}, {edit}, {100}});
    const auto trial = [&](const std::set<std::uint32_t>& edits) {
      const std::optional<double> cost = model(edits);
      return cost ? std::optional(std::vector{*cost}) : std::nullopt;
    };
    return detail::prove(diff({{costing("a", 1000)}}, {{costing("a", 1100)}}), patch, inferred,
                         trial, budget);
  }

  Patch patch{{rewritten("data", lines_with(1), lines_with(2))}};
};

TEST_CASE("one guilty edit among thirty is proven in one build if inferred, and in eight if not") {
  const Thirty thirty;
  for (std::uint32_t guilty = 0; guilty < 30; ++guilty) {
    CAPTURE(guilty);
    const auto model = [&](const std::set<std::uint32_t>& edits) {
      return edits.contains(guilty) ? 100 : 0;
    };
    for (const std::uint32_t suspected : {guilty, (guilty + 7) % 30}) {
      const detail::Proof proof = thirty.prove(model, {suspected});
      REQUIRE(proof.causes.size() == 1);
      CHECK(proof.causes[0].edits == detail::Bundle{guilty});
      CHECK(proof.causes[0].prices == std::vector<double>{100});
      CHECK(proof.builds <= (suspected == guilty ? 1 : 8));
    }
  }
}

TEST_CASE("edits that only cost or build together are one cause, and a budget ends the search") {
  const Thirty thirty;
  const auto edits_of = [](const detail::Proof& proof) {
    REQUIRE(proof.causes.size() == 1);
    return std::set(proof.causes[0].edits.begin(), proof.causes[0].edits.end());
  };
  const auto both = [](const std::set<std::uint32_t>& edits) {
    return edits.contains(3) && edits.contains(20) ? 100 : 0;
  };
  CHECK(edits_of(thirty.prove(both)) == std::set<std::uint32_t>{3, 20});
  CHECK(edits_of(thirty.prove([](const std::set<std::uint32_t>& edits) -> std::optional<double> {
          if (edits.contains(9) != edits.contains(10)) return std::nullopt;
          return edits.contains(9) ? 100 : 0;
        })) == std::set<std::uint32_t>{9, 10});
  CHECK(edits_of(thirty.prove([](const std::set<std::uint32_t>& edits) {
          if (edits.contains(14) != edits.contains(15)) return -900;
          return edits.contains(14) ? 100 : 0;
        })) == std::set<std::uint32_t>{14, 15});
  const detail::Proof apart = thirty.prove(
      [](const std::set<std::uint32_t>& edits) {
        return (edits.contains(3) ? 130 : 0) - (edits.contains(20) ? 30 : 0);
      },
      {3, 20});
  REQUIRE(apart.causes.size() == 2);
  CHECK(apart.causes[1].prices == std::vector<double>{-30});
  const detail::Proof stopped = thirty.prove(both, {}, 2);
  CHECK(stopped.builds == 2);
  CHECK_FALSE(stopped.is_complete);
  CHECK(stopped.causes.empty());
}

}  // namespace
}  // namespace tallygrind::test
