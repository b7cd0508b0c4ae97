#include <tallygrind/error.hpp>

#include "stats/profile/symbols.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

TEST_CASE("function counts add and subtract and scale") {
  const FunctionCounts a({{"f", "x", 10, 1}, {"g", "x", 30, 2}, {"f", "y", 5, 1}});
  const FunctionCounts b({{"f", "x", 10, 1}, {"h", "x", 4, 1}});
  CHECK(a[0].name == "g");
  CHECK((a + b).sum() == 59);
  CHECK(a - b == FunctionCounts({{"g", "x", 30, 2}, {"f", "y", 5, 1}, {"h", "x", -4, -1}}));
  CHECK((a - a).empty());
  CHECK((2 * a)[0] == FunctionCount{"g", "x", 60, 4});
  CHECK((a / 4).sum() == 11.25);
  CHECK(a.filter([](const FunctionCount& row) { return row.name == "f"; }).sum() == 15);
  CHECK(a.transform([](const std::string&) { return "all"; })[0] ==
        FunctionCount{"all", "x", 40, 3});
  CHECK_THROWS_AS(a + FunctionCounts({{"f", "x", 1, 1}}, true), UsageError);
  CHECK_THROWS_AS(a / 0, UsageError);
  CHECK_THAT(fmt::format("{}", a), has("45") && has("(total)"));
}

TEST_CASE("noise is the loader and waits and look-ups but not the allocator or thread-locals") {
  CallgrindStats stats{
      .number = 10,
      .profile = profile_of(
          "events: Ir\nob=/lib/ld-linux-x86-64.so.2\nfn=_dl_fixup\n1 1\nfn=__tls_get_addr\n1 1000\n"
          "ob=libgomp.so.1\nfn=0x0000000000001234\n1 2\nfn=GOMP_parallel\n1 2000\n"
          "ob=python3\nfn=lookdict_unicode\n1 4\nob=libc.so.6\nfn=malloc\n1 "
          "4000\nob=libx.so.2\nfn=int ns::log<int>(int)\n1 8000\n"),
      .baseline_profile = profile_of("events: Ir\nfn=loop\n1 30\n")};
  CHECK(stats.total() == 15007);
  CHECK(stats.denoised() == 15000);
  CHECK(stats.per_iteration() == 1497);
  CHECK(stats.noisy_symbols().sum() == 7);
  CHECK(stats.stats({.denoise = true}).sum() == 15000);
  CHECK_THAT(to_string(stats),
             has("the dynamic loader") && has("_dl_fixup") && has("OpenMP waits"));
  for (const char* pattern : {"ns::log", "*log<*", "libx.so", "libx*:ns::*"}) {
    stats.noise = {pattern};
    CHECK(stats.denoised() == 7000);
  }
  CHECK_THROWS_WITH(stats.total("D1mr"), has("Simulating the caches"));
}

TEST_CASE("standard names drop only what differs between builds") {
  using detail::standard_name;
  for (const char* name : {"f(int)'2", "f(int)'2'main", "f(int)'g(char)", "f(int) [clone .isra.0]",
                           "f(int) [clone .part.0] [clone .cold]", "f(int) [clone .llvm.123456]",
                           "f(int) [clone .constprop.0.isra.0]'3", "f(int)@@LIB_1.2"}) {
    CHECK(standard_name(name) == "f(int)");
  }
  CHECK(standard_name("parse.part.0.cold") == "parse");
  CHECK(standard_name("operator<(A, A)'2") == "operator<(A, A)");
  CHECK(standard_name("f() [clone ._omp_fn.0]") == "f()._omp_fn.0");
  for (const char* name : {"f<1>(char)", "X::'lambda'()::operator()()",
                           "<method 'read' of 'file' objects>", "Integer::-@", "main.func1.2"}) {
    CHECK(standard_name(name) == name);
  }
  CHECK(standard_name("0x00000000000010c0'2") == detail::unnamed_code);
  for (const char* object : {"libx.so", "libx.so.1.2", "libx-2.31.so", "libx-3f9a01bc.so.1"}) {
    CHECK(detail::standard_object(object) == "libx.so");
  }
  CHECK(detail::standard_object("app-2") == "app-2");
}

TEST_CASE("long names are shortened from the inside") {
  const std::string name =
      "void ns::sort<std::vector<std::pair<int, long>, std::allocator<std::pair<int, long> > > "
      ">(int, char)";
  CHECK(detail::short_name(name, 200) == name);
  CHECK(detail::short_name(name, 50) == "void ns::sort<std::vector<...> >(int, char)");
  CHECK(detail::short_name(name, 30) == "void ns::sort<...>(...)");
  CHECK(detail::short_name(name, 10) == "...::sort<...>(...)");
  CHECK(detail::short_name("decltype (a(b)) ns::visit<long>(long)", 30) == "ns::visit<long>(long)");
  CHECK(detail::short_name("std::ostream& ns::operator<< <int>(int)", 30) ==
        "ns::operator<< <int>(int)");
  CHECK(detail::bare_name(name) == "ns::sort");
  CHECK(detail::bare_name("(anonymous namespace)::A<int>::operator()(int) const") ==
        "(anonymous namespace)::A::operator()");
}

TEST_CASE("delta cancels clones and keeps inclusive cost from doubling") {
  const CallgrindStats before{
      .profile = profile_of("events: Ir\nfn=main\n1 1\ncfn=f\ncalls=2 1\n1 20\nfn=f\n1 20\n")};
  const CallgrindStats after{
      .profile = profile_of("events: Ir\nfn=main\n1 1\ncfn=f\ncalls=2 1\n1 27\nfn=f\n1 "
                            "4\ncfn=f.part.0\ncalls=2 1\n1 23\nfn=f.part.0\n1 23\n")};
  CHECK(after.delta(before) == FunctionCounts({{"f", "", 7, 0}}));
  CHECK(after.delta(before, {.inclusive = true}) ==
        FunctionCounts({{"f", "", 7, 0}, {"main", "", 7, 0}}, true));
  CallgrindStats longer = after;
  longer.number = 2;
  CHECK_THROWS_AS(longer.delta(before), UsageError);
}

TEST_CASE("a measurement gives quartiles and honest digits") {
  const Measurement steady{.processes = {{100, {1001, 1002, 1003, 1004, 1005}}}};
  CHECK(steady.median_ns() == 1003);
  CHECK(steady.iqr_ns() == 2);
  CHECK_FALSE(steady.is_noisy());
  CHECK_THAT(to_string(steady),
             has("Median: 1.00 us") && has("5 measurements, 100 runs per measurement, 1 thread"));
  const Measurement wild{.processes = {{1, {100, 200, 437, 700, 900}}}};
  CHECK(wild.is_noisy());
  CHECK(wild.significant_figures() == 1);
  CHECK_THAT(to_string(wild), has("Median: 400 ns") && has("(200 ns to 700 ns)"));
  CHECK_THROWS_AS(Measurement().median_ns(), Error);
}

}  // namespace
}  // namespace tallygrind::test
