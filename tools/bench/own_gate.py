"""tallygrind gates its own profile reader, against the baseline beside this file."""

import sys
from pathlib import Path

from comparing import write_profile
from measuring import Bench

HERE = Path(__file__).resolve().parent


def profile_reader(bench: Bench) -> None:
    write_profile(bench, 0)
    result = bench.build / "reader.json"
    baseline = HERE / "reader.baseline.json"
    bench.run([bench.tallygrind, "count", 'tallygrind::keep(tallygrind::read_profile("one.out"));',
               "--name", "read_profile", "-n", "5", "-o", result,
               "--global-setup", "#include <tallygrind/profile.hpp>",
               "--cxxflags", f"-I '{HERE.parents[1]}/stats/include'",
               "--ldflags",
               f"'{bench.build}/stats/libtallygrind_stats.a' -lfmt -lz -lutf8proc -lsimdjson"])
    gate = bench.run([bench.tallygrind, "check", baseline, result, "--format", "json",
                      "--export", "text=gate.txt"], status=None)
    change = gate.benchmarks()[0]
    if not change["passed"]:
        print((bench.folder / "gate.txt").read_text(),
              f"If that is meant: tallygrind check {baseline} {result} --accept", file=sys.stderr)
    bench.record("Our own profile reader, gated by `check`",
                 f"{change['new']:,.0f} instructions, {change['delta']:+,.0f} on its baseline",
                 "at most +1%", change["passed"])
