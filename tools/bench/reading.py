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


def profile_compiler(bench: Bench) -> Path:
    (bench.folder / "input.cpp").write_text(SOURCE)
    bench.run(["g++", "-E", "input.cpp", "-o", "input.ii"])
    compiler = bench.run(["g++", "-print-prog-name=cc1plus"]).output.strip()
    profile = bench.folder / "compiler.out"
    for callers in range(2, 8):
        bench.run(["valgrind", "--tool=callgrind", "--dump-instr=yes",
                   f"--separate-callers={callers}", "--callgrind-out-file=compiler.out",
                   compiler, "-quiet", "-O2", "-fpreprocessed", "input.ii", "-o", "input.s"])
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
    profile = profile_compiler(bench)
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
