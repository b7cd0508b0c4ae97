"""Counting a snippet: one against libtorch, and a small one."""

import json
import sys
from pathlib import Path

from measuring import TORCH_CXXFLAGS, TORCH_LDFLAGS, Bench


def torch_snippet(bench: Bench) -> None:
    peer = bench.run([sys.executable, Path(__file__).with_name("torch_peer.py"), "10000"])
    theirs = json.loads(peer.output.splitlines()[-1])["per_iteration"]
    command: list[str | Path] = [
        bench.tallygrind, "count", "torch::empty({0});", "-n", "10000", "--format", "json",
        "--global-setup", "#include <torch/torch.h>",
        "--cxxflags", TORCH_CXXFLAGS, "--ldflags", TORCH_LDFLAGS]
    cold = bench.run(command)
    warm = bench.median_run(command, 3)
    ours = cold.benchmarks()[0]["counts"]["per_iteration"]
    bench.record_speedup("`torch::empty({0})`, empty cache", cold.seconds, peer.seconds, 2.3)
    bench.record_speedup("The same, build cached", warm.seconds, peer.seconds, 7)
    bench.record("Its count per iteration",
                 f"{ours:,.1f} against {theirs:,.1f}: {ours / theirs - 1:+.2%}", "within 1%",
                 abs(ours / theirs - 1) <= 0.01)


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
