"""Scores the model of cycles against the clock, on the pairs in the folder beside this file."""

import math
import statistics
import sys
from pathlib import Path
from typing import Any, Callable

from measuring import Bench
from suites import build

PAIRS = Path(__file__).resolve().parent / "pairs"
LONG_RUN = """
std::mt19937 random(1);
std::map<unsigned, std::string> names;
for (int i = 0; i < 300000; ++i) names[random() % 50000] += std::to_string(i % 10);
tallygrind::keep(names);
"""

Ratios = dict[str, float]


def ratios(benchmarks: Any, figure: Callable[[Any], float]) -> Ratios:
    """After over before, by the pair's name."""
    figures = {benchmark["name"]: figure(benchmark) for benchmark in benchmarks}
    names = [name.removesuffix("/after") for name in figures if name.endswith("/after")]
    return {name: figures[f"{name}/after"] / figures[f"{name}/before"] for name in names}


def factor_off(model: float, clock: float) -> float:
    return max(model / clock, clock / model)


def record_moderate(bench: Bench, what: str, clock: Ratios, cycles: Ratios, counts: Ratios) -> None:
    def summary(model: Ratios) -> tuple[int, float]:
        return (sum(abs(model[name] / ratio - 1) <= 0.1 for name, ratio in clock.items()),
                max(factor_off(model[name], ratio) for name, ratio in clock.items()))

    (close, worst), (plain_close, plain_worst) = summary(cycles), summary(counts)
    bench.record(f"Of {len(clock)} {what}, those within 10% of the measured ratio",
                 f"{close}, and the worst is off by {worst:.2f}×; "
                 f"instructions have {plain_close} and {plain_worst:.2f}×",
                 "4 in 5, and 1.5×", close >= 0.8 * len(clock) and worst <= 1.5)


def record_large(bench: Bench, clock: Ratios, cycles: Ratios, counts: Ratios) -> None:
    def summary(model: Ratios) -> tuple[int, float]:
        return (sum(math.log(model[name]) * math.log(ratio) > 0 and abs(model[name] - 1) > 0.01
                    for name, ratio in clock.items()),
                statistics.median(factor_off(model[name], ratio) for name, ratio in clock.items()))

    (right, off), (plain_right, plain_off) = summary(cycles), summary(counts)
    bench.record(f"Of {len(clock)} large changes, those in the right direction",
                 f"{right}, and the median is off by {off:.2f}×; "
                 f"instructions have {plain_right} and {plain_off:.2f}×",
                 "all, and 1.25×", right == len(clock) and off <= 1.25)


def scored_pairs(bench: Bench) -> None:
    sources = map(str, sorted(PAIRS.glob("*.cpp")))
    suite = build(bench, "pairs", "", [*sources, "-O2", "-I", str(PAIRS.parents[2])])
    run: list[str | Path] = [bench.tallygrind, "run", suite, "--format", "json"]
    counted = bench.run([*run, "--exclude", "*/turns", "--cycles", "-n", "2", "--warm-up", "3"]
                        ).benchmarks()
    timed = [bench.run([*run, "--filter", "*/turns", "--mode", "time"]).benchmarks()
             for _ in range(3)]

    def by(event: str) -> Ratios:
        return ratios(counted,
                      lambda case: float(case["counts"]["by_event"][event]["per_iteration"]))

    cycles, instructions = by("Cycles"), by("Ir")
    clock = {cases[0]["name"].removesuffix("/turns"):
             statistics.median(float(case["reason"]) for case in cases) for cases in zip(*timed)}
    for name, ratio in clock.items():
        print(f"{name:40} clock {ratio:8.2f}  cycles {cycles[name]:8.2f}  "
              f"instructions {instructions[name]:8.2f}", file=sys.stderr)
    neutral = [name for name in clock if name.startswith("neutral/")]
    changed = {name: ratio for name, ratio in clock.items() if name not in neutral}
    # By the clock, a pair is moderate if either side takes 5 to 50% longer than the other.
    moderate = {name: ratio for name, ratio in changed.items()
                if 1.05 <= factor_off(ratio, 1) <= 1.5}
    for what, is_aside in ("moderate pairs", False), ("moderate pairs that were kept aside", True):
        record_moderate(bench, what, {name: ratio for name, ratio in moderate.items()
                                      if name.startswith("aside/") == is_aside},
                        cycles, instructions)
    record_large(bench, {name: ratio for name, ratio in changed.items()
                         if factor_off(ratio, 1) > 1.5}, cycles, instructions)
    worst, plain = (max(abs(model[name] - 1) for name in neutral)
                    for model in (cycles, instructions))
    bench.record(f"The largest change of {len(neutral)} neutral refactors",
                 f"{worst:.1%}; instructions have {plain:.0%}", "5%", worst <= 0.05)


def cost_of_cycles(bench: Bench) -> None:
    count: list[str | Path] = [
        bench.tallygrind, "count", LONG_RUN, "-n", "4", "--warm-up", "0",
        "--global-setup", "#include <map>\n#include <random>\n#include <string>"]
    bench.run(count)
    cycles, callgrind = bench.medians_in_turns(
        [[*count, "--cycles"], [*count, "--cache-sim", "--branch-sim", "--repeats", "1"]], 3)
    share = cycles.seconds / callgrind.seconds
    bench.record("A long count with `--cycles`, against Callgrind with both simulations",
                 f"{cycles.seconds:.1f} s against {callgrind.seconds:.1f} s: {share:.2f}× as long",
                 "at most 0.5×", share <= 0.5)
