"""The second pass, in which each call of a Python function shows in the profile.

frame_hook.cpp sends every call from one place to one function through a symbol of its own. This
module starts that, and afterwards says what each symbol stood for.
"""

from __future__ import annotations

import ctypes
import dis
import os
import sys
import types

import tallygrind_imports as imports
import tallygrind_runtime as runtime

# Where a frame keeps its code and its position. Since 3.12 the interpreter has functions for both.
OFFSETS = {(3, 9): (32, 104), (3, 10): (32, 96), (3, 11): (32, 56)}
library: ctypes.PyDLL | None = None


def start() -> None:
    global library
    if not runtime.choice("frame_hook"):
        return
    if sys.implementation.name != "cpython":
        runtime.fail("only CPython tells which function runs")
    library = ctypes.PyDLL(runtime.choice("frame_hook"))
    for function in (library.tallygrind_caller, library.tallygrind_callee):
        function.restype = ctypes.c_void_p
    library.tallygrind_hook_frames(*OFFSETS.get(sys.version_info[:2], (0, 0)))


def code_at(address: int) -> types.CodeType:
    code: types.CodeType = ctypes.cast(address, ctypes.py_object).value
    return code


def line_starts(code: types.CodeType) -> list[tuple[int, int]]:
    return [(offset, line) for offset, line in dis.findlinestarts(code) if line]


def line_at(code: types.CodeType, position: int) -> int:
    if sys.version_info[:2] == (3, 10):
        position *= 2
    if sys.version_info[:2] == (3, 11):  # An address within the code object.
        position -= id(code) + types.CodeType.__basicsize__
    return max((start for start in line_starts(code) if start[0] <= position), default=(0, 0))[1]


def lines_by_position(code: types.CodeType) -> str:
    """Pairs of a position, as the interpreter stores it in a frame, and the line from there on."""
    base = id(code) + types.CodeType.__basicsize__ if sys.version_info >= (3, 11) else 0
    unit = 2 if sys.version_info[:2] == (3, 10) else 1
    return " ".join(f"{base + offset // unit} {line}"
                    for offset, line in [*line_starts(code), (len(code.co_code), 0)])


def qualified_name(code: types.CodeType, module: str | None) -> str:
    if hasattr(code, "co_qualname"):
        return str(code.co_qualname)
    # Before 3.11 only the function knows its class, and two methods must not share a name.
    for owner in list(vars(sys.modules[module]).values()) if module else []:
        member = vars(owner).get(code.co_name) if type in type(owner).__mro__ else None
        function = getattr(member, "__func__", getattr(member, "fget", member))
        if getattr(function, "__code__", None) is code:
            return f"{owner.__qualname__}.{code.co_name}"
    return code.co_name


def describe(code: types.CodeType, modules: dict[str, str]) -> list[object]:
    file = code.co_filename
    module = modules.get(file)
    name = qualified_name(code, module)
    lines = [line for _, line in line_starts(code)]
    if file.startswith("<tallygrind_"):
        kind = "driver"
    else:
        kind = "standard" if imports.is_standard(file) else "own"
    home = module + ("" if file.endswith("__init__.py") else ".py") if module else ""
    return [kind, name, home or os.path.basename(file), code.co_firstlineno,
            max(lines, default=code.co_firstlineno), file, lines_by_position(code)]


def report() -> None:
    """One line for each symbol, in order. python/frames.cpp reads them."""
    if library is None:
        return
    count = library.tallygrind_unhook_frames()
    if count < 0:
        runtime.fail("there are too many different calls")
    modules = {file: name for name, file in imports.module_files().items()}
    position = library.tallygrind_position
    position.restype = ctypes.c_long
    rows = []
    described: dict[int, list[object]] = {}
    for index in range(count):
        caller = library.tallygrind_caller(index)
        line = line_at(code_at(caller), position(index)) if caller else 0
        callee = library.tallygrind_callee(index)
        if callee not in described:
            described[callee] = describe(code_at(callee), modules)
        fields = [line, *described[callee]]
        rows.append("\t".join(" ".join(str(field).split("\t")).replace("\n", " ")
                              for field in fields))
    runtime.note("frames", "\n".join(rows))
    runtime.note("standard_folder", os.path.realpath(imports.STANDARD_FOLDER))
