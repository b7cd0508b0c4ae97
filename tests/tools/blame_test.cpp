#include <tallygrind/gate.hpp>
#include <tallygrind/report.hpp>

#include "stats/text/strings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

const std::string words_source = R"(#include <algorithm>
#include <cmath>
#include <string>
#include <vector>
static inline int weight(char c) {
  return c * 3;
}
std::vector<std::string> split(const std::string& text) {
  std::vector<std::string> words;
  for (size_t at = 0; at < text.size();) {
    size_t end = std::min(text.find(' ', at), text.size());
    std::string word = text.substr(at, end - at);
    words.push_back(std::move(word));
    at = end + 1;
  }
  return words;
}
__attribute__((noinline)) int spin(int times) {
  for (int i = 0; i < times; ++i) asm volatile("nop");
  return times;
}
int score(const std::string& text) {
  auto words = split(text);
  std::sort(words.begin(), words.end());
  int sum = spin(text.size() / 8);
  for (const auto& word : words) {
    sum += word.size();
    for (char c : word) sum += weight(c);
  }
  return sum;
}
)";

/// Leaves the result in `file` too.
Result count_words(const Sandbox& sandbox, const std::string& source, const std::string& compiler,
                   const std::string& file) {
  sandbox.write("words.cpp", source);
  const char* const setup =
      "std::string text; for (int i = 0; i < 34; ++i) "
      "text += std::to_string(i * 7919 % 101) + \"-and-a-rather-long-word \";";
  return {{sandbox.measure({"count", "tallygrind::keep(score(text));", "--global-setup",
                            "#include <string>\nint score(const std::string&);", "--setup", setup,
                            "--ldflags", "words.cpp", "--cxx", compiler, "--name", "words", "-o",
                            file})}};
}

/// Two new lines come first, so that every old line has moved.
std::string edited(std::string_view from, std::string_view to) {
  REQUIRE_THAT(words_source, has(std::string(from)));
  return "// A comment.\n\n" + detail::replace_all(words_source, from, to);
}

Result as_baseline(const Result& result) {
  return parse_result(report(result, {.format = Format::baseline}));
}

TEST_CASE("a planted change is blamed on its line") {
  struct Plant {
    const char* from;
    const char* to;
    const char* sentence;
  };
  const Sandbox sandbox;
  const std::string compiler = GENERATE("g++", "clang++");
  const Result before = count_words(sandbox, words_source, compiler, "old.json");
  for (const auto& [from, to, sentence] :
       {Plant{"std::move(word)", "word", "split at words.cpp:15, +*, in 34 more calls of malloc"},
        {"c * 3", "c % 7 + c * c", "weight at words.cpp:8, +"},
        {"std::sort(",
         "std::partial_sort(words.begin(), words.end(), words.end()); std::stable_sort(",
         "score at words.cpp:26, +*, in *partial_sort"},
        {"std::sort(", "std::stable_sort(", "score at words.cpp:26, +*, in *stable_sort"},
        {"+= word.size()", "+= std::cbrt(word.size())",
         "score at words.cpp:29, +*, in 34 more calls of *"},
        {"size() / 8", "size() / 2", "score at words.cpp:27, +*, in spin"}}) {
    const Result after = count_words(sandbox, edited(from, to), compiler, "new.json");
    for (const Result& old_side : {before, as_baseline(before)}) {
      const Comparison comparison = check(old_side, after, {{{.limit = Limit::parse("0")}}});
      const BenchmarkDiff& diff = comparison.benchmarks.at(0);
      const std::string message = diff.findings.at(0).message;
      CAPTURE(compiler, to, message);
      CHECK(detail::glob_match(fmt::format("* To blame: {}*", sentence), message));
      CHECK(diff.blame.at(0).delta > 0.8 * diff.events[0].denoised.delta);
      CHECK(diff.call_path.at(0) == "(statement)");
    }
  }
}

TEST_CASE("every format and annotate name the same line, without the binaries") {
  const Sandbox sandbox;
  count_words(sandbox, words_source, "g++", "old.json");
  count_words(sandbox, edited("std::move(word)", "word"), "g++", "new.json");
  const auto printed = [&](Words words) {
    words.insert(words.end(), {"old.json", "new.json"});
    return sandbox.tallygrind(words).output;
  };
  for (const char* format : {"text", "markdown", "junit", "html", "csv"}) {
    for (const char* command : {"diff", "check"}) {
      CHECK_THAT(printed({command, "--format", format}), has("words.cpp:15"));
    }
  }
  const detail::JsonValue json = parse_json(printed({"diff", "--format", "json"}));
  const detail::JsonValue& benchmark = json.at("benchmarks").items().at(0);
  const detail::JsonValue& blame = benchmark.at("blame").items().at(0);
  CHECK(blame.at("line").number() == 15);
  CHECK(blame.at("into").at("more_calls").number() == 34);
  CHECK(benchmark.at("allocations").at("delta").number() == 34);

  const std::string annotated = printed({"annotate"});
  CHECK_THAT(annotated, has("* 15      words.push_back(word);") && !has("/usr/include"));
  // The old result still finds the lines that the edit has left alone.
  CHECK_THAT(sandbox.tallygrind({"annotate", "old.json", "--function", "split"}).output,
             has("12      std::string word = ") && has("13  (this line has changed since"));
  CHECK_THAT(sandbox.tallygrind({"annotate", "new.json", "--asm"}).log, has("--cycles"));
  CHECK_THAT(sandbox.tallygrind({"annotate", "new.json", "--function", "nope"}).log,
             has("no function that matches"));
}

TEST_CASE("old lines are matched by their text") {
  const Sandbox sandbox;
  const auto count = [&](const std::string& middle, const char* file) {
    sandbox.write("f.c",
                  fmt::format("void f(void) {{\n{}\n{}\n{}\n}}\n", nops(10), middle, nops(30)));
    return Result{{sandbox.measure({"count", "f();", "--lang", "c", "--global-setup",
                                    "void f(void);", "--ldflags", "f.c", "-o", file})}};
  };
  const Result before = count("int unused;\n" + nops(20), "old.json");
  const auto rows = [&](const Result& after) {
    std::string text;
    const Comparison comparison = diff(before, after, {.by = Grouping::line});
    for (const DiffRow& row : comparison.benchmarks.at(0).rows) {
      text += fmt::format("{} {};", detail::file_name(row.name), row.cost.delta);
    }
    return text;
  };
  CHECK(rows(count("int unused;", "new.json")) == "f.c:4 (removed) -20;");
  CHECK(rows(count(nops(7) + "\n// Why.\n\nint unused;\n" + nops(20), "new.json")) == "f.c:3 7;");
  CHECK(rows(count("long unused;\n" + nops(25), "new.json")) == "f.c:4 5;");
  CHECK_THAT(sandbox.tallygrind({"annotate", "old.json", "new.json"}).output,
             has("* 3  long unused;"));
}

TEST_CASE("a function is one row whether or not it was inlined") {
  const Sandbox sandbox;
  const std::string compiler = GENERATE("g++", "clang++");
  const auto count = [&](const char* attribute, int work) {
    return Result{{sandbox.measure(
        {"count", "outer();", "--cxx", compiler, "--global-setup",
         fmt::format("__attribute__(({})) static inline void leaf(int) {{\n{}\n}}\n"
                     "__attribute__((noinline)) void outer() {{\nleaf(1);\n{}\n}}",
                     attribute, nops(work), nops(5))})}};
  };
  const Result before = count("noinline", 100);
  const Result after = count("always_inline", 140);
  const BenchmarkDiff change = diff(before, after, {.by = Grouping::inlined}).benchmarks.at(0);
  CHECK(change.rows.at(0).name == "leaf(int)");
  CHECK(change.rows[0].presence == DiffRow::Presence::both);
  CHECK(change.rows[0].cost.before == 101);
  CHECK(change.rows[0].cost.after == 140);
  CHECK(change.blame.at(0).name == "leaf(int)");
  CHECK(change.blame[0].line == 2);
  CHECK_THAT(report(after, {.format = Format::folded}), has("outer();leaf 14000\n"));
  CHECK_THAT(report(diff(as_baseline(before), after, {.by = Grouping::inlined})),
             has("does not say what was inlined"));
}

}  // namespace
}  // namespace tallygrind::test
