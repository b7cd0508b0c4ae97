"""Measures a statement in the interpreter."""

from __future__ import annotations

import ast
import builtins
import gc
import importlib
import itertools
import sys
import types

import tallygrind_frames as frames
import tallygrind_imports as imports
import tallygrind_review as review
import tallygrind_runtime as runtime

FILE = "<snippet>"

# Setup shares the statement's scope, so its variables are locals, as under timeit.
TEMPLATE = """
def _tallygrind_snippet(_tallygrind_begin, _tallygrind_end, _tallygrind_repeat, _tallygrind_ready,
                        _tallygrind_locals, _tallygrind_between):
    _tallygrind_ready()
    while True:
        _tallygrind_size = _tallygrind_begin()
        if not _tallygrind_size:
            return _tallygrind_locals()
        for _tallygrind_step in _tallygrind_repeat(None, _tallygrind_size):
            pass
        _tallygrind_end()
        _tallygrind_between()
"""


class Snippet:
    def __init__(self, global_setup: str, setup: str, statement: str) -> None:
        self.text = ""
        self.global_setup, self.setup, self.statement = map(
            self.parse, (global_setup, setup, statement))

    def parse(self, part: str) -> list[ast.stmt]:
        if part.lstrip("\r\n")[:1].isspace():
            part = importlib.import_module("textwrap").dedent(part)
        source = "\n" * self.text.count("\n") + part + "\n"
        self.text += part + "\n"
        # Alone, a part may not `break` or `return`, which would cut the loop short.
        compile(source, FILE, "exec", dont_inherit=True)
        return ast.parse(source, FILE).body

    def load(self, namespace: dict[str, object], globals_file: str = "") -> types.FunctionType:
        """Runs the global setup, and gives the function that holds the rest."""
        module = ast.parse(TEMPLATE)
        function = module.body[0]
        assert isinstance(function, ast.FunctionDef)
        loop = next(node for node in ast.walk(function) if isinstance(node, ast.For))
        is_star = [isinstance(node, ast.ImportFrom) and node.names[0].name == "*"
                   for node in self.setup]  # Python allows those only outside functions.
        function.body[:0] = [node for node, star in zip(self.setup, is_star) if not star]
        loop.body = self.statement or loop.body
        module.body[:0] = [*self.global_setup, *itertools.compress(self.setup, is_star)]
        exec(compile(module, FILE, "exec", dont_inherit=True), namespace)
        if globals_file:
            with open(globals_file, "rb") as file:
                namespace.update(importlib.import_module("pickle").load(file)[0])
        loaded = namespace[function.name]
        assert isinstance(loaded, types.FunctionType)
        return loaded


def explain(error: BaseException) -> str:
    import traceback

    lines = "\n".join(map(runtime.choice, ("global_setup", "setup", "statement"))).splitlines(True)
    vars(traceback)["linecache"].cache[FILE] = (0, None, lines, FILE)
    own = [frame for frame in traceback.extract_tb(error.__traceback__)
           if not frame.filename.startswith(("<tallygrind_", "<frozen importlib"))
           and frame.filename != ast.__file__]
    text = ["the snippet raised an exception:\n", "Traceback (most recent call last):\n",
            *traceback.format_list(own), *traceback.format_exception_only(type(error), error)]
    if isinstance(error, ModuleNotFoundError):
        text.append(imports.missing_module_advice(error.name or "it"))
    if isinstance(error, NameError):
        text.append("Imports and variables belong in the setup.")
    return "".join(text).replace("_tallygrind_snippet", "the snippet").rstrip()


def read_snippet() -> Snippet:
    return Snippet(*map(runtime.choice, ("global_setup", "setup", "statement")))


def examine() -> None:
    """Runs natively, and none of the user's code."""
    runtime.library.tallygrind_read_choice()
    snippet = read_snippet()
    review.review_definitions(snippet.statement)
    packages: dict[str, str] = {}
    review.add_leading_packages(snippet.global_setup + snippet.setup, packages, set())
    for name, file in packages.items():
        runtime.note("package", f"{name}={file}")
    runtime.finish()


def measure() -> None:
    for package in runtime.hook("packages").splitlines():
        __import__(package.partition("=")[0])
    baseline = Snippet("", "", "pass").load({})
    imports.await_case()

    snippet = read_snippet()
    module = sys.modules["__snippet__"] = types.ModuleType("__snippet__")
    loop = (runtime.library.tallygrind_begin, runtime.after_gpu(runtime.library.tallygrind_end),
            itertools.repeat)

    def ready() -> None:
        imports.report_modules()
        runtime.settle(gc.isenabled())
        frames.start()
        baseline(*loop, tuple, tuple, runtime.between_blocks)

    gc.disable()  # As under timeit, the setup may enable it.
    variables = snippet.load(vars(module), runtime.choice("globals"))(
        *loop, ready, locals, runtime.between_blocks)
    frames.report()
    review.review_values(snippet.statement, {**vars(builtins), **vars(module), **variables})
    imports.report_modules()
    runtime.library.tallygrind_finish()


def main() -> None:
    imports.search_users_folders()
    try:
        if runtime.library.tallygrind_is_listing():
            examine()
        measure()
    except BaseException as error:
        runtime.fail(explain(error))
