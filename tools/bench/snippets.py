"""Counting a snippet: one against libtorch, and a small one."""

import json
import sys
from pathlib import Path

from measuring import TORCH_CXXFLAGS, TORCH_LDFLAGS, Bench


def run_peer(bench: Bench) -> dict[str, float]:
    """Once for all benches, since it takes minutes. `seconds` leaves out the second call."""
    if not bench.peer:
        run = bench.run([sys.executable, Path(__file__).with_name("torch_peer.py")])
        bench.peer = json.loads(run.output.splitlines()[-1])
        bench.peer["seconds"] = run.seconds - bench.peer["again_seconds"]
    return bench.peer


def torch_snippet(bench: Bench) -> None:
    peer = run_peer(bench)
    theirs = peer["per_iteration"]
    command: list[str | Path] = [
        bench.tallygrind, "count", "torch::empty({0});", "-n", "10000", "--format", "json",
        "--global-setup", "#include <torch/torch.h>",
        "--cxxflags", TORCH_CXXFLAGS, "--ldflags", TORCH_LDFLAGS]
    cold = bench.run(command)
    warm = bench.median_run(command, 3)
    ours = cold.benchmarks()[0]["counts"]["per_iteration"]
    bench.record_speedup("`torch::empty({0})`, empty cache", cold.seconds, peer["seconds"], 2.3)
    bench.record_speedup("The same, build cached", warm.seconds, peer["seconds"], 7)
    bench.record("Its count per iteration",
                 f"{ours:,.1f} against {theirs:,.1f}: {ours / theirs - 1:+.2%}", "within 1%",
                 abs(ours / theirs - 1) <= 0.01)


def python_snippet(bench: Bench) -> None:
    run = bench.run([bench.tallygrind, "count", "for _ in range(256): x + y", "-n", "10",
                     "--setup", "import torch; x = torch.ones(4); y = torch.ones(4)",
                     "--lang", "python", "--python", sys.executable, "--format", "json"])
    count = run.benchmarks()[0]["counts"]["per_iteration"]
    bench.record("256 small `torch` additions in Python",
                 f"{count:,.0f} instructions, in {run.seconds:.0f} s", "is measured", count > 256)


def small_snippet(bench: Bench) -> None:
    command: list[str | Path] = [
        bench.tallygrind, "count", "v.push_back(1);", "--setup", "std::vector<int> v;",
        "--global-setup", "#include <vector>"]
    bench.run(command)
    runs = bench.medians_in_turns([command, ["valgrind", "--tool=none", "/bin/true"]], 11)
    ours, floor = (run.seconds for run in runs)
    bench.record("A small snippet, build cached",
                 f"{ours:.2f} s against {floor:.2f} s: {ours / floor:.2f}× its time",
                 "at most 2.5×", ours <= 2.5 * floor)
