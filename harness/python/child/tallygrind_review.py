"""Reads a snippet's syntax: what can be imported ahead of it, and whether it does any work."""

from __future__ import annotations

import ast
import importlib.util
import types

import tallygrind_imports as imports
import tallygrind_runtime as runtime

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
GENERATOR_FLAGS = 0x20 | 0x200  # CO_GENERATOR and CO_ASYNC_GENERATOR


def is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def is_main_guard(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'"


def is_inert(node: ast.stmt) -> bool:
    return isinstance(node, (*DEFINITIONS, ast.Pass)) or is_docstring(node) or is_main_guard(node)


def add_leading_packages(body: list[ast.stmt], found: dict[str, str], seen: set[str]) -> bool:
    """Finds the packages that `body` imports before it does anything else, and their files.

    A module of one file is probably the user's, and is looked through, so that editing it does not
    load its imports again. Gives whether the whole of `body` was that harmless.
    """
    for node in body:
        if is_inert(node):
            continue
        if not isinstance(node, IMPORTS) or (isinstance(node, ast.ImportFrom) and node.level):
            return False
        names = ([node.module or ""] if isinstance(node, ast.ImportFrom)
                 else [alias.name for alias in node.names])
        for name in (name.partition(".")[0] for name in names):
            if name not in seen and not add_package(name, found, seen):
                return False
    return True


def add_package(name: str, found: dict[str, str], seen: set[str]) -> bool:
    seen.add(name)
    try:
        spec = importlib.util.find_spec(name)
        if spec is None:
            return False
        if not spec.has_location or spec.origin is None or imports.is_standard(spec.origin):
            return True
        if spec.submodule_search_locations is None and spec.origin.endswith(".py"):
            with open(spec.origin, "rb") as source:
                return add_leading_packages(ast.parse(source.read()).body, found, seen)
    except (ImportError, OSError, SyntaxError, ValueError):
        return False  # The real import will say why.
    found[name] = spec.origin
    return True


def review_definitions(statement: list[ast.stmt]) -> None:
    used = {node.id for part in statement for node in ast.walk(part) if isinstance(node, ast.Name)}
    for node in statement:
        if (isinstance(node, DEFINITIONS) and node.name.startswith(("test_", "Test"))
                and node.name not in used):
            runtime.fail(f"the statement defines {node.name} and never runs it. Measure a file of "
                         "pytest-benchmark tests with `tallygrind run FILE`.")
    if (any(isinstance(node, DEFINITIONS) or is_main_guard(node) for node in statement)
            and all(is_inert(node) or isinstance(node, IMPORTS) for node in statement)):
        runtime.note("warning", "The statement only defines things and calls none of them, and "
                     "__name__ is not \"__main__\" here. Put the call to measure after a line "
                     "\"# tallygrind: statement\".")


def look_up(node: ast.expr, scope: dict[str, object]) -> object:
    """The value of a dotted name, as far as that can be had without running any code."""
    if isinstance(node, ast.Name):
        return scope.get(node.id)
    if not isinstance(node, ast.Attribute):
        return None
    owner = look_up(node.value, scope)
    holders = [owner] if isinstance(owner, types.ModuleType) else type(owner).__mro__
    return next((vars(holder)[node.attr] for holder in holders if node.attr in vars(holder)), None)


def is_lazy(function: object) -> bool:
    if isinstance(function, types.FunctionType):
        return bool(function.__code__.co_flags & GENERATOR_FLAGS)
    return any(function is lazy for lazy in (map, filter))


def review_values(statement: list[ast.stmt], scope: dict[str, object]) -> None:
    for node in statement:
        if not isinstance(node, (ast.Expr, ast.Assign)) or node is not statement[-1]:
            continue
        value = node.value
        if isinstance(value, ast.GeneratorExp) or (
                isinstance(value, ast.Call) and is_lazy(look_up(value.func, scope))):
            runtime.warn_of_lazy(f"`{ast.unparse(value)}`")
        elif isinstance(node, ast.Expr) and (isinstance(value, ast.Lambda) or isinstance(
                look_up(value, scope), (types.FunctionType, types.MethodDescriptorType,
                                        types.BuiltinFunctionType))):
            runtime.note("warning", f"`{ast.unparse(value)}` names a function and does not call "
                         "it. Add parentheses.")
