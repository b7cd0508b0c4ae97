"""Runs pytest with a plugin that lists the tests with a `benchmark` fixture, or measures one."""

from __future__ import annotations

import importlib.util
import re
import sys
import types
from typing import Any, Iterator

import tallygrind_imports as imports
import tallygrind_runtime as runtime
from tallygrind_fixture import BenchmarkFixture

# A project's settings may have any of pytest-benchmark's options. They have no effect here.
SWITCHES = "autosave disable disable-gc enable only quiet save-data skip verbose".split()
OPTIONS = """calibration-precision columns compare compare-fail cprofile cprofile-dump
    cprofile-loops cprofile-top group-by histogram json max-time min-rounds min-time name netrc save
    sort storage time-unit timer warmup warmup-iterations""".split()
HOOKS = """compare_machine_info generate_commit_info generate_json generate_machine_info group_stats
    scale_unit update_commit_info update_json update_machine_info""".split()
# These marks steer pytest, and do not describe a test.
NO_TAGS = ("parametrize", "usefixtures", "filterwarnings", "skip", "skipif", "xfail", "benchmark")


def parameter_text(name: str, value: object, index: int) -> str:
    """The same in every process, and short enough for the head of a table."""
    if isinstance(value, type) or callable(value):
        value = getattr(value, "__name__", value)
    text = str(value)
    return f"{name}{index}" if len(text) > 40 or re.search(r"\n| at 0x", text) else text


def describe(item: Any) -> None:
    runtime.note("case", item.nodeid)
    callspec: Any = getattr(item, "callspec", None)
    for name, value in callspec.params.items() if callspec else ():
        runtime.note("parameter", f"{name}={parameter_text(name, value, callspec.indices[name])}")
    tags = [mark.name for mark in item.iter_markers() if mark.name not in NO_TAGS]
    tags += [mark.kwargs["group"] for mark in item.iter_markers("benchmark")
             if mark.kwargs.get("group")]
    for tag in dict.fromkeys(map(str, tags)):
        runtime.note("tag", tag)


def failure_text(report: Any) -> str:
    text = str(report.longreprtext)
    missing = re.search(r"ModuleNotFoundError: No module named '([^']+)'", text)
    return text + ("\n" + imports.missing_module_advice(missing[1]) if missing else "")


def any_benchmark_hook(config: Any, benchmarks: Any, group_by: Any, unit: Any, sort: Any, best: Any,
                       worst: Any, include_data: Any, machine_info: Any, commit_info: Any,
                       output_json: Any, benchmarksession: Any, compared_benchmark: Any) -> None:
    """Never called. pytest refuses a conftest.py with a hook or an argument that is unknown."""


def make_plugin(pytest: Any) -> object:
    class Plugin:
        def __init__(self) -> None:
            self.fixture: BenchmarkFixture | None = None
            self.reports: list[Any] = []

        def pytest_addhooks(self, pluginmanager: Any) -> None:
            specification = pytest.hookspec(any_benchmark_hook)
            pluginmanager.add_hookspecs(types.SimpleNamespace(
                **{f"pytest_benchmark_{name}": specification for name in HOOKS}))

        def pytest_addoption(self, parser: Any) -> None:
            for name in SWITCHES:
                parser.addoption(f"--benchmark-{name}", action="store_true")
            for name in OPTIONS:
                parser.addoption(f"--benchmark-{name}", nargs="?")

        def pytest_cmdline_main(self, config: Any) -> Iterator[None]:
            if hasattr(config.option, "dist"):  # pytest-xdist would run the tests elsewhere.
                vars(config.option).update(numprocesses=0, dist="no", tx=[])
            yield

        def pytest_configure(self, config: Any) -> None:
            config.addinivalue_line("markers", "benchmark: settings of a benchmark")

        def pytest_collectreport(self, report: Any) -> None:
            if report.failed:
                runtime.fail(f"pytest cannot collect {report.nodeid}:\n{failure_text(report)}")

        def pytest_runtest_logreport(self, report: Any) -> None:
            self.reports.append(report)

        def benchmark(self, request: Any) -> BenchmarkFixture:
            self.fixture = BenchmarkFixture(request.node)
            return self.fixture

        def pytest_runtestloop(self, session: Any) -> None:
            items = [item for item in session.items
                     if "benchmark" in getattr(item, "fixturenames", ())]
            if runtime.library.tallygrind_is_listing():
                for item in items:
                    describe(item)
                runtime.finish()
            imports.await_case()
            chosen = runtime.choice("test")
            item = next((item for item in items if item.nodeid == chosen), None)
            if item is None:
                runtime.fail("pytest did not collect this test again. Give it a constant id.")
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
            self.conclude()

        def conclude(self) -> None:
            for report in self.reports:
                if report.failed:
                    crash = getattr(report.longrepr, "reprcrash", None)
                    cause = crash.message.partition("\n")[0] if crash else "it failed"
                    runtime.fail(f"{cause}\n{failure_text(report)}")
            for report in self.reports:
                if report.skipped:
                    reason = (f"it is expected to fail. {report.wasxfail}"
                              if hasattr(report, "wasxfail") else report.longrepr[2])
                    runtime.note("skipped", reason.removeprefix("Skipped: ").strip())
                    runtime.finish()
            if self.fixture is None or not self.fixture.was_used:
                runtime.fail("the test takes the benchmark fixture, and does not call it.")
            if not self.fixture.has_returned:
                runtime.fail("the benchmarked call raised an exception, which the test caught.")
            imports.report_modules()
            runtime.library.tallygrind_finish()

    pytest.hookimpl(hookwrapper=True)(Plugin.pytest_cmdline_main)
    pytest.hookimpl(tryfirst=True)(Plugin.pytest_runtestloop)
    setattr(Plugin, "benchmark", pytest.fixture(Plugin.benchmark))
    return Plugin()


def stand_in_for_package() -> None:
    """Tests import the fixture's class for their annotations."""
    if importlib.util.find_spec("pytest_benchmark"):
        return
    for name in ("pytest_benchmark", "pytest_benchmark.fixture", "pytest_benchmark.plugin"):
        module = sys.modules[name] = types.ModuleType(name)
        vars(module).update(__path__=[], BenchmarkFixture=BenchmarkFixture,
                            __spec__=importlib.util.spec_from_loader(name, None))
    vars(sys.modules["pytest_benchmark"])["fixture"] = sys.modules["pytest_benchmark.fixture"]


def main() -> None:
    try:
        import pytest
    except ImportError:
        runtime.fail(imports.missing_module_advice("pytest"))
    imports.search_users_folders()
    stand_in_for_package()
    sys.argv[0] = "pytest"
    # Others' plugins would take the fixture's name, or shuffle and reseed the tests.
    status = pytest.main(
        ["-p", "no:benchmark", "-p", "no:codspeed", "-p", "no:randomly", "--capture=no", "-q",
         "--no-header", "--tb=short", "--color=no", "-o", "cache_dir=" + runtime.hook("cache"),
         *sys.argv[1:]], plugins=[make_plugin(pytest)])
    sys.exit(status or 1)
