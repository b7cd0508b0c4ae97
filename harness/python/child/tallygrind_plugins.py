"""Lets a project that is written for pytest-benchmark or pytest-codspeed run without them.

Neither may run: they would take the fixture's name, and write the files that their flags name.
"""

from __future__ import annotations

import argparse
import importlib
import importlib.util
import sys
import types
from typing import Any

from tallygrind_fixture import BenchmarkFixture

# Where a plugin is not installed to tell its flags, these are taken: switches, and then the others.
FLAGS = {
    "benchmark": (
        "-autosave -disable -disable-gc -enable -only -quiet -save-data -skip -verbose".split(),
        """-calibration-precision -columns -compare -compare-fail -cprofile -cprofile-dump
        -cprofile-loops -cprofile-top -group-by -histogram -json -max-time -min-rounds -min-time
        -name -netrc -save -sort -storage -time-unit -timer -warmup -warmup-iterations""".split()),
    "codspeed": ([""], "-max-rounds -max-time -mode -warmup-time".split())}
HOOKS = """compare_machine_info generate_commit_info generate_json generate_machine_info group_stats
    scale_unit update_commit_info update_json update_machine_info""".split()


class InertOptions:
    """A parser, or one of its groups, whose options open no file."""

    def __init__(self, real: Any) -> None:
        self.real = real

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real, name)

    def getgroup(self, *args: Any, **kwargs: Any) -> InertOptions:
        return InertOptions(self.real.getgroup(*args, **kwargs))

    def addoption(self, *names: str, **settings: Any) -> None:
        if type(settings.get("type")).__module__ == argparse.__name__:
            del settings["type"]
        self.real.addoption(*names, **settings)


def stand_in_where_missing() -> list[str]:
    """Tests import the fixture's class for their annotations. Gives the plugins that are there."""
    installed = [plugin for plugin in FLAGS if importlib.util.find_spec("pytest_" + plugin)]
    for package in ("pytest_" + plugin for plugin in FLAGS if plugin not in installed):
        for name in (package, package + ".fixture", package + ".plugin"):
            module = sys.modules[name] = types.ModuleType(name)
            vars(module).update(__path__=[], BenchmarkFixture=BenchmarkFixture,
                                __spec__=importlib.util.spec_from_loader(name, None))
        vars(sys.modules[package])["fixture"] = sys.modules[package + ".fixture"]
    return installed


def add_options(parser: Any, installed: list[str]) -> None:
    for plugin, (switches, others) in FLAGS.items():
        if plugin in installed:
            module = importlib.import_module(f"pytest_{plugin}.plugin")
            module.pytest_addoption(InertOptions(parser))
            continue
        for name in switches:
            parser.addoption(f"--{plugin}{name}", action="store_true")
        for name in others:
            parser.addoption(f"--{plugin}{name}", nargs="?")


def any_benchmark_hook(config: Any, benchmarks: Any, group_by: Any, unit: Any, sort: Any, best: Any,
                       worst: Any, include_data: Any, machine_info: Any, commit_info: Any,
                       output_json: Any, benchmarksession: Any, compared_benchmark: Any) -> None:
    """Never called. pytest refuses a conftest.py with a hook or an argument that is unknown."""


def hook_specifications(pytest: Any, installed: list[str]) -> object:
    if "benchmark" in installed:
        return importlib.import_module("pytest_benchmark.hookspec")
    specification = pytest.hookspec(any_benchmark_hook)
    return types.SimpleNamespace(**{f"pytest_benchmark_{name}": specification for name in HOOKS})
