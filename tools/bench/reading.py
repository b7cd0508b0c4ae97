"""Reading a large profile: one of the C++ compiler at work."""

import re
import shutil
import sys
from pathlib import Path

from measuring import Bench

SOURCE = """
#include <map>
#include <string>
int count(std::map<std::string, int>& seen, const char* word) { return ++seen[word]; }
"""
SMALLEST = 30_000_000


def profile_compiler(bench: Bench, *options: str) -> Path:
    (bench.folder / "input.cpp").write_text(SOURCE)
    bench.run(["g++", "-E", "input.cpp", "-o", "input.ii"])
    compiler = bench.run(["g++", "-print-prog-name=cc1plus"]).output.strip()
    bench.run(["valgrind", "--tool=callgrind", "--dump-instr=yes", *options,
               "--callgrind-out-file=compiler.out",
               compiler, "-quiet", "-O2", "-fpreprocessed", "input.ii", "-o", "input.s"])
    return bench.folder / "compiler.out"


def large_enough(bench: Bench) -> Path:
    for callers in range(2, 8):
        profile = profile_compiler(bench, f"--separate-callers={callers}")
        if profile.stat().st_size >= SMALLEST:
            return profile
    sys.exit("the compiler's profile stayed under 30 MB")


def tenfold(profile: Path) -> Path:
    """Ten parts with different function names, so that nothing merges."""
    larger = profile.with_name("tenfold.out")
    shutil.copy(profile, larger)
    text = profile.read_bytes()
    with larger.open("ab") as output:
        for part in range(1, 10):
            output.write(re.sub(rb"(?m)^(c?fn=\(\d+\) ).", rb"\g<1>%c" % (ord("A") + part), text))
    return larger


def large_profile(bench: Bench) -> None:
    profile = large_enough(bench)
    size = profile.stat().st_size
    ours, larger = bench.medians_in_turns(
        [[bench.tallygrind, "show", profile], [bench.tallygrind, "show", tenfold(profile)]], 7)
    peer = bench.run(["callgrind_annotate", "--threshold=100", "--auto=no", profile])
    bench.record_speedup(f"Reading a profile of {size / 1e6:.0f} MB", ours.seconds, peer.seconds,
                         50)
    bench.record("Its peak memory",
                 f"{ours.peak_bytes / 1e6:.0f} MB: {ours.peak_bytes / size:.2f}× the file",
                 "under 3×", ours.peak_bytes < 3 * size)
    bench.record("Ten times the size",
                 f"{larger.seconds:.2f} s: {larger.seconds / ours.seconds:.1f}× as long",
                 "at most 12×", larger.seconds <= 12 * ours.seconds)


def many_events(bench: Bench) -> None:
    profile = profile_compiler(bench, "--collect-jumps=yes", "--cache-sim=yes")
    ours = bench.median_run([bench.tallygrind, "show", profile], 7)
    peer = bench.run(["callgrind_annotate", "--threshold=100", "--auto=no", profile])
    bench.record_speedup(f"Reading one of {profile.stat().st_size / 1e6:.0f} MB with jumps and "
                         "the cache simulation", ours.seconds, peer.seconds, 50)
