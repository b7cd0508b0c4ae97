"""Where the measured interpreter finds modules, and which ones it has loaded."""

from __future__ import annotations

import importlib.machinery as machinery
import importlib.util
import os
import sys
import types

import tallygrind_runtime as runtime

STANDARD_FOLDER = os.path.dirname(os.__file__)
# PyTorch imports this at the first optimizer or compile(), which takes a minute under Valgrind.
SLOW_IMPORT = "torch._dynamo"
reported: set[str] = set()


class UnlistedFolder:
    """Python's own finder lists the folder, and what that allocates would move the count."""

    folders: list[str] = []

    def __init__(self, entry: str) -> None:
        if entry not in self.folders:
            raise ImportError
        self.entry = entry

    def find_spec(self, name: str, target: object = None) -> machinery.ModuleSpec | None:
        stem = os.path.join(self.entry, name.rpartition(".")[2])
        for start in (stem + "/__init__", stem):
            for suffix in (machinery.EXTENSION_SUFFIXES + machinery.SOURCE_SUFFIXES
                           + machinery.BYTECODE_SUFFIXES):
                if os.path.isfile(start + suffix):
                    return importlib.util.spec_from_file_location(
                        name, os.path.abspath(start + suffix))
        if not os.path.isdir(stem):
            return None
        namespace = machinery.ModuleSpec(name, None)
        namespace.submodule_search_locations = [os.path.abspath(stem)]
        return namespace


class SlowImportTrap:
    """Has the case run again from an interpreter that has made the import for all such cases."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if name == SLOW_IMPORT:
            runtime.note("load_more", "")
            runtime.finish()


def search_users_folders() -> None:
    """The current folder comes first, as for `python -c`, unless the job names the whole path."""
    given = runtime.hook("path").splitlines()
    if not given and not getattr(sys.flags, "safe_path", False):
        given = [os.curdir, *sys.path]
    UnlistedFolder.folders = [entry for entry in given
                              if entry not in sys.path and not os.path.isfile(entry)]
    sys.path_hooks.insert(0, UnlistedFolder)  # type: ignore[arg-type]
    sys.path[:] = given or sys.path


def module_files() -> dict[str, str]:
    files = {name: vars(module).get("__file__") for name, module in list(sys.modules.items())
             if type(module) is types.ModuleType}  # noqa: E721 (a lazy module would load)
    return {name: file for name, file in files.items() if isinstance(file, str)}


def is_standard(file: str) -> bool:
    below = file.removeprefix(STANDARD_FOLDER + os.sep)
    return file.startswith("<frozen ") or (
        below != file and not below.startswith(("site-packages", "dist-packages")))


def report_modules() -> None:
    """Where each outermost module came from, but for the standard library's."""
    if len(reported) == len(sys.modules):
        return
    files = module_files()
    for name, file in files.items():
        if name in reported or name.rpartition(".")[0] in files or is_standard(file):
            continue
        depth = name.count(".") + (2 if os.path.basename(file).startswith("__init__.") else 1)
        if os.path.isfile(file):
            parts = os.path.abspath(file).rsplit(os.sep, depth)[1:]
            runtime.note("module", "/".join(parts) + "=" + os.path.realpath(file))
    reported.update(sys.modules)


def await_case() -> None:
    """A loaded interpreter is given up once any of its modules' files has changed."""
    if runtime.hook("load_more"):
        importlib.import_module(SLOW_IMPORT)
    elif runtime.library.tallygrind_is_serving() and "torch" in sys.modules:
        sys.meta_path.insert(0, SlowImportTrap)
    report_modules()
    runtime.note("loaded", "\n".join(filter(os.path.isfile, module_files().values())))
    runtime.await_case()


def missing_module_advice(package: str) -> str:
    return (f"The interpreter {sys.executable} does not find {package}. Name the interpreter or "
            "virtual environment that has it with --python, or pass --env PYTHONPATH=FOLDER; "
            "your own PYTHONPATH is not inherited.")
