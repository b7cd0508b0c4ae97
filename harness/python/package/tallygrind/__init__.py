"""Exact instruction counts and wall times, under the names of `torch.utils.benchmark`."""

import importlib
from typing import Any

from ._compare import Colorize, Compare
from ._counts import CallgrindStats, FunctionCount, FunctionCounts
from ._measurement import (Measurement, TaskSpec, ordered_unique, select_unit, trim_sigfig,
                           unit_to_english)
from ._pickling import CopyIfCallgrind
from ._results import Comparison, GateError, check, diff, load, save
from ._service import Error, UsageError
from ._timer import Language, Timer
from ._torch import set_torch_threads, timer

__all__ = [
    "CallgrindStats", "Colorize", "Compare", "Comparison", "CopyIfCallgrind", "Error",
    "FunctionCount", "FunctionCounts", "GateError", "Language", "Measurement", "TaskSpec", "Timer",
    "UsageError", "check", "diff", "load", "ordered_unique", "save", "select_unit",
    "set_torch_threads", "timer", "trim_sigfig", "unit_to_english"]

_FUZZING = ("Fuzzer", "FuzzedParameter", "FuzzedTensor", "FuzzedSparseTensor", "ParameterAlias")


def __getattr__(name: str) -> Any:
    """The fuzzer makes tensors and measures nothing, so it is PyTorch's own."""
    if name not in _FUZZING:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module("torch.utils.benchmark"), name)
