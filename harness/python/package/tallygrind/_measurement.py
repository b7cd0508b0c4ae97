"""Wall times, and what they are of."""

from __future__ import annotations

import dataclasses
import functools
import math
import textwrap
from typing import Any, Hashable, Iterable, TypeVar

from ._service import ask

_Item = TypeVar("_Item", bound=Hashable)
_UNITS = {"ns": (1e-9, "nanosecond"), "us": (1e-6, "microsecond"), "ms": (1e-3, "millisecond"),
          "s": (1.0, "second")}


def select_unit(t: float) -> tuple[str, float]:
    """The unit to show `t` seconds in, and its length."""
    unit = next((unit for unit, (length, _) in _UNITS.items() if t < 1000 * length), "s")
    return unit, _UNITS[unit][0]


def unit_to_english(u: str) -> str:
    return _UNITS[u][1]


def trim_sigfig(x: float, n: int) -> float:
    return float(f"{x:.{n}g}")


def ordered_unique(elements: Iterable[_Item]) -> list[_Item]:
    return list(dict.fromkeys(elements))


def _labelled(label: str, code: str) -> str:
    return f"{label}:\n{textwrap.indent(code, '  ')}" if "\n" in code else f"{label}: {code}"


@dataclasses.dataclass(frozen=True)
class TaskSpec:
    """What was measured, and its place in a table."""

    stmt: str
    setup: str
    global_setup: str = ""
    label: str | None = None
    sub_label: str | None = None
    description: str | None = None
    env: str | None = None
    num_threads: int = 1

    @property
    def title(self) -> str:
        if self.label is None and "\n" in self.stmt:
            return _labelled("stmt", self.stmt).replace(
                ":", f": ({self.sub_label})" if self.sub_label else ":", 1)
        return ": ".join(filter(None, (self.label or self.stmt, self.sub_label)))

    def setup_str(self) -> str:
        return "" if self.setup in ("", "pass") else _labelled("setup", self.setup)

    def summarize(self) -> str:
        return "\n".join(filter(None, (self.title, self.description, self.setup_str())))


class Described:
    """Has the fields of its `task_spec` as its own."""

    task_spec: TaskSpec

    def __getattr__(self, name: str) -> Any:
        if name not in TaskSpec.__dataclass_fields__:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return getattr(self.task_spec, name)

    @property
    def title(self) -> str:
        return self.task_spec.title

    @property
    def as_row_name(self) -> str:
        return self.task_spec.sub_label or self.task_spec.stmt or "[Unknown]"


def naming(spec: TaskSpec) -> dict[str, object]:
    """How a result file names it. The `env` is left out, so that two of those can be compared."""
    parameters = {"sub_label": spec.sub_label, "description": spec.description,
                  "threads": None if spec.num_threads == 1 else spec.num_threads}
    return {"name": spec.label or "", "threads": spec.num_threads,
            "parameters": [[name, str(value)] for name, value in parameters.items() if value]}


@dataclasses.dataclass(repr=False)
class Measurement(Described):
    """Each of `raw_times` is of `number_per_run` runs. All else is in seconds for one run."""

    number_per_run: int
    raw_times: list[float]
    task_spec: TaskSpec
    metadata: dict[Any, Any] | None = None
    # The result file, if the command took these times.
    _file: str | None = dataclasses.field(default=None, compare=False)

    @property
    def times(self) -> list[float]:
        return [time / self.number_per_run for time in self.raw_times]

    @functools.cached_property
    def _statistics(self) -> dict[str, float]:
        return dict(ask("statistics", samples_ns=[time * 1e9 for time in self.times]))

    @property
    def median(self) -> float:
        return self._statistics["median"] / 1e9

    @property
    def mean(self) -> float:
        return self._statistics["mean"] / 1e9

    @property
    def iqr(self) -> float:
        return (self._statistics["q3"] - self._statistics["q1"]) / 1e9

    @property
    def significant_figures(self) -> int:
        return int(self._statistics["significant_figures"])

    @property
    def has_warnings(self) -> bool:
        return bool(self._statistics["is_noisy"])

    def meets_confidence(self, threshold: float = 0.1) -> bool:
        return self.iqr < threshold * self.median

    @staticmethod
    def merge(measurements: Iterable[Measurement]) -> list[Measurement]:
        """One for each `task_spec`, without the metadata."""
        times: dict[TaskSpec, list[float]] = {}
        for measurement in measurements:
            times.setdefault(measurement.task_spec, []).extend(measurement.times)
        return [Measurement(1, merged, spec) for spec, merged in times.items()]

    def __repr__(self) -> str:
        unit, length = select_unit(self.median)
        samples = len(self.raw_times)
        lines = [f"{'Median: ' if samples > 1 else ''}{self.median / length:.2f} {unit}"]
        if samples >= 4:
            low, high = (self._statistics[key] / 1e9 / length for key in ("q1", "q3"))
            lines.append(f"IQR:    {high - low:.2f} {unit} ({low:.2f} to {high:.2f})")
        lines.append(f"{counted(samples, 'measurement')}, {counted(self.number_per_run, 'run')}"
                     f"{' per measurement' if samples > 1 else ''}, "
                     f"{counted(self.task_spec.num_threads, 'thread')}")
        if self.has_warnings:
            lines.append(f"WARNING: The interquartile range is {self.iqr / self.median:.1%} of the "
                         "median. The machine or the statement fluctuates.")
        return "\n  ".join([self.task_spec.summarize(), *lines])


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def whole_digits(value: float) -> int:
    return math.ceil(math.log10(value)) if value > 0 else 0


def measurement_from(reply: dict[str, Any], spec: TaskSpec) -> Measurement:
    number = reply["number_per_run"]
    return Measurement(number, [sample * number / 1e9 for sample in reply["samples_ns"]], spec,
                       _file=reply.get("file"))
