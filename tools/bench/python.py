"""The Python package beside PyTorch's, and how far unrelated edits move a Python count."""

import json
import os
import sys
from pathlib import Path

from measuring import Bench

MODULE = """import json
ROWS = [{"id": i, "name": f"row {i}"} for i in range(50)]
def dump(): return json.dumps(ROWS)
def label(): return [str(i) + "x" for i in range(200)]
def index(): return {row["name"]: row for row in ROWS}
"""
COUNTING = """import importlib, json, sys, time
WORKS = {"add": ("x + x", "x = torch.ones(4)", 1000),
         "product": ("x.mul(x).sum()", "x = torch.ones(64)", 1000),
         "step": ("o.zero_grad(); m(x).sum().backward(); o.step()",
                  "m = torch.nn.Linear(8, 8); o = torch.optim.Adam(m.parameters()); "
                  "x = torch.ones(4, 8)", 10)}
Timer = importlib.import_module(sys.argv[1]).Timer
for statement, setup, number in map(WORKS.get, sys.argv[2:]):
    started = time.perf_counter()
    count = Timer(statement, setup).collect_callgrind(number=number).counts(denoise=True)
    print(json.dumps({"count": count, "seconds": time.perf_counter() - started}))
"""
EDITS = ["", "# A comment.\n", "def unused(): return 1\n", "import textwrap, decimal\n",
         "TABLE = [str(i) * (i % 40) for i in range(999)]\ndel TABLE[::3]\n"]


def one_script(bench: Bench) -> None:
    # PyTorch counts with whatever `python` is on PATH.
    (bench.folder / "python").symlink_to(sys.executable)
    start = ["env", f"PYTHONPATH={bench.build}/share/tallygrind/python",
             f"PATH={bench.folder}:{os.environ['PATH']}", sys.executable, "-B"]
    ours, theirs = (
        json.loads(bench.run([*start, Path(__file__).with_name("port.py"), module])
                   .output.splitlines()[-1])
        for module in ("tallygrind", "torch.utils.benchmark"))
    bench.record_speedup("A script's first count of a torch statement", ours["first"]["seconds"],
                         theirs["first"]["seconds"], 1)
    bench.record_speedup("A later one", ours["later"]["seconds"], theirs["later"]["seconds"], 30)
    gaps = [ours[key]["count"] / theirs[key]["count"] - 1 for key in ("first", "later", "cpp")]
    bench.record("Those two counts, and one in C++, against PyTorch's",
                 ", ".join(f"{gap:+.2%}" for gap in gaps), "within 5%",
                 all(abs(gap) <= 0.05 for gap in gaps))
    is_alike = ours["table"] == theirs["table"]
    bench.record("The script's table", "the same shape" if is_alike else "another shape",
                 "the same shape", is_alike)


def current_pytorch(bench: Bench) -> None:
    programs = bench.build / "extras" / "torch" / "bin"

    def counts(module: str, *names: str) -> list[dict[str, float]]:
        run = bench.run(["env", f"PYTHONPATH={bench.build}/share/tallygrind/python",
                         f"PATH={programs}:{os.environ['PATH']}", programs / "python", "-B", "-c",
                         COUNTING, module, *names])
        return [json.loads(line) for line in run.output.splitlines()[-len(names):]]

    _, ours, first, second = counts("tallygrind", "add", "product", "step", "step")
    _, theirs = counts("torch.utils.benchmark", "add", "product")
    bench.record_speedup("On current PyTorch, a script's later count", ours["seconds"],
                         theirs["seconds"], 100)
    gap = ours["count"] / theirs["count"] - 1
    bench.record("That count against PyTorch's", f"{gap:+.2%}", "within 5%", abs(gap) <= 0.05)
    share = second["seconds"] / first["seconds"]
    bench.record("A second count of a training step",
                 f"{second['seconds']:.3g} s against {first['seconds']:.3g} s: {share:.2f}",
                 "a fifth of the first", share <= 0.2)


def unrelated_edits(bench: Bench) -> None:
    spreads = []
    for function in ("dump", "label", "index"):
        counts = []
        for edit in EDITS:
            (bench.folder / "edited.py").write_text(edit + MODULE)
            run = bench.run([bench.tallygrind, "count", f"edited.{function}()", "--setup",
                             "import edited", "--lang", "python", "--python", sys.executable,
                             "--no-python-frames", "--format", "json"])
            counts.append(run.benchmarks()[0]["counts"]["per_iteration"])
        spreads.append(max(counts) / min(counts) - 1)
    bench.record("Unrelated edits to a Python module move three counts by",
                 ", ".join(f"{spread:.3%}" for spread in spreads), "under 1%", max(spreads) < 0.01)
