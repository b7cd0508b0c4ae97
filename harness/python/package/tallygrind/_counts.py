"""Instruction counts, by function."""

from __future__ import annotations

import collections
import dataclasses
import html
import os
import shutil
from typing import Any, Callable, Iterable, Iterator, NamedTuple, overload

from ._measurement import Described, TaskSpec, counted
from ._service import UsageError, ask


class FunctionCount(NamedTuple):
    count: int  # type: ignore[assignment]
    function: str


@dataclasses.dataclass(repr=False, frozen=True)
class FunctionCounts:
    """Rows of a count and a name, which is "file:function [object]"."""

    _data: tuple[FunctionCount, ...]
    inclusive: bool
    truncate_rows: bool = True
    # The names that the command takes for noise.
    _noise: frozenset[str] = frozenset()

    def __iter__(self) -> Iterator[FunctionCount]:
        return iter(self._data)

    def __len__(self) -> int:
        return len(self._data)

    @overload
    def __getitem__(self, item: int) -> FunctionCount: ...

    @overload
    def __getitem__(self, item: slice) -> FunctionCounts: ...

    def __getitem__(self, item: int | slice) -> FunctionCount | FunctionCounts:
        if isinstance(item, slice):
            return dataclasses.replace(self, _data=self._data[item], truncate_rows=False)
        return self._data[item]

    def __add__(self, other: FunctionCounts) -> FunctionCounts:
        if self.inclusive != other.inclusive:
            raise UsageError("inclusive and exclusive counts cannot be combined.")
        return _summed([*self, *other], self.inclusive, self._noise | other._noise)

    def __sub__(self, other: FunctionCounts) -> FunctionCounts:
        return self + other * -1

    def __mul__(self, other: float) -> FunctionCounts:
        return _summed(((int(count * other), name) for count, name in self), self.inclusive,
                       self._noise)

    def transform(self, map_fn: Callable[[str], str]) -> FunctionCounts:
        """Renames the rows, and adds up those that become one."""
        rows = [(count, map_fn(name)) for count, name in self]
        real = {new for (_, old), (_, new) in zip(self, rows) if old not in self._noise}
        return _summed(rows, self.inclusive, frozenset(name for _, name in rows) - real)

    def filter(self, filter_fn: Callable[[str], bool]) -> FunctionCounts:
        kept = tuple(row for row in self if filter_fn(row.function))
        return dataclasses.replace(self, _data=kept)

    def denoise(self) -> FunctionCounts:
        return self.filter(lambda name: name not in self._noise)

    def sum(self) -> int:
        return sum(row.count for row in self)

    def _shown(self) -> list[tuple[str, str]]:
        rows = [(str(count), name) for count, name in self]
        if self.truncate_rows and len(rows) > 18:
            return [*rows[:9], ("...", ""), *rows[-9:]]
        return rows

    def __repr__(self) -> str:
        rows = self._shown()
        digits = max((len(count) for count, _ in rows), default=0)
        half = max(shutil.get_terminal_size((120, 0)).columns - digits - 9, 40) // 2
        lines = [f"  {count:>{digits}}  "
                 + (name if len(name) <= 2 * half + 5 else f"{name[:half]} ... {name[-half:]}")
                 for count, name in rows]
        return "\n".join(lines + ([] if self.inclusive else ["", f"Total: {self.sum()}"]))

    def _repr_html_(self) -> str:
        rows = self._shown() + ([] if self.inclusive else [(str(self.sum()), "Total")])
        return "<table>" + "".join(
            f'<tr><td>{count}</td><td style="text-align:left">{html.escape(name)}</td></tr>'
            for count, name in rows) + "</table>"


def _summed(rows: Iterable[tuple[int, str]], inclusive: bool,
            noise: frozenset[str]) -> FunctionCounts:
    sums: collections.Counter[str] = collections.Counter()
    for count, name in rows:
        sums[name] += count
    data = sorted((FunctionCount(count, name) for name, count in sums.items() if count),
                  reverse=True)
    return FunctionCounts(tuple(data), inclusive, _noise=noise)


@dataclasses.dataclass(repr=False, eq=False, frozen=True)
class CallgrindStats(Described):
    """The instructions of `number_per_run` runs of a statement, and of the empty loop."""

    task_spec: TaskSpec
    # As the command described it, with its result file.
    _reply: dict[str, Any]
    stmt_callgrind_out: str | None = None
    _is_standardized: bool = False

    def _rows(self, key: str, inclusive: bool) -> FunctionCounts:
        rows, noise = [], set()
        for name, home, file, own, whole, is_noise in self._reply["counts"][key]:
            text = (f"{os.path.basename(file) or '???'}:{name}" if self._is_standardized
                    else f"{file or '???'}:{name} [{home or '???'}]")
            rows.append((whole if inclusive else own, text))
            if is_noise:
                noise.add(text)
        return _summed(rows, inclusive, frozenset(noise))

    @property
    def number_per_run(self) -> int:
        return int(self._reply["counts"]["number"])

    @property
    def built_with_debug_symbols(self) -> bool:
        """Whether most of the instructions have a source file."""
        known = sum(row[3] for row in self._reply["counts"]["functions"] if row[2])
        return bool(2 * known > self.counts())

    @property
    def warnings(self) -> list[str]:
        return list(self._reply["warnings"])

    @property
    def stmt_exclusive_stats(self) -> FunctionCounts:
        return self.stats()

    @property
    def stmt_inclusive_stats(self) -> FunctionCounts:
        return self.stats(inclusive=True)

    @property
    def baseline_exclusive_stats(self) -> FunctionCounts:
        return self._rows("baseline", False)

    @property
    def baseline_inclusive_stats(self) -> FunctionCounts:
        return self._rows("baseline", True)

    def stats(self, inclusive: bool = False) -> FunctionCounts:
        """By C function. The exclusive rows add up to `counts()`."""
        return self._rows("functions", inclusive)

    def python_stats(self, inclusive: bool = False) -> FunctionCounts:
        """By Python function, with the C functions below them, from a second pass."""
        if "python" not in self._reply["counts"]:
            raise UsageError("this count has no Python functions. " + " ".join(self.warnings))
        return self._rows("python", inclusive)

    def counts(self, *, denoise: bool = False) -> int:
        """Of all runs together, the loop included."""
        return (self.stats().denoise() if denoise else self.stats()).sum()

    def per_iteration(self, event: str = "Ir") -> float:
        """What the gate judges: one run, without the loop and the noise."""
        figures = self._reply["counts"]["per_iteration"]
        if event not in figures:
            raise UsageError(f"{event} was not counted. There are: {', '.join(figures)}.")
        return float(figures[event])

    def delta(self, other: CallgrindStats, inclusive: bool = False) -> FunctionCounts:
        return self.stats(inclusive) - other.stats(inclusive)

    def as_standardized(self) -> CallgrindStats:
        """With the names that the same code has in any build and in any folder."""
        return CallgrindStats(self.task_spec, ask("standardize", file=self._reply["file"]),
                              _is_standardized=True)

    def __repr__(self) -> str:
        baseline = self.baseline_exclusive_stats
        return "\n".join([
            self.task_spec.summarize(),
            f"{'All':>29}{'Noisy symbols removed':>31}",
            f"    Instructions: {self.counts():>11}{self.counts(denoise=True):>31}",
            f"    Baseline:     {baseline.sum():>11}{baseline.denoise().sum():>31}",
            f"{counted(self.number_per_run, 'run')} per measurement, "
            f"{counted(self.task_spec.num_threads, 'thread')}",
            *(f"Warning: {warning}" for warning in self.warnings)])
