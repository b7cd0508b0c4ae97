"""Counts the reference statement with PyTorch's own Timer; prints one line of JSON."""

import json
import time

from torch.utils.benchmark import Language, Timer


def main() -> None:
    timer = Timer("torch::empty({0});", language=Language.CPP)
    stats = timer.collect_callgrind(number=10_000)
    started = time.perf_counter()
    timer.collect_callgrind(number=1000)
    print(json.dumps({"per_iteration": stats.counts(denoise=True) / 10_000,
                      "again_seconds": time.perf_counter() - started}))


if __name__ == "__main__":
    main()
