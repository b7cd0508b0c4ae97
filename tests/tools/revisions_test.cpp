#include <algorithm>
#include <csignal>

#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

namespace fs = std::filesystem;

const std::string build_library = "gcc -O2 -g -shared -fPIC x.c -o libx.so";

/// Sixteen commits, c0 to c15. From `planted` on, `hot` has 7 more instructions.
class History : public Sandbox {
 public:
  explicit History(int planted, const std::vector<int>& broken = {}) {
    folder = "repo/sub dir";
    environment["GIT_CONFIG_GLOBAL"] =
        write("gitconfig", "[user]\nname = test\nemail = test@example.invalid\n");
    must_run({"git", "init", "-q", "-b", "main", ".."});
    for (int i = 0; i < 16; ++i) {
      write(folder + "/x.c",
            fmt::format("// {}\nvoid hot(void) {{ {} }}\n{}\n", i, nops(i >= planted ? 107 : 100),
                        std::ranges::count(broken, i) != 0 ? "error!" : ""));
      must_run({"git", "add", "."});
      must_run({"git", "commit", "-qm", fmt::format("change {}", i)});
      must_run({"git", "tag", fmt::format("c{}", i)});
    }
    must_run({"git", "pack-refs", "--all"});  // Or git bisect would make an empty packed-refs.
    write(folder + "/staged.txt", "staged");
    must_run({"git", "add", "."});
    write(folder + "/x.c", "uncommitted");
    write_script("repo/.git/hooks/post-checkout", "touch '" + path("repo/hook ran").string() + "'");
    before_ = snapshot();
  }

  static Words arguments(const std::string& start, const std::string& build_command,
                         const std::string& measure = "count") {
    Words words = detail::split_words("tallygrind " + start);
    detail::append(words, {"--build", build_command, "--"});
    detail::append(words, detail::split_words(measure + " --load ./libx.so --symbol hot"));
    return words;
  }

  detail::Outcome run(const std::string& start) const {
    return detail::run(command(arguments(start, build_library)));
  }
  std::string id(const std::string& tag) const {
    return must_run({"git", "rev-parse", tag}).substr(0, 40);
  }

  void check_untouched() const {
    const bool same = snapshot() == before_;
    CHECK(same);
    CHECK(leftovers().empty());
  }

 private:
  /// Every byte of the repository, its .git folder included.
  std::map<std::string, std::string> snapshot() const {
    std::map<std::string, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(path("repo"))) {
      files[entry.path()] = entry.is_regular_file() ? read(entry.path()) : "";
    }
    return files;
  }

  std::map<std::string, std::string> before_;
};

TEST_CASE("the HTML report of revs and bisect quotes the new revision") {
  const History history(9);
  const std::string start = GENERATE("revs c8 c9", "bisect c7 c11");
  CHECK_THAT(history.must_run(History::arguments(start + " --format html",
                                                 "gcc -g -shared -fPIC x.c -o libx.so")),
             has("\"// 9\""));
}

TEST_CASE("revs diffs and gates two revisions") {
  const History history(9, {3});
  const auto compared = history.run("revs c0 main");
  CHECK(compared.exit_status == 0);
  CHECK_THAT(compared.output, has("+7") && has("hot"));
  CHECK_THAT(compared.log, has("Uncommitted changes"));
  CHECK(history.run("revs c0 HEAD --check").exit_status == 3);
  CHECK(history.run("revs c0 c8 --limit 0").exit_status == 0);
  CHECK_THAT(history.run("revs c0 c3").log, has("c3 does not build") && has("x.c:3"));
  CHECK_THAT(history.run("revs c0 nowhere").log, has("\"nowhere\" is not a commit"));
  CHECK(detail::run(history.command(History::arguments("revs c0 c1", "exit 1", "count --nmber 3")))
            .exit_status == 2);
  history.check_untouched();
}

TEST_CASE("revs never measures the user's own build") {
  History history(9);
  history.write(history.folder + "/own.c", "void hot(void) {}");
  history.must_run({"gcc", "-shared", "-fPIC", "own.c", "-o", "libx.so"});
  history.environment["LD_LIBRARY_PATH"] += "/nowhere:" + history.path(history.folder).string();
  for (const std::string& library :
       {std::string("libx.so"), history.path(history.folder + "/libx.so").string()}) {
    CHECK(history
              .tallygrind({"revs", "c0", "main", "--check", "--build", build_library, "--", "count",
                           "--load", library, "--symbol", "hot"})
              .exit_status == 3);
  }
  CHECK_THAT(
      history
          .tallygrind({"revs", "c0", "c1", "--build",
                       "echo $LD_LIBRARY_PATH | grep -F \"$(pwd -P):\" && echo relocated; exit 1",
                       "--", "count", ";"})
          .log,
      has("relocated"));
}

TEST_CASE("revs takes timing runs in turns") {
  const History history(9);
  const std::string marking =
      "echo \"__attribute__((constructor)) void mark(void) { FILE* f = fopen(getenv(\\\"LOG\\\"), "
      "\\\"a\\\"); "
      "fputs(\\\"$(git describe --tags) \\\", f); fclose(f); }\" >>x.c; " +
      build_library + " -include stdio.h -include stdlib.h";
  const std::string json = history.must_run(
      History::arguments("revs c1 c2 --rounds 4 --format json", marking,
                         "time --min-run-time 0.01 --env LOG=" + history.path("log").string()));
  CHECK(history.read("log") == "c1 c2 c1 c2 c1 c2 c1 c2 ");
  CHECK(parse_json(json).at("benchmarks").items().at(0).at("time").at("processes").integers() ==
        std::vector<std::int64_t>{4, 4});
}

TEST_CASE("bisect finds the planted commit among sixteen") {
  const int planted = GENERATE(1, 11, 15);
  const History history(planted, {7, 8});
  const auto outcome = history.run("bisect c0 main --limit 0 --format json");
  CHECK(outcome.exit_status == 0);
  CHECK(parse_json(outcome.output).at("first_bad_commit").at("id").text() ==
        history.id(fmt::format("c{}", planted)));
  CHECK_THAT(outcome.log, has("skipped") && has("does not build"));
  history.check_untouched();
}

TEST_CASE("bisect blames what the first bad commit changed, and not the drift before it") {
  Sandbox sandbox;
  sandbox.environment["GIT_CONFIG_GLOBAL"] =
      sandbox.write("gitconfig", "[user]\nname = test\nemail = test@example.invalid\n");
  sandbox.must_run({"git", "init", "-q"});
  for (const auto& [drift, straw] : {std::pair(1000, 10), {1040, 10}, {1040, 30}}) {
    sandbox.write("x.c", fmt::format("void drift(void) {{ {} }}\nvoid straw(void) {{ {} }}\n"
                                     "void hot(void) {{ drift(); straw(); }}\n",
                                     nops(drift), nops(straw)));
    sandbox.must_run({"git", "add", "x.c"});
    sandbox.must_run({"git", "commit", "-qm", "change"});
  }
  const detail::JsonValue json = parse_json(sandbox.must_run(History::arguments(
      "bisect HEAD~2 HEAD --limit 5% --format json --export text=text", build_library)));
  const detail::JsonValue& benchmark = json.at("benchmarks").items().at(0);
  CHECK(benchmark.at("delta").number() == 60);
  CHECK(benchmark.at("since_parent").at("delta").number() == 20);
  CHECK(benchmark.at("blame").items().at(0).at("name").text() == "straw");
  CHECK_THAT(sandbox.read("text"), has("Likely cause: x.c:2 costs +20 ") && !has("drift") &&
                                       has("Since the good commit: Instructions rose from"));
}

TEST_CASE("bisect names no commit when it cannot know") {
  const History history(8, {7});
  const auto hidden = history.run("bisect c5 c10");
  CHECK(hidden.exit_status == 1);
  const std::string suspects = hidden.log.substr(hidden.log.find("It is one of"));
  CHECK_THAT(suspects, has("change 7") && has("change 8") && !has("change 6") && !has("change 9"));
  CHECK_THAT(history.run("bisect c0 c5").log, has("nothing to find"));
  CHECK_THAT(history.run("bisect c6 c8 --limit 7").log, has("nothing to find"));
  history.check_untouched();
}

TEST_CASE("Ctrl-C leaves the repository as it was") {
  History history(9);
  history.environment["MARK"] = history.path("mark");
  const std::string start = GENERATE("revs c0 c15", "bisect c0 c15");
  detail::Process process(history.command(History::arguments(start, "touch \"$MARK\"; sleep 400")));
  REQUIRE(eventually([&] { return fs::exists(history.path("mark")); }));
  ::kill(process.id(), SIGINT);
  CHECK_THAT(process.wait().log, has("interrupted"));
  CHECK(eventually([&] { return !is_running(history.path("mark")); }));
  history.check_untouched();
}

}  // namespace
}  // namespace tallygrind::test
