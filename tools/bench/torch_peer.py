"""Counts the reference statement with PyTorch's own Timer; prints one line of JSON."""

import json
import time

from torch.utils.benchmark import Language, Timer
from torch.utils.benchmark.utils import cpp_jit


def main() -> None:
    # Valgrind 3.19 gives up on this build's split debug information in some runs.
    cpp_jit.CXX_FLAGS[:] = [flag for flag in cpp_jit.CXX_FLAGS if flag != "-gsplit-dwarf"]
    timer = Timer("torch::empty({0});", language=Language.CPP)
    stats = timer.collect_callgrind(number=10_000)
    started = time.perf_counter()
    timer.collect_callgrind(number=10_000)
    print(json.dumps({"per_iteration": stats.counts(denoise=True) / 10_000,
                      "again_seconds": time.perf_counter() - started}))


if __name__ == "__main__":
    main()
