#include <thread>

#include "stats/text/strings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

/// Its compiler takes long enough over a whole snippet to make the global setup a heavy one.
class SlowHeaders : public Sandbox {
 public:
  explicit SlowHeaders(const std::string& compiler) {
    write_script("cxx", fmt::format(R"(echo "$*" >>calls
case "$*" in *-include* | *-header*) ;; *" -c "*) sleep 1.6 ;; esac
exec {} "$@")",
                                    compiler));
    write_header(5);
  }

  void write_header(int size) const {
    write("heavy.hpp", "#pragma once\n#include <map>\n#include <string>\ninline void f() { " +
                           nops(size) + " }\n");
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
  }

  Words words(const std::string& statement) const {
    write("calls", "");
    return {"count", statement, "--global-setup", "#include \"heavy.hpp\"", "--cxx", "./cxx"};
  }
  double count(const std::string& statement) const {
    return measure(words(statement)).counts->per_iteration();
  }
  bool precompiled() const { return detail::contains(read("calls"), "c++-header"); }
  bool used_it() const { return detail::contains(read("calls"), " -include"); }
};

TEST_CASE("a heavy global setup is precompiled once it is seen again") {
  const SlowHeaders sandbox(GENERATE("g++", "clang++"));
  CHECK(sandbox.count("f();") == 5);
  CHECK_FALSE(sandbox.precompiled());
  CHECK(sandbox.count("f(); f();") == 10);
  CHECK(sandbox.precompiled());

  const std::string real =
      "std::map<std::string, int> m; for (int i = 0; i < 9; ++i) m[std::to_string(i)] = i;";
  const double quick = sandbox.count(real);
  CHECK((sandbox.used_it() && !sandbox.precompiled()));
  Words clean = sandbox.words(real);
  clean.emplace_back("--no-cache");
  CHECK(sandbox.measure(clean).counts->per_iteration() == quick);
  CHECK_FALSE(sandbox.used_it());

  CHECK_THAT(sandbox.tallygrind(sandbox.words("typo();")).log, has("<stmt>:1") && !has("fatal-"));
  CHECK(sandbox.used_it());

  sandbox.write_header(7);
  CHECK(sandbox.count("f(); f();") == 14);
  CHECK_FALSE(sandbox.used_it());
}

TEST_CASE("a precompiled setup that is damaged or too large does no harm") {
  SlowHeaders sandbox("clang++");
  sandbox.environment["TALLYGRIND_CACHE_DIR"] = sandbox.path("kept");
  const bool has_room = GENERATE(true, false);
  sandbox.environment["TALLYGRIND_CACHE_MB"] = has_room ? "100" : "1";
  sandbox.count("f();");
  CHECK(sandbox.count("f(); f();") == 10);
  std::uintmax_t bytes = 0;
  for (const auto& file : std::filesystem::directory_iterator(sandbox.path("kept/builds"))) {
    bytes += file.file_size();
    if (file.path().extension() == ".h") std::filesystem::remove(file);
  }
  CHECK((bytes > 1U << 20U) == has_room);
  CHECK(sandbox.count("f(); f(); f();") == 15);
  CHECK_FALSE(sandbox.precompiled());
}

}  // namespace
}  // namespace tallygrind::test
