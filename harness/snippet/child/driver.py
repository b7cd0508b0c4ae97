"""Runs in the measured interpreter: python -c THIS global-setup setup statement."""

import sys

# Out of the way while our own imports run; `CurrentFolder` takes its place.
searches_current_folder = sys.path[:1] == [""]
if searches_current_folder:
    del sys.path[0]

import ast  # noqa: E402
import ctypes  # noqa: E402
import gc  # noqa: E402
import importlib.machinery as machinery  # noqa: E402
import importlib.util  # noqa: E402
import itertools  # noqa: E402
import linecache  # noqa: E402
import os  # noqa: E402
import textwrap  # noqa: E402
import traceback  # noqa: E402
import types  # noqa: E402
import typing  # noqa: E402

FILE = "<snippet>"
# Setup shares the statement's scope, so its variables are locals, as under timeit.
TEMPLATE = """
def snippet(_tallygrind_begin, _tallygrind_end, _tallygrind_repeat, _tallygrind_ready):
    _tallygrind_ready()
    while True:
        _tallygrind_size = _tallygrind_begin()
        if not _tallygrind_size:
            return
        for _tallygrind_step in _tallygrind_repeat(None, _tallygrind_size):
            pass
        _tallygrind_end()
"""


class CurrentFolder:
    """Python's own finder lists the folder, and what that allocates would move the count."""

    def __init__(self, entry: str) -> None:
        if entry != os.curdir:
            raise ImportError

    def find_spec(self, name: str, target: object = None) -> "machinery.ModuleSpec | None":
        stem = name.rpartition(".")[2]
        suffixes = (machinery.EXTENSION_SUFFIXES + machinery.SOURCE_SUFFIXES
                    + machinery.BYTECODE_SUFFIXES)
        for file in map("".join, itertools.product((stem + "/__init__", stem), suffixes)):
            if os.path.isfile(file):
                return importlib.util.spec_from_file_location(name, os.path.abspath(file))
        if not os.path.isdir(stem):
            return None
        namespace = machinery.ModuleSpec(name, None)
        namespace.submodule_search_locations = [os.path.abspath(stem)]
        return namespace


def build(global_setup: str, setup: str, statement: str) -> types.CodeType:
    parts = []
    text = ""
    for part in (global_setup, setup, statement):
        source = "\n" * text.count("\n") + part + "\n"
        text += part + "\n"
        # Alone, a part may not `break` or `return`, which would cut the loop short.
        compile(source, FILE, "exec")
        parts.append(ast.parse(source, FILE).body)
    linecache.cache[FILE] = (len(text), None, text.splitlines(True), FILE)

    module = ast.parse(TEMPLATE)
    function = module.body[0]
    loop = next(node for node in ast.walk(function) if isinstance(node, ast.For))
    assert isinstance(function, ast.FunctionDef)
    function.body[:0] = parts[1]
    loop.body = parts[2] or loop.body
    module.body[:0] = parts[0]
    code: types.CodeType = compile(module, FILE, "exec")
    return code


def stop_collector() -> None:
    gc.collect()
    gc.disable()


def run(code: types.CodeType, runtime: ctypes.CDLL) -> None:
    module = sys.modules["__snippet__"] = types.ModuleType("__snippet__")
    exec(code, module.__dict__)
    module.snippet(runtime.tallygrind_begin, runtime.tallygrind_end, itertools.repeat,
                   stop_collector)


def report_modules(runtime: ctypes.CDLL) -> None:
    """Where each outermost module came from, but for the standard library's."""
    files = {name: vars(module).get("__file__") for name, module in list(sys.modules.items())
             if type(module) is types.ModuleType}  # noqa: E721 (a lazy module would load)
    standard = os.path.dirname(os.__file__)
    for name, file in files.items():
        if not isinstance(file, str) or files.get(name.rpartition(".")[0]):
            continue
        depth = name.count(".") + (2 if os.path.basename(file).startswith("__init__.") else 1)
        root, *parts = os.path.abspath(file).rsplit(os.sep, depth)
        if root not in (standard, os.path.join(standard, "lib-dynload")) and os.path.isfile(file):
            entry = "/".join(parts) + "=" + os.path.realpath(file)
            runtime.tallygrind_note_module(os.fsencode(entry))


def explain(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    files = [frame.filename for frame in frames]
    own = traceback.format_list(frames[files.index(FILE):]) if FILE in files else []
    return "".join(["the snippet raised an exception:\n", "Traceback (most recent call last):\n",
                    *own, *traceback.format_exception_only(type(error), error),
                    "Imports and variables belong in the setup. PYTHONPATH is not inherited"])


def main() -> None:
    runtime = ctypes.CDLL(None)
    runtime.tallygrind_begin.restype = ctypes.c_ulong
    runtime.tallygrind_end.restype = None
    global_setup, setup, statement = map(textwrap.dedent, sys.argv[1:])
    del sys.argv[1:]
    if searches_current_folder:
        sys.path_hooks.insert(0, typing.cast(typing.Any, CurrentFolder))
        sys.path.insert(0, os.curdir)
    try:
        baseline = build("", "", "pass")
        snippet = build(global_setup, setup, statement)
        runtime.tallygrind_start()
        run(baseline, runtime)
        run(snippet, runtime)
        report_modules(runtime)
        runtime.tallygrind_finish()
    except BaseException as error:
        runtime.tallygrind_fail(explain(error).encode(errors="replace"))


main()
