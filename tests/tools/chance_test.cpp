#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

class Programs : public Sandbox {
 public:
  void build(const std::string& body) const {
    write("app.cpp", R"(
      #include <fcntl.h>
      #include <sys/random.h>
      #include <sys/stat.h>
      #include <unistd.h>
      #include <chrono>
      #include <cstdlib>
      #include <random>
      using namespace std::chrono;
      void spin(unsigned long n) { while (n--) asm volatile(""); }
      int main() { unsigned drawn = 0; )" +
                         body + " }");
    must_run(detail::split_words("g++ -O2 -g -w app.cpp -o app"));
  }
  Benchmark count() const { return measure({"exec", "--", "./app"}); }
};

TEST_CASE("work until a clock says stop is unstable") {
  const Programs programs;
  programs.build(
      "for (auto end = steady_clock::now() + 50ms; steady_clock::now() < end;) spin(1000);");
  for (const char* file : {"old.json", "new.json"}) {
    CHECK_THAT(programs.tallygrind({"exec", "-o", file, "--", "./app"}).log,
               has("Unstable: it keeps reading a clock"));
  }
  const detail::Outcome gate =
      programs.tallygrind({"check", "old.json", "new.json", "--limit", "0"});
  CHECK_THAT(gate.output, has("Unstable"));
  CHECK(programs.measure({"show", "old.json"}).counts->chance.reads_clock);
  CHECK(programs.measure({"exec", "--repeats", "1", "--", "./app"}).counts->repeats.size() == 1);
}

TEST_CASE("each way of drawing randomness is noticed") {
  const Programs programs;
  for (const std::string draw : {"getrandom(&drawn, 4, 0);", "drawn = std::random_device()();",
                                 R"(read(open("/dev/urandom", O_RDONLY), &drawn, 4);)"}) {
    CAPTURE(draw);
    programs.build(draw + "spin(drawn % 10000000);");
    const Benchmark drawing = programs.count();
    CHECK_FALSE(drawing.counts->stable());
    CHECK_THAT(all_warnings(drawing.info), has("draws real randomness"));
  }
}

TEST_CASE("code is counted again only if it may depend on chance") {
  const Programs programs;
  programs.build(R"(steady_clock::now(); char name[] = "XXXXXX"; close(mkstemp(name));
                    void* volatile block = malloc(10);)");
  CHECK(programs.count().counts->repeats.size() == 1);
  programs.build("for (int i = 0; i < 100; ++i) steady_clock::now();");
  const Benchmark glancing = programs.count();
  CHECK(glancing.counts->repeats.size() == 2);
  CHECK(glancing.counts->stable());
  const Benchmark snippet = programs.measure(
      {"count", "--global-setup", "#include <random>", "--setup", "std::random_device device;",
       "for (unsigned n = device() % 100000; n--;) tallygrind::keep(n);"});
  CHECK_FALSE(snippet.counts->stable());
}

TEST_CASE("a command that cannot run twice keeps its first count") {
  const Programs programs;
  programs.build(R"(getrandom(&drawn, 4, 0); return mkdir("made", 0700);)");
  const Benchmark once = programs.count();
  CHECK(once.counts->repeats.size() == 1);
  CHECK_THAT(all_warnings(once.info), has("That is not known, since the run failed"));
}

TEST_CASE("a command that leaves less to do for a later run keeps its first count") {
  const Programs programs;
  programs.build(R"(getrandom(&drawn, 4, 0); if (mkdir("cache", 0700) == 0) spin(1000000);)");
  const Benchmark first = programs.count();
  CHECK(first.counts->per_iteration() > 2'000'000);
  CHECK(first.counts->stable());
  CHECK_THAT(all_warnings(first.info), has("left less to do"));
}

}  // namespace
}  // namespace tallygrind::test
