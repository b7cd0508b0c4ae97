"""Runs commands against the clock and keeps the table of figures."""

import json
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Sequence

TORCH_CXXFLAGS = "-std=c++17 -O2 -I/usr/include/torch/csrc/api/include"
TORCH_LDFLAGS = "-ltorch -ltorch_cpu -lc10"


@dataclass
class Run:
    seconds: float
    peak_bytes: int
    output: str

    def benchmarks(self) -> Any:
        return json.loads(self.output)["benchmarks"]


@dataclass
class Bench:
    """A scratch folder with an empty build cache, and the rows measured so far."""

    build: Path
    folder: Path
    rows: list[tuple[str, str, str, bool]] = field(default_factory=list)
    peer: dict[str, float] = field(default_factory=dict)

    @property
    def tallygrind(self) -> Path:
        return self.build / "bin" / "tallygrind"

    def run(self, words: Sequence[str | Path], status: int | None = 0) -> Run:
        environment = dict(os.environ, TALLYGRIND_CACHE_DIR=str(self.folder / "cache"),
                           TMPDIR=str(self.folder))
        # GNU time, since a child of this process would start with our own peak memory.
        peak = self.folder / "peak"
        started = time.perf_counter()
        child = subprocess.run(["/usr/bin/time", "-f", "%M", "-o", peak, *words], cwd=self.folder,
                               env=environment, capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - started
        if status is not None and child.returncode != status:
            sys.exit(f"{words[0]} exited with {child.returncode}:\n{child.stderr[-4000:]}")
        return Run(seconds, 1024 * int(peak.read_text().split()[-1]), child.stdout)

    def medians_in_turns(self, commands: Sequence[Sequence[str | Path]], times: int,
                         status: int = 0) -> list[Run]:
        """Takes turns, so that a drift in the machine's speed falls on all alike."""
        rounds = [[self.run(words, status) for words in commands] for _ in range(times)]
        return [Run(statistics.median(run.seconds for run in runs),
                    max(run.peak_bytes for run in runs), runs[0].output) for runs in zip(*rounds)]

    def median_run(self, words: Sequence[str | Path], times: int, status: int = 0) -> Run:
        return self.medians_in_turns([words], times, status)[0]

    def record(self, work: str, figures: str, target: str, met: bool) -> None:
        self.rows.append((work, figures, target, met))
        print(f"{work}: {figures}", file=sys.stderr)

    def record_speedup(self, work: str, ours: float, theirs: float, wanted: float) -> None:
        self.record(work, f"{ours:.3g} s against {theirs:.3g} s: {theirs / ours:.1f}× faster",
                    f"{wanted:g}×", theirs / ours >= wanted)

    def table(self) -> str:
        lines = ["| Work | Measured |", "| --- | --- |"]
        lines += [f"| {work} | {figures} |" for work, figures, _, _ in self.rows]
        lines += [f"MISSED: {work}; the target is {target}"
                  for work, _, target, met in self.rows if not met]
        return "\n".join(lines)
