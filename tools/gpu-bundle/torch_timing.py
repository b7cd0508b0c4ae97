"""`torch_timing.py cuda|cpu`: times a sum, a copy and a gather with the package and PyTorch."""

import statistics
import sys
import time
from typing import Any, Callable

import tallygrind
import torch

DEVICE = sys.argv[1]
RUNS = 20


def own_seconds(work: Callable[[], Any]) -> float:
    if DEVICE == "cpu":
        started = time.perf_counter()
        for _ in range(RUNS):
            work()
        return (time.perf_counter() - started) / RUNS
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    start.record()
    for _ in range(RUNS):
        work()
    stop.record()
    stop.synchronize()
    return float(start.elapsed_time(stop)) / 1e3 / RUNS


def main() -> None:
    torch.set_num_threads(1)
    values = torch.ones(1 << (28 if DEVICE == "cuda" else 20), device=DEVICE)
    copy = torch.empty_like(values)
    batch = torch.rand(1024, 1024, 2, device=DEVICE)
    indices = torch.randint(1024, (1024,), device=DEVICE)
    for name, work in (("sum", values.sum), ("copy", lambda: copy.copy_(values)),
                       ("gather", lambda: batch.index_select(1, indices))):
        ours = tallygrind.Timer("work()", globals={"work": work}).blocked_autorange().median
        theirs = statistics.median(own_seconds(work) for _ in range(5))
        print(f"{name}: {ours * 1e6:.1f} us, and {theirs * 1e6:.1f} us by PyTorch's own means "
              f"({ours / theirs - 1:+.1%})")
        if ours < theirs / 2:
            sys.exit("The package's clock did not wait for the work.")


if __name__ == "__main__":
    main()
