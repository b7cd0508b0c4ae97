"""Lists the benchmarks of an asv suite, or measures one, by the rules of asv but without it."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import itertools
import json
import os
import pkgutil
import re
import shutil
import sys
import traceback
import types
from typing import Any, Callable, Iterator

import tallygrind_calls as calls
import tallygrind_imports as imports
import tallygrind_runtime as runtime

KINDS = re.compile(r"(timeraw|time|peakmem|mem|track)_.|(Timeraw|Time|PeakMem|Mem|Track)[A-Z_].")
WHY_NOT = {"timeraw": "it times a new interpreter. Count that with `tallygrind exec`.",
           "mem": "it measures the size of an object, which is no count.",
           "peakmem": "it measures the memory of a whole process, which is no count.",
           "track": "it gives a figure of its own, which is no count."}


class Benchmark:
    def __init__(self, name: str, kind: str, function: calls.Target, holders: list[object]) -> None:
        self.name, self.kind, self.function = name, kind, function
        self.holders = [function, *holders]

    def setting(self, name: str, default: Any = None) -> Any:
        found = (getattr(holder, name, None) for holder in self.holders)
        return next((value for value in found if value is not None), default)

    def steps(self, name: str) -> list[calls.Target]:
        """The innermost first. Their names may have any case, as in setUp."""
        return [step for holder in self.holders for key in dir(holder)
                if key.lower() == name and callable(step := getattr(holder, key))]

    def cases(self) -> Iterator[tuple[str, list[str], tuple[Any, ...]]]:
        """The name of each, its parameters as NAME=VALUE, and their values."""
        axes = list(self.setting("params", ()))
        if axes and not isinstance(axes[0], (list, tuple)):
            axes = [axes]
        names = list(map(str, self.setting("param_names", ())))
        names += [f"param{number + 1}" for number in range(len(names), len(axes))]
        labelled = []
        for name, axis in zip(names, map(list, axes)):
            texts = [calls.parameter_text(name, value, index) for index, value in enumerate(axis)]
            labelled.append(
                [(f"{name}={text}" + (f"#{index}" if texts.count(text) > 1 else ""), value)
                 for index, (text, value) in enumerate(zip(texts, axis))])
        for choice in itertools.product(*labelled):
            labels = [label for label, _ in choice]
            yield "/".join([self.name, *labels]), labels, tuple(value for _, value in choice)

    def is_skipped(self, values: tuple[Any, ...]) -> bool:
        return bool(self.setting("skip_benchmark") or values in self.setting("skip_params", ()))


def benchmarks_in(module: types.ModuleType) -> Iterator[Benchmark]:
    path = module.__name__.split(".")[1:]
    for name, member in list(vars(module).items()):
        is_class = inspect.isclass(member) and not inspect.isabstract(member)
        if name.startswith("_") or not (is_class or inspect.isfunction(member)):
            continue
        functions = inspect.getmembers(member, inspect.isroutine) if is_class else [(name, member)]
        for key, function in functions:
            own = [member.__name__, key] if is_class else [function.__name__]
            whole = getattr(function, "benchmark_name", None)
            kind = KINDS.match(whole.rpartition(".")[2] if whole else key)
            if kind and (inspect.isfunction(function) or inspect.ismethod(function)):
                holders: list[object] = [member(), module] if is_class else [module]
                yield Benchmark(whole or ".".join(path + own), (kind[1] or kind[2]).lower(),
                                getattr(holders[0], key), holders)


def find_suite() -> str:
    """Puts it on the path, and gives the name of its package."""
    file = runtime.hook("configuration")
    with open(file, encoding="utf-8-sig") as stream:
        text = stream.read()
    # It may have comments, which JSON does not allow.
    code = re.sub(r'("(?:\\.|[^"\\])*")|//.*|/\*[\s\S]*?\*/', lambda match: match[1] or "", text)
    named = re.search(r'"benchmark_dir"\s*:\s*("(?:\\.|[^"\\])*")', code)
    folder = os.path.abspath(
        os.path.join(os.path.dirname(file), json.loads(named[1]) if named else "benchmarks"))
    if not os.path.isdir(folder):
        runtime.fail(f"there is no folder {folder}, where {file} has its benchmarks.")
    sys.path[:] = [os.path.abspath(entry) for entry in [os.path.dirname(folder), *sys.path]]
    imports.UnlistedFolder.folders += [os.path.dirname(folder), os.getcwd()]
    return os.path.basename(folder)


def stand_in_for_marks() -> None:
    def marking(**marks: object) -> Callable[[Any], Any]:
        def mark(holder: Any) -> Any:
            for name, value in marks.items():
                setattr(holder, name, value)
            return holder
        return mark

    if importlib.util.find_spec("asv_runner"):
        return
    for name in ("asv_runner", "asv_runner.benchmarks", "asv_runner.benchmarks.mark"):
        module = sys.modules[name] = types.ModuleType(name)
        vars(module).update(__path__=[], __spec__=importlib.util.spec_from_loader(name, None))
    vars(module).update(
        SkipNotImplemented=type("SkipNotImplemented", (NotImplementedError,), {}),
        skip_benchmark=marking(skip_benchmark=True),
        skip_benchmark_if=lambda holds: marking(skip_benchmark=bool(holds)),
        skip_for_params=lambda values: marking(skip_params=values),
        skip_params_if=lambda values, holds: marking(skip_params=values if holds else ()),
        parameterize=lambda axes: marking(params=list(axes.values()), param_names=list(axes)))


def explain(error: BaseException) -> str:
    own = [frame for frame in traceback.extract_tb(error.__traceback__)
           if not frame.filename.startswith(("<tallygrind_", "<frozen importlib"))]
    text = [*traceback.format_exception_only(type(error), error), *traceback.format_list(own)]
    if isinstance(error, ModuleNotFoundError):
        text.append(imports.missing_module_advice(error.name or "it"))
    return "".join(text).rstrip()


def describe(benchmark: Benchmark, load: int) -> None:
    if benchmark.kind != "time":
        runtime.note("case", benchmark.name)
        runtime.note("case_skip", WHY_NOT[benchmark.kind])
        return
    for name, labels, values in benchmark.cases():
        runtime.note("case", name)
        runtime.note("load", str(load))
        for label in labels:
            runtime.note("parameter", label)
        if benchmark.is_skipped(values):
            runtime.note("case_skip", "it is marked as skipped.")


def list_cases(package: str) -> None:
    names = [package]
    for load, name in enumerate(names):
        runtime.note("asv_module", name)
        try:
            module = importlib.import_module(name)
            inner = pkgutil.iter_modules(getattr(module, "__path__", ()), name + ".")
            names += [found.name for found in inner]
            for benchmark in benchmarks_in(module):
                describe(benchmark, load)
        except Exception as error:  # It spares the other modules, and fails the run.
            runtime.note("case", name.partition(".")[2] or name)
            runtime.note("case_failure", explain(error))
    runtime.finish()


def measure(benchmark: Benchmark, values: tuple[Any, ...]) -> None:
    # Benchmarks write into their current folder, for which asv gives them an empty one.
    folder = runtime.choice("folder")
    shutil.rmtree(folder, ignore_errors=True)
    os.mkdir(folder)
    os.chdir(folder)
    cached = benchmark.setting("setup_cache", lambda: None)()
    arguments = values if cached is None else (cached, *values)
    setups, teardowns = benchmark.steps("setup")[::-1], benchmark.steps("teardown")

    def run(steps: list[calls.Target]) -> None:
        for step in steps:
            step(*arguments)

    number, counter = benchmark.setting("number", 0), itertools.count()

    def prepare() -> calls.Arguments:
        if (done := next(counter)) and done % number == 0:
            run(teardowns + setups)
        return arguments, {}

    run(setups)
    # One that sets `number` relies on a new setup after so many calls.
    if number:
        calls.measure_with_pauses(benchmark.function, prepare, calls.do_nothing, False)
    else:
        calls.measure(benchmark.function, (arguments, {}), False)
    run(teardowns)


def main() -> None:
    imports.search_users_folders()
    stand_in_for_marks()
    package = find_suite()
    if runtime.library.tallygrind_is_listing():
        list_cases(package)
    try:
        module = importlib.import_module(runtime.hook("module"))
        cases = {name: (benchmark, values) for benchmark in benchmarks_in(module)
                 for name, _, values in benchmark.cases()}
        imports.await_case()
        if runtime.choice("case") not in cases:
            runtime.fail("the module did not have this case again. Give it constant parameters.")
        measure(*cases[runtime.choice("case")])
    except NotImplementedError as error:
        runtime.skip(str(error) or "it raises NotImplementedError.")
    except Exception as error:
        runtime.fail(explain(error))
    imports.report_modules()
    runtime.library.tallygrind_finish()
