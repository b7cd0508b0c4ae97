"""Counts the reference statement with PyTorch's own Timer; prints one line of JSON."""

import json
import sys
import time

from torch.utils.benchmark import Language, Timer


def main() -> None:
    timer = Timer("torch::empty({0});", language=Language.CPP)
    number = int(sys.argv[1])
    stats = timer.collect_callgrind(number=number)
    figures = {"per_iteration": stats.counts(denoise=True) / number}
    if "--again" in sys.argv:
        started = time.perf_counter()
        timer.collect_callgrind(number=number)
        figures["again_seconds"] = time.perf_counter() - started
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
