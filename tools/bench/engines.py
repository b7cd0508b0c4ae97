"""Our engine beside Callgrind, and beside Valgrind with no tool at all."""

import sys
from pathlib import Path

from measuring import TORCH_CXXFLAGS, TORCH_LDFLAGS, Bench

PYTHON_LOOP = """def step(x):
    return x * x % 7
def main():
    return sum(step(i) for i in range(13_000_000))
main()"""


def build_long_counts(bench: Bench) -> None:
    source = Path(__file__).with_name("long_counts.cpp")
    bench.run(["g++", "-std=c++20", "-O2", "-g", source, "-o", "long"])


def long_counts(bench: Bench) -> None:
    build_long_counts(bench)
    (bench.folder / "unit.cpp").write_text("#include <regex>\n#include <iostream>\n")
    works = {"Sorting": ["./long", "sort"], "A map of strings": ["./long", "map"],
             "A JSON parser": ["./long", "parse"],
             "A Python loop": [sys.executable, "-S", "-c", PYTHON_LOOP],
             "A run of g++": ["g++", "-std=c++20", "-S", "unit.cpp"]}
    # Python's start-up reads the clock, which only our engine notices. It would count twice.
    count: list[str | Path] = [bench.tallygrind, "exec", "--repeats", "1", "--format", "json"]
    for work, words in works.items():
        native, ours, floor, memory, theirs = bench.medians_in_turns(
            [words, [*count, "--", *words],
             ["valgrind", "--tool=none", "--trace-children=yes", *words],
             [*count, "--memory", "--", *words],
             [*count, "--engine", "callgrind", "--", *words]], 1)
        totals = [run.benchmarks()[0]["counts"]["total"] for run in (ours, theirs)]
        faster, slower = theirs.seconds / ours.seconds, ours.seconds / floor.seconds
        watching = memory.seconds / ours.seconds
        bench.record(
            f"{work}, {native.seconds:.1f} s natively",
            f"{ours.seconds:.1f} s: {faster:.1f}× Callgrind's speed, and {slower:.2f}× the time of "
            f"no tool. `--memory` takes {watching:.2f}× as long. "
            f"{ours.peak_bytes >> 20} MB against "
            f"Callgrind's {theirs.peak_bytes >> 20}. The totals differ by {totals[0] - totals[1]}",
            "4×, 1.3×, 1.5×, and no more memory",
            faster >= 4 and slower <= 1.3 and watching <= 1.5
            and ours.peak_bytes <= theirs.peak_bytes)


def requests(bench: Bench) -> None:
    build_long_counts(bench)
    tool = bench.build / "libexec" / "tallygrind" / "tally"
    alone: list[str | Path] = ["env", f"VALGRIND_LAUNCHER={tool}", tool, "--tool=tally",
                               "--sanity-level=0", "--tally-from-start", "--tally-follow"]
    recording, plain = bench.medians_in_turns(
        [[*alone, "./long", "map"], [*alone, "--tally-no-requests", "./long", "map"]], 5)
    share = 1 - plain.seconds / recording.seconds
    bench.record("Recording what the map of strings asks of the C library",
                 f"{recording.seconds:.2f} s against {plain.seconds:.2f} s without: "
                 f"{share:.0%} of the count's time", "15%", share <= 0.15)


def short_counts(bench: Bench) -> None:
    snippets = {
        "A small snippet": ["v.push_back(1);", "--setup", "std::vector<int> v;",
                            "--global-setup", "#include <vector>"],
        "`torch::empty({0})`": ["torch::empty({0});", "-n", "10000",
                                "--global-setup", "#include <torch/torch.h>",
                                "--cxxflags", TORCH_CXXFLAGS, "--ldflags", TORCH_LDFLAGS]}
    for work, words in snippets.items():
        count: list[str | Path] = [bench.tallygrind, "count", *words, "--format", "json"]
        bench.run(count)
        ours, theirs = bench.medians_in_turns([count, [*count, "--engine", "callgrind"]], 3)
        totals = [run.benchmarks()[0]["counts"]["total"] for run in (ours, theirs)]
        bench.record(f"{work}, with its build cached",
                     f"{ours.seconds:.3g} s: {ours.seconds / theirs.seconds:.2f} of Callgrind's "
                     f"time. The totals differ by {totals[0] - totals[1]}",
                     "no slower, with equal totals",
                     ours.seconds <= theirs.seconds and totals[0] == totals[1])
