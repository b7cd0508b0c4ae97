"""Tables of measurements: one for each label, with a row for each statement or sub-label."""

from __future__ import annotations

import dataclasses
import enum
import html
from typing import Iterable, Sequence, Union

from ._counts import CallgrindStats
from ._measurement import (Measurement, ordered_unique, select_unit, trim_sigfig, unit_to_english,
                           whole_digits)
from ._service import UsageError

Figures = Union[Measurement, CallgrindStats]


class Colorize(enum.Enum):
    NONE = "none"
    COLUMNWISE = "columnwise"
    ROWWISE = "rowwise"


class _Rank(enum.Enum):
    """Against the best of its rivals: how a terminal shows that, and how a page does."""

    BEST = ("\033[1;92m", "color:green;font-weight:bold")
    GOOD = ("\033[1;34m", "color:royalblue;font-weight:bold")
    PLAIN = ("", "")
    BAD = ("\033[2;91m", "color:indianred")
    WORST = ("\033[1;31m", "color:red;font-weight:bold")

    @staticmethod
    def of(value: float, best: float) -> _Rank:
        for rank, most in ((_Rank.BEST, 1.01), (_Rank.GOOD, 1.1)):
            if value <= most * best:
                return rank
        return _Rank.PLAIN if value < 2 * best else _Rank.BAD if value < 5 * best else _Rank.WORST


@dataclasses.dataclass
class _Cell:
    text: str
    rank: _Rank = _Rank.PLAIN


@dataclasses.dataclass
class _Row:
    threads: int
    name: str
    cells: list[_Cell]


def _value(figures: Figures) -> float:
    return figures.median if isinstance(figures, Measurement) else figures.per_iteration()


class _Table:
    def __init__(self, results: Sequence[Figures], style: Compare) -> None:
        self.style = style
        self.label = str(results[0].label or "")
        self.footer = "Instructions for one run."
        self.scale = 1.0
        if isinstance(results[0], Measurement):
            unit, self.scale = select_unit(min(map(_value, results)))
            self.footer = f"Times are in {unit_to_english(unit)}s ({unit})."
        if style._highlights and any(getattr(result, "has_warnings", 0) for result in results):
            self.footer += "\n(! XX%) marks an interquartile range of XX% of the median."

        self.places: dict[tuple[int, str, str], dict[str, Figures]] = {}
        for result in sorted(results, key=lambda one: (one.num_threads, one.env or "")):
            key = (result.num_threads, result.env or "", result.as_row_name)
            self.places.setdefault(key, {})[str(result.description or "")] = result
        self.headings = ordered_unique(str(result.description or "") for result in results)
        columns = [self.column(heading) for heading in self.headings]
        self.rows = [_Row(key[0], name, list(cells))
                     for key, name, cells in zip(self.places, self.row_names(), zip(*columns))]

    def row_names(self) -> Iterable[str]:
        envs = {env for _, env, _ in self.places}
        width = 4 + (max(map(len, envs)) if len(envs) > 1 else 0)
        previous = None
        for threads, env, name in self.places:
            is_new = len(envs) > 1 and env and (threads, env) != previous
            previous = (threads, env)
            yield f"  {f'({env})' if is_new else '':<{width}}{' '.join(name.splitlines())}"

    def column(self, heading: str) -> list[_Cell]:
        present = [row[heading] for row in self.places.values() if heading in row]
        times = [result for result in present if isinstance(result, Measurement)]
        digits = [whole_digits(_value(result) / self.scale) for result in present]
        decimals = 1
        if self.style._trims and times:
            decimals = max(0, min(time.significant_figures - whole
                                  for time, whole in zip(times, digits)))
        width = max(digits) + decimals + bool(decimals)
        marks = self.style._highlights and any(time.has_warnings for time in times)

        def cell(threads: int, row: dict[str, Figures]) -> _Cell:
            if (result := row.get(heading)) is None:
                return _Cell("")
            value, mark = _value(result) / self.scale, ""
            if isinstance(result, Measurement) and self.style._trims:
                value = trim_sigfig(value, result.significant_figures)
            if isinstance(result, Measurement) and marks and result.has_warnings:
                mark = f" (! {result.iqr / result.median:.0%})"
            rivals = (row.values() if self.style._colorize is Colorize.ROWWISE
                      else [other for other in present if other.num_threads == threads])
            return _Cell(f"{value:>{width}.{decimals}f}{mark:>{7 * marks}}",
                         _Rank.PLAIN if self.style._colorize is Colorize.NONE
                         else _Rank.of(_value(result), min(map(_value, rivals))))

        return [cell(key[0], row) for key, row in self.places.items()]

    def text(self) -> str:
        name_width = max(len(row.name) for row in self.rows)
        widths = [max(len(heading), *(len(row.cells[i].text) for row in self.rows))
                  for i, heading in enumerate(self.headings)]

        def line(name: str, cells: Iterable[_Cell]) -> str:
            return "  |  ".join([name.ljust(name_width), *(
                cell.rank.value[0] + cell.text.center(width) + (cell.rank.value[0] and "\033[0m")
                for cell, width in zip(cells, widths))])

        head = line("", map(_Cell, self.headings))
        lines = [f"[{f' {self.label} '.center(len(head) - 2, '-')}]", head]
        for threads in ordered_unique(row.threads for row in self.rows):
            lines.append(f"{threads} threads: ".ljust(len(head), "-"))
            lines += [line(row.name, row.cells) for row in self.rows if row.threads == threads]
        return "\n".join([*lines, "", self.footer, ""])

    def html(self) -> str:
        head = "".join(f"<th>{html.escape(text)}</th>" for text in ["", "Threads", *self.headings])
        body = "".join(
            f'<tr><th style="text-align:left;white-space:pre">{html.escape(row.name)}</th>'
            f"<td>{row.threads}</td>"
            + "".join(f'<td style="{cell.rank.value[1]}">{cell.text}</td>' for cell in row.cells)
            + "</tr>" for row in self.rows)
        return (f"<table><caption>{html.escape(self.label)}</caption><tr>{head}</tr>{body}</table>"
                f"<p>{self.footer}</p>")


class Compare:
    """Takes counts as well as times. Repeated measurements of one task are merged."""

    def __init__(self, results: Iterable[Figures]) -> None:
        self._results: list[Figures] = []
        self._trims = False
        self._highlights = False
        self._colorize = Colorize.NONE
        self.extend_results(results)

    def extend_results(self, results: Iterable[Figures]) -> None:
        for result in results:
            if not isinstance(result, (Measurement, CallgrindStats)):
                raise UsageError(f"expected a Measurement or CallgrindStats, not {type(result)}.")
            self._results.append(result)

    def trim_significant_figures(self) -> None:
        self._trims = True

    def colorize(self, rowwise: bool = False) -> None:
        self._colorize = Colorize.ROWWISE if rowwise else Colorize.COLUMNWISE

    def highlight_warnings(self) -> None:
        self._highlights = True

    def print(self) -> None:
        print(self)

    def _tables(self) -> list[_Table]:
        times = Measurement.merge(one for one in self._results if isinstance(one, Measurement))
        counts = [one for one in self._results if isinstance(one, CallgrindStats)]
        everything: list[Figures] = [*times, *counts]
        groups: dict[tuple[type, object], list[Figures]] = {}
        for result in everything:
            groups.setdefault((type(result), result.label), []).append(result)
        return [_Table(group, self) for group in groups.values()]

    def __str__(self) -> str:
        return "\n".join(table.text() for table in self._tables())

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return "".join(table.html() for table in self._tables())
