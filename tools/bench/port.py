"""One script for both packages: `port.py MODULE`. It prints one line of JSON."""

import importlib
import json
import sys
import time

benchmark = importlib.import_module(sys.argv[1])
if sys.argv[1] != "tallygrind":
    # Valgrind 3.19 gives up on this build's split debug information in some runs.
    flags = importlib.import_module("torch.utils.benchmark.utils.cpp_jit").CXX_FLAGS
    flags[:] = [flag for flag in flags if flag != "-gsplit-dwarf"]


def count(statement: str, setup: str, language: str) -> dict[str, float]:
    started = time.perf_counter()
    stats = benchmark.Timer(statement, setup, language=language).collect_callgrind(number=1000)
    return {"count": stats.counts(denoise=True), "seconds": time.perf_counter() - started}


def table_shape() -> list[list[str]]:
    times = [benchmark.Timer(statement, f"x = torch.ones({size})", label="Add", sub_label=str(size),
                             description=statement, num_threads=threads).blocked_autorange()
             for size in (4, 4096) for statement in ("x + x", "x * x") for threads in (1, 2)]
    return [[word for word in line.replace("-", " ").split() if "." not in word]
            for line in str(benchmark.Compare(times)).splitlines()[:-2]]


print(json.dumps({"first": count("x + x", "x = torch.ones(4)", "python"),
                  "later": count("x.mul(x).sum()", "x = torch.ones(64)", "python"),
                  "cpp": count("x + x;", "auto x = torch::ones({4});", "c++"),
                  "table": table_shape()}))
