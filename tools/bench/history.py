"""Showing a long history."""

import json
import random

from measuring import Bench

COMMITS = 2000
BENCHMARKS = 200
FUNCTIONS = 30


def result_text(costs: list[int]) -> str:
    def benchmark(index: int, cost: int) -> object:
        rows = [{"name": f"lib::step{i}(std::vector<int> const&)", "object": "libwork.so",
                 "self": cost if i == index % FUNCTIONS else 100, "inclusive": cost, "calls": 1}
                for i in range(FUNCTIONS)]
        total = cost + 100 * (FUNCTIONS - 1)
        return {"name": f"suite/case/{index}", "status": "ok", "number": 1, "warnings": [],
                "counts": {"total": total, "baseline": 0, "denoised": total, "stable": True,
                           "per_iteration": total, "functions": rows}}

    return json.dumps({"format": "tallygrind", "version": 1, "context": {"compiler": "g++ 12"},
                       "benchmarks": [benchmark(*pair) for pair in enumerate(costs)]})


def long_history(bench: Bench) -> None:
    """Each commit moves one benchmark by more than the limit, and five by less."""
    rng = random.Random(1)
    costs = [10_000] * BENCHMARKS
    bench.run(["git", "init", "-q"])
    for _ in range(COMMITS):
        costs[rng.randrange(BENCHMARKS)] += 1000
        for _ in range(5):
            costs[rng.randrange(BENCHMARKS)] += 3
        bench.run(["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid",
                   "-c", "gc.auto=0", "commit", "-q", "--allow-empty", "-m", "change"])
        (bench.folder / "result.json").write_text(result_text(costs))
        bench.run([bench.tallygrind, "history", "add", "result.json"])
    for form in ("text", "json", "html"):
        run = bench.median_run([bench.tallygrind, "history", "show", "--format", form], 3)
        bench.record(f"`history show` of {COMMITS:,} commits, {BENCHMARKS} benchmarks, as {form}",
                     f"{run.seconds:.2f} s, {run.peak_bytes / 1e6:.0f} MB", "under 5 s and 500 MB",
                     run.seconds < 5 and run.peak_bytes < 500e6)
