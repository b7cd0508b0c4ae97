#include <algorithm>

#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/suites.hpp"

// That what is measured is what the user meant.
namespace tallygrind::test {
namespace {

/// Two commits. In the second, `hot` has 40 more instructions, and the Python module more work.
class TwoRevisions : public Sandbox {
 public:
  TwoRevisions() {
    folder = "repo";
    environment["GIT_CONFIG_GLOBAL"] =
        write("gitconfig", "[user]\nname = test\nemail = test@example.invalid\n");
    must_run({"git", "init", "-q"});
    for (const int size : {10, 50}) {
      write("repo/x.c", "void hot(void) { " + nops(size) + " }");
      write("repo/src/mylib/__init__.py", fmt::format("def f(): return sum(range({}))\n", size));
      must_run({"git", "add", "."});
      must_run({"git", "commit", "-qm", "a size"});
    }
  }

  static std::string building(const std::string& library) {
    return "gcc -O2 -shared -fPIC x.c -o " + library;
  }
  detail::Outcome revs(const std::string& build, const std::string& command) const {
    Words words{"revs", "HEAD~1", "HEAD", "--limit", "0", "--rounds", "2", "--build", build, "--"};
    detail::append(words, detail::split_words(command));
    return tallygrind(words);
  }
  std::string refusal(const std::string& build, const std::string& command) const {
    const detail::Outcome outcome = revs(build, command);
    CHECK(outcome.exit_status == 1);
    return outcome.log;
  }
};

TEST_CASE("revs measures each side's own library or says which file was not") {
  TwoRevisions repository;
  const std::string shared = repository.path("libx.so");
  const std::string load = " --symbol hot --load ";
  const std::string build = TwoRevisions::building(shared);
  CHECK_THAT(repository.revs(build, "count" + load + shared).output, has("hot, +40"));
  CHECK_THAT(repository.refusal(build, "time --samples 2" + load + shared),
             has("libx.so") && has("written after its build"));
  CHECK_THAT(repository.refusal(TwoRevisions::building("libx.so.1"), "count" + load + shared),
             has("took the place of its own libx.so.1"));
  std::filesystem::remove(shared);
  CHECK_THAT(repository.refusal("test -f " + shared + " || " + build, "count" + load + shared),
             has("written by another revision's build"));

  repository.must_run({"sh", "-c",
                       "mkdir out; gcc -O2 -c x.c; ar rc out/libx.a x.o; " +
                           TwoRevisions::building("out/libx.so")});
  repository.environment["LD_LIBRARY_PATH"] = repository.path("repo/out");
  CHECK_THAT(repository.refusal("true", "count" + load + "libx.so"),
             has("lies in your working tree"));
  std::filesystem::create_symlink("repo/out/libx.a", repository.path("link.a"));
  CHECK_THAT(repository.refusal(
                 "true", "count 'hot();' --lang c --global-setup 'void hot(void);' --ldflags " +
                             repository.path("link.a").string()),
             has("out/libx.a") && has("lies in your working tree"));
}

TEST_CASE("revs refuses a Python module that is not the revision's") {
  const TwoRevisions repository;
  const std::string count =
      "count 'import mylib; mylib.f()' --lang python -n 2 --no-python-frames --env PYTHONPATH=";
  CHECK(repository.revs("true", count + "src").exit_status == 3);
  // As an editable install, and then as an ordinary one.
  std::filesystem::create_directory_symlink("repo/src", repository.path("editable"));
  CHECK_THAT(repository.refusal("true", count + repository.path("editable").string()),
             has("belongs to your working tree"));
  repository.write("site/mylib/__init__.py", "def f(): pass\n");
  CHECK_THAT(repository.refusal("true", count + repository.path("site").string()),
             has("its own src/mylib/__init__.py"));
}

TEST_CASE("revs works in another user's repository that is listed as safe") {
  TwoRevisions repository;
  // Git's own switch for this, since only root can give a folder away. It would also apply to our
  // worktrees, so they are listed too.
  repository.environment["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1";
  repository.must_run({"git", "config", "--global", "safe.directory", repository.path("repo")});
  repository.write_script("bin/git",
                          "case $PWD in " + repository.path("repo").string() +
                              "*) ;; *) unset GIT_TEST_ASSUME_DIFFERENT_OWNER;; esac\nexec " +
                              detail::find_program("git").string() + " \"$@\"");
  repository.environment["PATH"].insert(0, repository.path("bin").string() + ":");
  CHECK(repository.revs(TwoRevisions::building("libx.so"), "count --symbol hot --load ./libx.so")
            .exit_status == 3);
}

TEST_CASE("Python takes the current folder's module before an installed one") {
  const Sandbox sandbox;
  sandbox.write("site/mylib.py", "def f(): return 0\n");
  sandbox.write("mylib.py", "def f(): return sum(range(10000))\n");
  const Benchmark benchmark =
      sandbox.measure({"count", "mylib.f()", "--setup", "import mylib", "--lang", "python", "-n",
                       "2", "--env", "PYTHONPATH=site", "--no-python-frames"});
  CHECK(benchmark.counts->per_iteration() > 200'000);
  CHECK(std::ranges::count(benchmark.info.code_files, sandbox.path("mylib.py").string(),
                           &CodeFile::path) == 1);
}

TEST_CASE("a cached build is dropped when a link to a system header moves") {
  const Sandbox sandbox;
  sandbox.write("include/sub/.keep", "");
  for (const int size : {10, 20}) {
    const std::string header =
        sandbox.write(fmt::format("{}.h", size), "#define WORK " + nops(size));
    sandbox.must_run({"ln", "-sf", header, "include/sub/link.h"});
    ::usleep(50'000);  // Or the build is not cached, as one whose input has just changed.
    CHECK(sandbox
              .measure({"count", "WORK", "--global-setup", "#include <sub/link.h>", "--cxxflags",
                        "-isystem " + sandbox.path("include").string()})
              .counts->per_iteration() == size);
  }
}

TEST_CASE("a comment that is nearly a marker is refused") {
  const Sandbox sandbox;
  for (const char* marker :
       {"/* tallygrind: setup */", "/// tallygrind: setup", "// Tallygrind: Setup",
        "// tallygrind setup", "// tallygrind : global-setup", "int x; // tallygrind: statement",
        "/* tallygrind: setpu */"}) {
    sandbox.write("s.cpp", fmt::format("{}\n{}\n", marker, nops(1)));
    CHECK_THAT(sandbox.tallygrind({"count", "--file", "s.cpp"}).log,
               has("s.cpp:1: this looks like a marker"));
  }
  sandbox.write("s.cpp", "// tallygrind counts this statement\n// tallygrind::keep(x)\n" + nops(1));
  CHECK(sandbox.measure({"count", "--file", "s.cpp"}).counts->per_iteration() == 1);
}

TEST_CASE("each repeat of a suite starts the program anew") {
  const Sandbox sandbox;
  build_suite(sandbox, "suite", R"(
    #include <cstdio>
    static const long starts = [] { FILE* f = fopen("starts", "a"); fputc('.', f); long n = ftell(f); fclose(f); return n; }();
    TALLYGRIND_BENCHMARK(b) { state.measure([] { for (long i = 0; i < starts; ++i) keep(i); }); })");
  CHECK_FALSE(run_suite(sandbox, "./suite --repeats 2")["b"].counts->stable());
}

}  // namespace
}  // namespace tallygrind::test
