"""Runs pytest with a plugin that lists the tests that are benchmarks, or measures one."""

from __future__ import annotations

import enum
import inspect
import pathlib
import re
import sys
import types
from typing import Any, Iterator

import tallygrind_calls as calls
import tallygrind_imports as imports
import tallygrind_plugins as plugins
import tallygrind_runtime as runtime
from tallygrind_fixture import BenchmarkFixture

# Both of a fixture and of a mark.
NAMES = ("benchmark", "codspeed_benchmark")
# These marks steer pytest, and do not describe a test.
NO_TAGS = ("parametrize", "usefixtures", "filterwarnings", "skip", "skipif", "xfail", *NAMES)


class Way(enum.Enum):
    """How a test is a benchmark."""

    FIXTURE = enum.auto()
    FIXTURE_AT_RUN_TIME = enum.auto()
    MARK = enum.auto()


def asks_for_fixture(function: object, seen: set[object]) -> bool:
    """Whether its code, or that of a function that it names, gets the fixture by its name."""
    function = getattr(function, "__func__", function)
    if not isinstance(function, types.FunctionType) or function in seen:
        return False
    seen.add(function)
    codes = [function.__code__]
    for code in codes:
        codes += [part for part in code.co_consts if isinstance(part, types.CodeType)]
    names = {name for code in codes for name in code.co_names}
    if "getfixturevalue" in names:
        return any(part in NAMES for code in codes for part in code.co_consts
                   if isinstance(part, str))
    named = [getattr(function, "__wrapped__", None), *map(function.__globals__.get, names)]
    return any(asks_for_fixture(other, seen) for other in named)


def way_of(item: Any) -> Way | None:
    fixtures = getattr(item, "fixturenames", ())
    if any(name in fixtures for name in NAMES):
        return Way.FIXTURE
    if "request" in fixtures:
        definitions = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
        functions = [item.obj, *(each[-1].func for each in definitions.values())]
        if any(asks_for_fixture(function, set()) for function in functions):
            return Way.FIXTURE_AT_RUN_TIME
    return Way.MARK if any(map(item.get_closest_marker, NAMES)) else None


def describe(item: Any) -> None:
    runtime.note("case", item.nodeid)
    if way_of(item) is Way.MARK:
        runtime.note("number", "1")  # As under pytest-codspeed. Such a test has a loop of its own.
    callspec: Any = getattr(item, "callspec", None)
    for name, value in callspec.params.items() if callspec else ():
        text = calls.parameter_text(name, value, callspec.indices[name])
        runtime.note("parameter", f"{name}={text}")
    tags = [mark.name for mark in item.iter_markers() if mark.name not in NO_TAGS]
    tags += [mark.kwargs["group"] for mark in item.iter_markers("benchmark")
             if mark.kwargs.get("group")]
    for tag in dict.fromkeys(map(str, tags)):
        runtime.note("tag", tag)


def failure_text(report: Any) -> str:
    text = str(report.longreprtext)
    missing = re.search(r"ModuleNotFoundError: No module named '([^']+)'", text)
    return text + ("\n" + imports.missing_module_advice(missing[1]) if missing else "")


def skip_reason(report: Any) -> str:
    reason = (f"it is expected to fail. {report.wasxfail}"
              if hasattr(report, "wasxfail") else report.longrepr[2])
    return str(reason).removeprefix("Skipped: ").strip()


def may_have_benchmarks(path: pathlib.Path) -> bool:
    files = path.rglob("*.py") if path.is_dir() else [path]
    return any(b"benchmark" in file.read_bytes() for file in files if file.is_file())


def make_plugin(pytest: Any, installed: list[str]) -> object:
    class Plugin:
        def __init__(self) -> None:
            self.fixture: BenchmarkFixture | None = None
            self.reports: list[Any] = []
            self.skipped_files: list[Any] = []

        def pytest_addhooks(self, pluginmanager: Any) -> None:
            pluginmanager.add_hookspecs(plugins.hook_specifications(pytest, installed))

        def pytest_addoption(self, parser: Any) -> None:
            plugins.add_options(parser, installed)

        def pytest_cmdline_main(self, config: Any) -> Iterator[None]:
            if hasattr(config.option, "dist"):  # pytest-xdist would run the tests elsewhere.
                vars(config.option).update(numprocesses=0, dist="no", tx=[])
            yield

        def pytest_configure(self, config: Any) -> None:
            for name in NAMES:
                config.addinivalue_line("markers", f"{name}: a benchmark, and its settings")

        def pytest_timeout_set_timer(self) -> bool:
            """A project's limit is for one native call. Ours is --timeout."""
            return True

        def pytest_collectreport(self, report: Any) -> None:
            if report.failed:
                runtime.fail(f"pytest cannot collect {report.nodeid}:\n{failure_text(report)}")
            if report.skipped:
                self.skipped_files.append(report)

        def pytest_runtest_logreport(self, report: Any) -> None:
            self.reports.append(report)

        def fixture_for(self, item: Any, is_codspeeds: bool) -> BenchmarkFixture:
            mark = item.get_closest_marker("benchmark")
            settings = mark.kwargs if mark else {}
            stops_collector = is_codspeeds or item.config.getoption("codspeed") or settings.get(
                "disable_gc", item.config.getoption("benchmark_disable_gc"))
            self.fixture = self.fixture or BenchmarkFixture(item, bool(stops_collector))
            return self.fixture

        def benchmark(self, request: Any) -> BenchmarkFixture:
            return self.fixture_for(request.node, False)

        def codspeed_benchmark(self, request: Any) -> BenchmarkFixture:
            return self.fixture_for(request.node, True)

        def pytest_runtest_call(self, item: Any) -> Iterator[None]:
            if way_of(item) is Way.MARK and not inspect.iscoroutinefunction(item.obj):
                test, fixture = item.obj, self.fixture_for(item, True)
                item.obj = lambda *args, **kwargs: fixture(test, *args, **kwargs)
            yield

        def pytest_runtestloop(self, session: Any) -> None:
            if runtime.library.tallygrind_is_listing():
                self.list_cases(session)
            imports.await_case()
            chosen = runtime.choice("test")
            item = next((item for item in session.items if item.nodeid == chosen), None)
            if item is None:
                runtime.fail("pytest did not collect this test again. Give it a constant id.")
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
            self.conclude(way_of(item))

        def list_cases(self, session: Any) -> None:
            for item in filter(way_of, session.items):
                describe(item)
            for report in self.skipped_files:
                if may_have_benchmarks(session.config.rootpath / report.nodeid.partition("::")[0]):
                    runtime.note("case", report.nodeid)
                    runtime.note("case_skip", skip_reason(report))
            runtime.finish()

        def conclude(self, way: Way | None) -> None:
            for report in self.reports:
                if report.failed:
                    crash = getattr(report.longrepr, "reprcrash", None)
                    cause = crash.message.partition("\n")[0] if crash else "it failed"
                    runtime.fail(f"{cause}\n{failure_text(report)}")
            for report in self.reports:
                if report.skipped:
                    runtime.skip(skip_reason(report))
            if self.fixture is None or not self.fixture.was_used:
                if way is Way.FIXTURE:
                    runtime.fail("the test takes the benchmark fixture, and does not call it.")
                runtime.skip("a marked test is measured only if it is a plain function."
                             if way is Way.MARK else "the test did not use the benchmark fixture.")
            if self.fixture.stats is None:
                runtime.fail("the benchmarked call raised an exception, which the test caught.")
            imports.report_modules()
            runtime.library.tallygrind_finish()

    pytest.hookimpl(hookwrapper=True)(Plugin.pytest_cmdline_main)
    pytest.hookimpl(hookwrapper=True)(Plugin.pytest_runtest_call)
    pytest.hookimpl(tryfirst=True)(Plugin.pytest_runtestloop)
    pytest.hookimpl(tryfirst=True, optionalhook=True)(Plugin.pytest_timeout_set_timer)
    for name in NAMES:
        setattr(Plugin, name, pytest.fixture(getattr(Plugin, name)))
    return Plugin()


def main() -> None:
    try:
        import pytest
    except ImportError:
        runtime.fail(imports.missing_module_advice("pytest"))
    imports.search_users_folders()
    sys.argv[0] = "pytest"
    # We stand in for the first two, even where they are required. The third would reseed the tests.
    status = pytest.main(
        ["-p", "no:benchmark", "-p", "no:codspeed", "-p", "no:randomly", "-o", "required_plugins=",
         "-o", "faulthandler_timeout=0", "--capture=no", "-q", "--no-header", "--tb=short",
         "--color=no", "-o", "cache_dir=" + runtime.hook("cache"), *sys.argv[1:]],
        plugins=[make_plugin(pytest, plugins.stand_in_where_missing())])
    sys.exit(status or 1)
