"""Times and counts a statement."""

from __future__ import annotations

import enum
import importlib
import os
import re
import shlex
import sys
import tempfile
import textwrap
import timeit
import warnings
from typing import Any, Callable, Mapping, overload

from . import _torch
from ._counts import CallgrindStats
from ._measurement import Measurement, TaskSpec, measurement_from, naming
from ._pickling import CopyIfCallgrind, dump_globals
from ._service import UsageError, ask

Callback = Callable[[int, float], object]

# PyTorch's C++ statements get these through its own headers, and scripts rely on that.
_USUAL_HEADERS = "".join(f"#include <{name}>\n" for name in (
    "algorithm array chrono cmath cstdint cstdlib cstring functional map memory numeric set "
    "sstream string tuple unordered_map unordered_set utility vector").split())


class Language(enum.Enum):
    PYTHON = 0
    CPP = 1
    CUDA = 2

    @classmethod
    def _missing_(cls, value: object) -> Language:
        names = {"py": cls.PYTHON, "python": cls.PYTHON, "cpp": cls.CPP, "c++": cls.CPP,
                 "cuda": cls.CUDA}
        if value not in names:
            raise UsageError(f"there is no language {value!r}. There are: {', '.join(names)}.")
        return names[str(value)]


def _tidy(code: str) -> str:
    return textwrap.dedent(code).strip("\n").rstrip()


class Timer:
    """Python is timed in this process and counted in another. C++ and CUDA always run in another.

    `env` only labels a table's rows. Another process sees none of your environment's variables but
    those in `variables`, and may take `timeout` seconds.
    """

    def __init__(self, stmt: str = "pass", setup: str = "pass", global_setup: str = "",
                 timer: Callable[[], float] = _torch.timer, globals: dict[str, Any] | None = None,
                 label: str | None = None, sub_label: str | None = None,
                 description: str | None = None, env: str | None = None, num_threads: int = 1,
                 language: Language | str = Language.PYTHON, *, cxx: str = "", cxxflags: str = "",
                 ldflags: str = "", variables: Mapping[str, str] | None = None,
                 timeout: float = 600) -> None:
        if not isinstance(stmt, str) or not isinstance(setup, str):
            raise UsageError("the statement and the setup must be strings of code.")
        self._language = Language(language)
        self._timer = timer
        self._globals = dict(globals or {})
        self._build = {"cxx": cxx, "cxxflags": cxxflags, "ldflags": ldflags}
        self._conditions = {"variables": dict(variables or {}), "timeout": timeout}
        if self._language is Language.PYTHON:
            if any(self._build.values()):
                raise UsageError("a compiler and its flags are not for Python.")
        else:
            if self._globals or timer not in (_torch.timer, timeit.default_timer):
                raise UsageError("globals and a timer are for Python alone.")
            stmt, setup = ("" if code == "pass" else code for code in (stmt, setup))
        self._task_spec = TaskSpec(_tidy(stmt), _tidy(setup), _tidy(global_setup), label, sub_label,
                                   description, env, num_threads)

    def timeit(self, number: int = 1_000_000) -> Measurement:
        """One sample of `number` runs, after a warm-up."""
        return self._time(None, number=number)

    def blocked_autorange(self, callback: Callback | None = None,
                          min_run_time: float = 0.2) -> Measurement:
        """Samples for a fixed time. `callback` gets the runs and the seconds of each block."""
        return self._time(callback, min_run_time=min_run_time)

    def adaptive_autorange(self, threshold: float = 0.1, *, min_run_time: float = 0.01,
                           max_run_time: float = 10.0,
                           callback: Callback | None = None) -> Measurement:
        """Samples until the interquartile range is below `threshold` of the median."""
        return self._time(callback, threshold=threshold, max_run_time=max_run_time,
                          min_run_time=min(min_run_time, max_run_time))

    @overload
    def collect_callgrind(self, number: int = ..., *, repeats: None = ...,
                          **options: Any) -> CallgrindStats: ...

    @overload
    def collect_callgrind(self, number: int = ..., *, repeats: int,
                          **options: Any) -> tuple[CallgrindStats, ...]: ...

    def collect_callgrind(self, number: int = 100, *, repeats: int | None = None,
                          **options: Any) -> CallgrindStats | tuple[CallgrindStats, ...]:
        """Counts `number` runs; with `repeats`, gives a tuple of so many counts.

        The options are `retain_out_file`, `python_frames` (on by default), `cache_sim`, `cycles`,
        `memory` and `engine` ("tally" or "callgrind"). `collect_baseline` is accepted, but the
        baseline is always counted.
        """
        if repeats is None:
            return self._count(number, **options)
        if repeats < 1:
            raise UsageError("the number of repeats must be at least 1.")
        return tuple(self._count(number, **options) for _ in range(repeats))

    def _count(self, number: int, collect_baseline: bool = True, retain_out_file: bool = False,
               python_frames: bool = True, cache_sim: bool = False, cycles: bool = False,
               memory: bool = False, engine: str | None = None) -> CallgrindStats:
        with tempfile.TemporaryDirectory(prefix="tallygrind.") as folder:
            profile = os.path.join(folder, "callgrind.out") if retain_out_file else ""
            reply = ask("count", **self._request(os.path.join(folder, "globals")), number=number,
                        keep_profile=profile, python_frames=python_frames, cache_sim=cache_sim,
                        cycles=cycles, memory=memory, engine=engine)
            text = None
            if retain_out_file:
                with open(profile, errors="replace") as file:
                    text = file.read()
        _pass_on_warnings(reply)
        return CallgrindStats(self._task_spec, reply, text)

    def _code(self) -> str:
        spec = self._task_spec
        return "\n".join((spec.global_setup, spec.setup, spec.stmt))

    def _needs_torch(self) -> bool:
        return "torch" not in self._globals and _torch.is_named_in_python(self._code())

    def _request(self, globals_file: str = "") -> dict[str, Any]:
        spec = self._task_spec
        request: dict[str, Any] = {**naming(spec), **self._conditions, "stmt": spec.stmt,
                                   "setup": spec.setup}
        if self._language is Language.PYTHON:
            return {**request, **self._python_request(globals_file)}
        headers, build = _USUAL_HEADERS, dict(self._build)
        if _torch.is_named_in_cpp(self._code()):
            headers = "#include <torch/torch.h>\n"
            for key, flags in zip(("cxxflags", "ldflags"), _torch.build_flags()):
                build[key] = f"{shlex.join(flags)} {build[key]}"
        return {**request, **build, "global_setup": headers + spec.global_setup,
                "language": "c++" if self._language is Language.CPP else "cuda"}

    def _python_request(self, globals_file: str) -> dict[str, Any]:
        # Only what the code names, since scripts often pass all of globals().
        words = set(re.findall(r"\w+", self._code()))
        used = {name: held for name, held in self._globals.items() if name in words}

        def take_from_script(match: re.Match[str]) -> str:
            for names in map(str.split, match[1].split(",")):
                used[names[-1]] = getattr(sys.modules["__main__"], names[0])
            return "pass"

        setup = re.sub(r"from __main__ import ([\w, ]+)", take_from_script, self._task_spec.setup)
        with open(globals_file, "wb") as file:
            packages = dump_globals(CopyIfCallgrind.unwrap_all(used), file)
        lines = ["import torch"] if self._needs_torch() else []
        lines += [f"import {package} as _" for package in packages]
        lines += [_tidy(held.setup) for held in used.values()
                  if isinstance(held, CopyIfCallgrind) and held.setup]
        if "torch" in packages or "torch" in words:
            lines += _torch.lines_for_modes()
        return {"language": "python", "python": sys.executable, "setup": setup,
                "global_setup": "\n".join([*lines, self._task_spec.global_setup]),
                "path": [entry or os.curdir for entry in map(os.fspath, sys.path)],
                "globals": globals_file if used else ""}

    def _time(self, callback: Callback | None, **sampling: float) -> Measurement:
        if self._language is Language.PYTHON:
            return self._time_here(callback, sampling)
        reply = ask("time", None, **self._request(), **sampling)
        _pass_on_warnings(reply)
        measurement = measurement_from(reply, self._task_spec)
        if callback:
            for seconds in measurement.raw_times:
                callback(measurement.number_per_run, seconds)
        return measurement

    def _time_here(self, callback: Callback | None, sampling: dict[str, float]) -> Measurement:
        spec = self._task_spec
        namespace = CopyIfCallgrind.unwrap_all(self._globals)
        if self._needs_torch():
            namespace["torch"] = importlib.import_module("torch")
        exec(spec.global_setup, namespace)
        loop = timeit.Timer(spec.stmt, spec.setup, self._timer, namespace)

        def run_block(size: int) -> int:
            seconds = loop.timeit(size)
            if callback:
                callback(size, seconds)
            return max(round(seconds * 1e9), 1)

        clock_cost = min(timeit.repeat(timer=self._timer, number=1, repeat=10))
        with _torch.set_torch_threads(spec.num_threads):
            reply = ask("sample", run_block, clock_cost_ns=max(clock_cost * 1e9, 10), **sampling)
        return measurement_from(reply, spec)


def _pass_on_warnings(reply: dict[str, Any]) -> None:
    for warning in reply["doubts"]:
        warnings.warn(warning, RuntimeWarning, stacklevel=4)
