"""Counting a snippet: one against libtorch, and a small one."""

import json
import sys
from pathlib import Path

from measuring import TORCH_CXXFLAGS, TORCH_LDFLAGS, Bench, Run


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
    bench.record_speedup("The same, with both builds cached", warm.seconds,
                         peer["again_seconds"], 5)
    bench.record("Its count per iteration",
                 f"{ours:,.1f} against {theirs:,.1f}: {ours / theirs - 1:+.2%}", "within 1%",
                 abs(ours / theirs - 1) <= 0.01)


def edited_snippet(bench: Bench) -> None:
    for compiler, wanted in (("g++", 0.7), ("clang++", 0.5)):
        def count(size: str, *more: str, status: int = 0) -> Run:
            return bench.run([bench.tallygrind, "count", f"torch::empty({{{size}}});", "--format",
                              "json", "--global-setup", "#include <torch/torch.h> // Edited.",
                              "--cxx", compiler, "--cxxflags", TORCH_CXXFLAGS,
                              "--ldflags", TORCH_LDFLAGS, *more], status)

        count("1")
        precompiling, edit, clean = count("2"), count("3"), count("3", "--no-cache")
        typo = count("typo", status=1)
        figures = [run.benchmarks()[0]["counts"]["total"] for run in (edit, clean)]
        bench.record(f"An edit of that statement, with {compiler}",
                     f"{edit.seconds:.1f} s against {clean.seconds:.1f} s clean: "
                     f"{edit.seconds / clean.seconds:.2f}, and a count that differs by "
                     f"{figures[0] - figures[1]}; "
                     f"the first edit takes {precompiling.seconds:.0f} s",
                     f"at most {wanted}, and by 0",
                     edit.seconds <= wanted * clean.seconds and figures[0] == figures[1])
        bench.record(f"A typo in it, with {compiler}",
                     f"{typo.seconds:.1f} s: {typo.seconds / clean.seconds:.2f} of a clean count",
                     "under 0.25", typo.seconds < clean.seconds / 4)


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
