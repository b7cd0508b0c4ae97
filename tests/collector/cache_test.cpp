#include "collector/compile/cache.hpp"

#include <deque>

#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

namespace fs = std::filesystem;

/// Counts through a wrapper around the real compiler that notes each compilation.
class Project : public Sandbox {
 public:
  explicit Project(const std::string& compiler = "g++") {
    write_script("cxx",
                 "case \" $* \" in *' -c '*) echo >>compiled;; esac\nexec " + compiler + " \"$@\"");
  }

  double count(const std::string& statement, const Words& options) const {
    ::usleep(30'000);  // A build of files changed within the same clock tick is not cached.
    Words arguments{"count", statement, "--cxx", "./cxx"};
    detail::append(arguments, options);
    return measure(arguments).counts->per_iteration();
  }
  std::size_t compilations() const { return read("compiled").size(); }
};

TEST_CASE("an edited or shadowed header is never stale", "[end-to-end]") {
  const Project project(GENERATE("g++", "clang++"));
  const Words options{"--global-setup", "#include <lib/outer.h>", "--cxxflags",
                      "-Ifirst '-Isec ond$'"};
  project.write(
      "sec ond$/lib/outer.h",
      "#include <lib/inner.h>\n#if __has_include(<extra.h>)\n#include <extra.h>\n#endif\n");
  const fs::path inner = project.write("sec ond$/lib/inner.h", "#define WORK " + nops(1));
  CHECK(project.count("WORK", options) == 1);
  project.write("result.json", "");
  CHECK(project.count("WORK", options) == 1);
  CHECK(project.compilations() == 1);

  const auto stamp = fs::last_write_time(inner);
  project.write("sec ond$/lib/inner.h", "#define WORK " + nops(2));
  fs::last_write_time(inner, stamp);
  CHECK(project.count("WORK", options) == 2);
  project.write("first/lib/inner.h", "#define WORK " + nops(3));
  CHECK(project.count("WORK", options) == 3);
  project.write("first/extra.h", "#undef WORK\n#define WORK " + nops(4));
  CHECK(project.count("WORK", options) == 4);
}

TEST_CASE("a rebuilt library is linked again without compiling again", "[end-to-end]") {
  const Project project;
  const Words options{"--global-setup", "void f();", "--ldflags", "-La -Lb -lf"};
  const auto build = [&](const std::string& folder, int size, bool shared) {
    project.write(folder + "/f.cpp", "void f() { " + nops(size) + " }");
    project.must_run({"g++", "-O2", "-fPIC", "-fcf-protection=none", shared ? "-shared" : "-c",
                      folder + "/f.cpp", "-o", folder + (shared ? "/libf.so" : "/f.o")});
    if (!shared) project.must_run({"ar", "rc", folder + "/libf.a", folder + "/f.o"});
  };
  build("b", 10, false);
  CHECK(project.count("f();", options) == 12);
  build("b", 20, false);
  CHECK(project.count("f();", options) == 22);
  build("a", 30, false);
  CHECK(project.count("f();", options) == 32);
  build("a", 40, true);
  CHECK(project.count("f();", options) >= 43);
  CHECK(project.compilations() == 1);
}

TEST_CASE("source files and response files among the flags are tracked", "[end-to-end]") {
  const Project project;
  const Words options{"--global-setup", "void f();", "--cxxflags", "@flags", "--ldflags", "f.cpp"};
  project.write("f.cpp", "#include \"f.h\"\nvoid f() { WORK }");
  project.write("f.h", "#define WORK " + nops(10));
  project.write("flags", "-fcf-protection=none -DTWICE=0");
  CHECK(project.count("f(); if (TWICE) f();", options) == 12);
  project.write("f.h", "#define WORK " + nops(20));
  CHECK(project.count("f(); if (TWICE) f();", options) == 22);
  project.write("flags", "-fcf-protection=none -DTWICE=1");
  CHECK(project.count("f(); if (TWICE) f();", options) == 44);
}

TEST_CASE("headers of assembly files named in a response file are tracked", "[end-to-end]") {
  const Project project;
  project.write("f.S", "#include \"n.h\"\n.globl f\nf:\n.rept N\nnop\n.endr\nret\n");
  project.write("sources", "f.S");
  for (const int size : {5, 50}) {
    project.write("n.h", fmt::format("#define N {}\n", size));
    CHECK(project.count("f();", {"--global-setup", "extern \"C\" void f();", "--ldflags",
                                 "@sources"}) == size + 2);
  }
}

TEST_CASE("the cache keeps to its bound and drops the least recently used") {
  const Sandbox sandbox;
  const detail::BuildCache cache(sandbox.path(), 35'000);
  for (const char* key : {"a", "b", "c", "d"}) {
    cache.store(key, {}, std::string(10'000, *key));
    ::usleep(20'000);
    CHECK(cache.find("a") == std::string(10'000, 'a'));
    ::usleep(20'000);
  }
  CHECK_FALSE(cache.find("b"));
  CHECK(cache.find("c"));
  for (const auto& entry : fs::directory_iterator(cache.folder())) {
    fs::resize_file(entry.path(), 5000);
  }
  CHECK_FALSE(cache.find("a"));
}

TEST_CASE("concurrent runs share a cache that keeps evicting", "[end-to-end]") {
  Sandbox sandbox;
  sandbox.environment["TALLYGRIND_CACHE_MB"] = GENERATE("0", "100");
  std::deque<detail::Process> runs;
  for (int i = 0; i < 8; ++i) {
    runs.emplace_back(
        sandbox.command({"tallygrind", "count", nops(1 + i % 2), "--format", "json"}));
  }
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const detail::Outcome outcome = runs[i].wait();
    CHECK(outcome.log.empty());
    CHECK(parse_result(outcome.output).benchmarks.at(0).counts->per_iteration() ==
          static_cast<double>(1 + i % 2));
  }
}

TEST_CASE("without a usable cache the count is right and a warning says so", "[end-to-end]") {
  Sandbox sandbox;
  sandbox.environment["TALLYGRIND_CACHE_DIR"] = sandbox.write("a-file", "");
  const Benchmark benchmark = sandbox.measure({"count", nops(3)});
  CHECK(benchmark.counts->per_iteration() == 3);
  CHECK_THAT(all_warnings(benchmark.info), has("not cached") && has("TALLYGRIND_CACHE_DIR"));
}

}  // namespace
}  // namespace tallygrind::test
