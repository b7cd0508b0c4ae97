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


def spearman(first: list[float], second: list[float]) -> float:
    def ranks(values: list[float]) -> list[float]:
        return [sum((other < value) + (other == value) / 2 for other in values) for value in values]

    return statistics.correlation(ranks(first), ranks(second))


def score(model: Ratios, clock: Ratios) -> tuple[int, float, float]:
    """Right directions, rank correlation, and the median factor by which a ratio is off."""
    right = sum(math.log(model[name]) * math.log(clock[name]) > 0 and abs(model[name] - 1) > 0.01
                for name in clock)
    off = statistics.median(abs(math.log(model[name] / clock[name])) for name in clock)
    return right, spearman([model[name] for name in clock], list(clock.values())), math.exp(off)


def scored_pairs(bench: Bench) -> None:
    sources = map(str, sorted(PAIRS.glob("*.cpp")))
    suite = build(bench, "pairs", "", [*sources, "-O2", "-I", str(PAIRS.parents[2])])
    run: list[str | Path] = [bench.tallygrind, "run", suite, "--format", "json"]
    counted = bench.run([*run, "--cycles", "-n", "2", "--warm-up", "1"]).benchmarks()
    timed = bench.run([*run, "--mode", "time", "--repeats", "5"]).benchmarks()

    def by(event: str) -> Ratios:
        return ratios(counted,
                      lambda case: float(case["counts"]["by_event"][event]["per_iteration"]))

    cycles, instructions = by("Cycles"), by("Ir")
    clock = ratios(timed, lambda case: float(case["time"]["q1_ns"]))
    for name, ratio in clock.items():
        print(f"{name:40} clock {ratio:8.2f}  cycles {cycles[name]:8.2f}  "
              f"instructions {instructions[name]:8.2f}", file=sys.stderr)
    neutral = [name for name in clock if name.startswith("neutral/")]
    changed = {name: ratio for name, ratio in clock.items() if name not in neutral}
    right, correlation, off = score(cycles, changed)
    plain = score(instructions, changed)
    bench.record(f"`Cycles` on {len(changed)} pairs: the right direction",
                 f"{right}; instructions have {plain[0]}", "90%", right >= 0.9 * len(changed))
    bench.record("Spearman's correlation with the clock",
                 f"{correlation:.2f}; instructions have {plain[1]:.2f}", "0.8", correlation >= 0.8)
    bench.record("The median factor by which a ratio is off",
                 f"{off:.2f}×; instructions have {plain[2]:.2f}×", "1.6×", off <= 1.6)
    worst = max(abs(cycles[name] - 1) for name in neutral)
    bench.record(f"The largest change of {len(neutral)} neutral pairs", f"{worst:.1%}", "10%",
                 worst <= 0.1)


def cost_of_cycles(bench: Bench) -> None:
    count: list[str | Path] = [
        bench.tallygrind, "count", LONG_RUN, "-n", "4", "--warm-up", "0", "--engine", "callgrind",
        "--global-setup", "#include <map>\n#include <random>\n#include <string>"]
    bench.run(count)
    plain, cycles = bench.medians_in_turns([count, [*count, "--cycles"]], 3)
    factor = cycles.seconds / plain.seconds
    bench.record("A long count with `--cycles`, against Callgrind's plain one",
                 f"{cycles.seconds:.1f} s against {plain.seconds:.1f} s: {factor:.1f}× as long",
                 "at most 3.5×", factor <= 3.5)
