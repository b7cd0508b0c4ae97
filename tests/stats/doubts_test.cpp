#include <tallygrind/gate.hpp>
#include <tallygrind/report.hpp>

#include "stats/gate/project.hpp"
#include "stats/gate/rules.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/results.hpp"
#include "tests/support/sandbox.hpp"

// What the gate does with figures that it cannot be sure of.
namespace tallygrind::test {
namespace {

Comparison gate(const Benchmark& before, const Benchmark& after, const std::string& toml = "") {
  return check({{before}}, {{after}}, detail::parse_project(toml, "t.toml").gate);
}

bool is_noise(const std::string& name, const std::string& object) {
  return counted("b", fmt::format("ob={}\nfn={}\n1 5\n", object, name)).counts->denoised() == 0;
}

TEST_CASE("built-in noise is the real functions and not what begins alike") {
  CHECK(is_noise("lookdict_unicode.lto_priv.0", "libpython3.9.so.1.0"));
  CHECK(is_noise("_dl_fixup", "ld-2.31.so"));
  CHECK(is_noise("gomp_barrier_wait_end", "app"));
  CHECK(is_noise("0x0000000000020b10", "libgomp-a34b3233.so.1"));
  CHECK_FALSE(is_noise("lookdictionary()", "python3"));
  CHECK_FALSE(is_noise("lookdict", "app"));
  CHECK_FALSE(is_noise("gomp_barrier_waiter", "app"));
  CHECK_FALSE(is_noise("wait_for_path", "libompl.so.17"));
  CHECK_FALSE(is_noise("main", "ld.solver"));
  CHECK_FALSE(is_noise("main", "ld-linux-helper"));
  CHECK_FALSE(is_noise("memcpy", "ld-musl-x86_64.so.1"));
  CHECK_FALSE(is_noise("do_lookup_xml", "???"));
  CHECK_FALSE(is_noise("_dl_find_object", "ld-linux-x86-64.so.2"));
}

TEST_CASE("a large rise in noise alone is in the verdict") {
  const auto with_loader = [](int cost) {
    return counted("b", fmt::format("fn=f\n1 100\nob=ld.so.1\nfn=g\n1 {}\n", cost));
  };
  CHECK_THAT(to_string(gate(with_loader(100), with_loader(900))),
             has("Gate passed: 1 unchanged; 1 rose much in noisy symbols"));
  CHECK_THAT(to_string(gate(with_loader(100), with_loader(110))), has("Gate passed: 1 unchanged."));
}

TEST_CASE("an incomplete count fails until it is allowed by name") {
  Benchmark part = costing("b", 50);
  part.counts->complete = false;
  part.info.warn(WarningCode::incomplete, "A child was lost.");
  for (const Comparison& comparison :
       {gate(costing("b", 100), part), gate(part, costing("b", 50))}) {
    CHECK_FALSE(comparison.passed());
    CHECK_THAT(to_string(comparison),
               has("A child was lost.") && has("--allow incomplete") && !has("improved"));
  }
  CHECK(gate(costing("b", 100), part, "allow = 'incomplete'").passed());
  CHECK_FALSE(
      parse_result(report({{part}}, {.format = Format::baseline})).benchmarks[0].counts->complete);
  CHECK_FALSE(merge({{{costing("b", 50)}}, {{part}}}).benchmarks[0].counts->complete);
}

TEST_CASE("counts of different scopes are not judged") {
  const auto of = [](Scope scope) {
    Benchmark benchmark = costing("b", 100);
    benchmark.counts->scope = scope;
    return benchmark;
  };
  CHECK_FALSE(gate(of(Scope::whole_command), of(Scope::regions)).passed());
  CHECK_FALSE(gate(of(Scope::loop), of(Scope::whole_command)).passed());
  CHECK_FALSE(gate(of(Scope::foreign_profile), of(Scope::device_code)).passed());
  CHECK(gate(of(Scope::foreign_profile), of(Scope::whole_command)).passed());
  CHECK_THAT(to_string(gate(costing("b", 0), costing("b", 0))),
             has("FAILED") && has("Nothing was collected"));
}

TEST_CASE("the limit is on instructions wherever they stand and however it is named") {
  const auto with = [](int instructions) {
    Benchmark benchmark = costing("b", 0);
    benchmark.counts->profile =
        profile_of(fmt::format("events: Dr Ir\nfn=f\n1 7 {}\n", instructions));
    return benchmark;
  };
  const Comparison comparison = gate(with(100), with(150));
  CHECK(comparison.has_regression());
  CHECK(comparison.benchmarks[0].events[0].denoised.delta == 50);
  CHECK(gate(with(100), with(150), "limit = 0\nevents = { Ir = '99%' }").has_regression());
  CHECK(gate(with(100), with(150), "limit = '99%'\nevents = { Ir = 0 }").has_regression());
  CHECK(gate(with(100), with(150), "events = { Ir = '99%' }").passed());
}

TEST_CASE("a spread passes only if it cannot reach a limit") {
  const auto varying_by = [](Cost spread) {
    Benchmark benchmark = counted("b", "events: Ir Dr\nfn=f\n1 10000 5\n");
    benchmark.counts->varying = {{"f", "", 10'000, 10'000 + spread}};
    return benchmark;
  };
  CHECK(gate(varying_by(40), varying_by(40)).passed());
  CHECK_FALSE(gate(varying_by(60), varying_by(60)).passed());
  CHECK_FALSE(gate(varying_by(1), varying_by(1), "limit = 0").passed());
  CHECK_FALSE(gate(varying_by(1), varying_by(1), "functions = { f = 0 }").passed());
  CHECK_FALSE(gate(varying_by(1), varying_by(1), "events = { Dr = '1%' }").passed());
}

TEST_CASE("a time that may be over its limit or is from another CPU is inconclusive") {
  const auto taking = [](const std::vector<double>& medians, const std::string& cpu = "one") {
    return Benchmark{.info = {.name = "t", .context = {{"cpu", cpu}}}, .time = timed(medians)};
  };
  const Comparison wide =
      gate(taking({372, 496, 544, 596, 674}), taking({382, 714, 741, 817, 844}), "time = '2%'");
  CHECK_FALSE(wide.passed());
  CHECK(wide.benchmarks[0].verdict == Verdict::inconclusive);
  CHECK_THAT(to_string(wide), has("Take about 18 more processes"));
  const std::vector<double> tight{500, 501, 502, 503, 504};
  CHECK(gate(taking(tight), taking(tight), "time = '2%'").passed());
  CHECK_THAT(to_string(gate(taking(tight), taking(tight, "two"), "time = '2%'")),
             has("FAILED") && has("on different CPUs"));
}

TEST_CASE("merging keeps the warnings of shards and notices another build") {
  Result shard{{costing("a", 1)}, Shard{1, 1, "x"}};
  shard.warn(WarningCode::interrupted, "It was interrupted.");
  const Result whole = merge({shard});
  CHECK(whole.warnings == shard.warnings);
  CHECK(whole.warning_codes == shard.warning_codes);
  std::vector<Result> halves{{{costing("a", 1)}, Shard{1, 2, "x"}},
                             {{costing("b", 1)}, Shard{2, 2, "x"}}};
  for (Result& half : halves) {
    half.benchmarks[0].info.code_files = {{.name = "app", .build_id = "01"}};
  }
  CHECK(merge(halves).warnings.empty());
  halves[1].benchmarks[0].info.code_files[0].build_id = "02";
  CHECK_THAT(merge(halves).warnings.at(0), has("different builds of app"));
  Benchmark rebuilt = costing("a", 1);
  rebuilt.info.code_files = {{.name = "libx.so", .build_id = "1"}};
  const Benchmark first = rebuilt;
  rebuilt.info.code_files[0].build_id = "2";
  CHECK_THAT(all_warnings(merge({{{first}}, {{rebuilt}}}).benchmarks[0].info),
             has("different builds of libx.so"));
}

TEST_CASE("a rise that chance may explain is instability, with its cause and no culprit") {
  Benchmark before = costing("a", 1000);
  before.counts->varying = {{"f", "", 990, 1020}};
  CHECK(gate(before, costing("a", 1100)).has_regression());
  before.counts->chance.reads_clock = true;
  const Comparison doubtful = gate(before, costing("a", 1100));
  CHECK_FALSE(doubtful.has_regression());
  CHECK_FALSE(doubtful.passed());
  CHECK(doubtful.benchmarks.at(0).verdict == Verdict::inconclusive);
  CHECK(doubtful.benchmarks[0].blame.empty());
  CHECK_THAT(doubtful.benchmarks[0].findings.at(0).message, has("keeps reading a clock"));
  CHECK(gate(before, costing("a", 2000)).has_regression());
}

}  // namespace
}  // namespace tallygrind::test
