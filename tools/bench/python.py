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
