"""Result files, and the command's own comparison and gate over them."""

from __future__ import annotations

import dataclasses
import html
import json
import os
import platform
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Iterable, Union

from ._compare import Figures
from ._counts import CallgrindStats
from ._measurement import Measurement, TaskSpec, measurement_from, naming
from ._service import Error, UsageError, ask, command

PathLike = Union[str, "os.PathLike[str]"]
Results = Union[Figures, Iterable[Figures]]


@dataclasses.dataclass(repr=False, frozen=True)
class Comparison:
    """`data` is the JSON of `tallygrind diff`, and `text` is what that prints."""

    data: dict[str, Any]
    text: str

    @property
    def benchmarks(self) -> list[dict[str, Any]]:
        return list(self.data["benchmarks"])

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.text)}</pre>"


class GateError(Error):
    """A limit is broken, or something kept the gate from judging."""

    def __init__(self, comparison: Comparison) -> None:
        super().__init__(comparison)
        self.comparison = comparison


def _run(*words: PathLike) -> subprocess.CompletedProcess[str]:
    return subprocess.run([command(), *words], stdin=subprocess.DEVNULL, capture_output=True,
                          encoding="utf-8", errors="replace")


def _failure(done: subprocess.CompletedProcess[str]) -> Error:
    return (UsageError if done.returncode == 2 else Error)(done.stderr.strip())


def _file_of(result: Figures) -> Any:
    if isinstance(result, CallgrindStats):
        return json.loads(result._reply["file"])
    if not isinstance(result, Measurement):
        raise UsageError(f"expected a Measurement or CallgrindStats, not {type(result)}.")
    return json.loads(result._file or ask(
        "record", None, **naming(result.task_spec), stmt=result.stmt, setup=result.setup,
        global_setup="", language="python", version=platform.python_version(),
        number_per_run=result.number_per_run, samples_ns=[time * 1e9 for time in result.times]))


def save(results: Results, path: PathLike) -> None:
    """Writes one ordinary result file. Several results of one task become its repeats."""
    listed = [results] if isinstance(results, (Measurement, CallgrindStats)) else list(results)
    if not listed:
        raise UsageError("there are no results to save.")
    envs_differ = len({result.env for result in listed}) > 1
    with tempfile.TemporaryDirectory(prefix="tallygrind.") as folder:
        parts = [Path(folder, f"{i}.json") for i in range(len(listed))]
        for result, part in zip(listed, parts):
            file = _file_of(result)
            if envs_differ:
                benchmark = file["benchmarks"][0]
                benchmark["name"] += f"/env={result.env}"
                benchmark.setdefault("parameters", {})["env"] = str(result.env)
            part.write_text(json.dumps(file))
        done = _run("merge", *parts, "--top=0", "--output", os.path.abspath(path))
    if done.returncode != 0:
        raise _failure(done)


def load(path: PathLike) -> list[Figures]:
    """The counts and times in any result file, or in a callgrind.out."""
    results: list[Figures] = []
    for reply in ask("load", path=os.fspath(path)):
        parameters = dict(reply["parameters"])
        own = {key: parameters.get(key) for key in ("sub_label", "description", "env")}
        label = reply["name"]
        for key in (*own, "threads") if any(own.values()) else ():
            label = label.replace(f"/{key}={parameters.get(key)}", "")
        spec = TaskSpec(reply["stmt"] or label, reply["setup"], label=label,
                        num_threads=reply["threads"], **own)  # type: ignore[arg-type]
        if "counts" in reply:
            results.append(CallgrindStats(spec, reply))
        if "samples_ns" in reply:
            results.append(measurement_from(reply, spec))
    return results


def _compare(verb: str, old: Results | PathLike, new: Results | PathLike,
             options: Iterable[str]) -> tuple[Comparison, int]:
    with tempfile.TemporaryDirectory(prefix="tallygrind.") as folder:
        paths: list[PathLike] = []
        for name, side in (("old.json", old), ("new.json", new)):
            if isinstance(side, (str, os.PathLike)):
                paths.append(os.path.abspath(side))
            else:
                paths.append(Path(folder, name))
                save(side, paths[-1])
        output = Path(folder, "comparison.json")
        done = _run(verb, *paths, "--output", output, *options)
        if not output.exists():
            raise _failure(done)
        return Comparison(json.loads(output.read_bytes()), done.stdout), done.returncode


def diff(old: Results | PathLike, new: Results | PathLike, *options: str) -> Comparison:
    """Each side is results or a file. The `options` are the command's, such as "--top=30"."""
    return _compare("diff", old, new, options)[0]


def check(old: Results | PathLike, new: Results | PathLike, *options: str,
          limit: str | None = None) -> Comparison:
    """Like `diff`, but raises `GateError` unless the gate passes. A `limit` is such as "2%"."""
    if not isinstance(limit, (str, type(None))):
        raise UsageError('a limit is text: "2%" for a share, or "50" for instructions.')
    comparison, status = _compare("check", old, new,
                                  [*options, *([] if limit is None else [f"--limit={limit}"])])
    if status != 0:
        raise GateError(comparison)
    return comparison
