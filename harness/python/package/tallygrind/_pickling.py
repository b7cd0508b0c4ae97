"""Carries a statement's globals into the interpreter that is counted.

That interpreter does not run the script, so whatever the script itself defined travels by value.
"""

from __future__ import annotations

import builtins
import importlib
import io
import marshal
import pickle
import sys
import sysconfig
import types
import warnings
from typing import IO, Any, Iterator, Mapping

from ._service import UsageError


class CopyIfCallgrind:
    """Needed only for its `setup`, which runs before `value` is loaded for a count."""

    def __init__(self, value: Any, *, setup: str | None = None) -> None:
        self.value = value
        self.setup = setup

    @staticmethod
    def unwrap_all(globals: Mapping[str, Any]) -> dict[str, Any]:
        return {name: held.value if isinstance(held, CopyIfCallgrind) else held
                for name, held in globals.items()}


class _Evaluated:
    """Unpickles as the value of an expression, so that the other side need not import us."""

    def __init__(self, source: str) -> None:
        self.source = source

    def __call__(self) -> None:
        """pickle insists that what it will call can be called."""

    def __reduce__(self) -> tuple[Any, ...]:
        return eval, (self.source, {})


_SET_ATTRIBUTES = _Evaluated("lambda to, values: [setattr(to, *item) for item in values.items()]")
_FILL_FUNCTION = _Evaluated(
    "lambda f, state: (f.__globals__.update(state[0]),"
    " [setattr(f, *item) for item in state[1].items()])")
_MAKE_FUNCTION = _Evaluated(
    "lambda code, home, cells: __import__('types').FunctionType(__import__('marshal').loads(code),"
    " home if isinstance(home, dict) else vars(home), closure=cells)")
_COMPARE_SETTINGS = _Evaluated(
    "lambda module, ours: [__import__('tallygrind_runtime').note('warning',"
    " f'{module.__name__}.{name} is {value!r} in your script, but the count imports that'"
    " f' module anew, and there it is {vars(module).get(name)!r}. Set it in the setup.')"
    " for name, value in ours.items() if vars(module).get(name) != value]")
_MAKE_CELL = _Evaluated("__import__('types').CellType")
_MAKE_PROXY = _Evaluated("__import__('types').MappingProxyType")
_LOAD_SCRIPT = _Evaluated(
    "lambda data: __import__('torch').jit.load(__import__('io').BytesIO(data))")


def names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from names_in(constant)


def _is_importable(definition: Any) -> bool:
    found: object = sys.modules.get(definition.__module__)
    for name in definition.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is definition and definition.__module__ != "__main__"


def _settings_of(module: types.ModuleType) -> dict[str, object] | None:
    """The plain values in a module of the user's own, which the script may have changed."""
    file = vars(module).get("__file__")
    if not file or file.startswith(sysconfig.get_path("stdlib")) or "-packages/" in file:
        return None
    return {name: value for name, value in vars(module).items()
            if type(value) in (bool, int, str, type(None)) and not name.startswith("__")}


class _Pickler(pickle.Pickler):
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.packages: set[str] = set()
        self.homes: list[types.ModuleType] = []
        self.script_globals = {"__builtins__": builtins, "__name__": "__main__"}

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, types.ModuleType):
            self.note_package(value.__name__)
            return (importlib.import_module, (value.__name__,), _settings_of(value), None, None,
                    _COMPARE_SETTINGS)
        if isinstance(value, (type, types.FunctionType, types.BuiltinFunctionType)):
            return self.reduce_definition(value)
        if isinstance(value, types.CellType):
            empty = types.CellType()
            contents = {} if value == empty else {"cell_contents": value.cell_contents}
            return _MAKE_CELL, (), contents, None, None, _SET_ATTRIBUTES
        if isinstance(value, types.MappingProxyType):
            return _MAKE_PROXY, (dict(value),)
        if type(value) in (classmethod, staticmethod):
            return type(value), (value.__func__,)
        if type(value) is property:
            return property, (value.fget, value.fset, value.fdel)
        torch = sys.modules.get("torch")
        if torch is not None and isinstance(value, torch.Tensor) and value.grad_fn is not None:
            warnings.warn("A tensor among the globals is counted without its autograd graph. To "
                          "count a backward pass, make it in the setup.", RuntimeWarning)
        jit = sys.modules.get("torch.jit")
        if jit is not None and isinstance(value, (jit.ScriptModule, jit.ScriptFunction)):
            self.note_package("torch")
            jit.save(value, saved := io.BytesIO())
            return _LOAD_SCRIPT, (saved.getvalue(),)
        return NotImplemented

    def note_package(self, module: str | None) -> None:
        if module and module != "__main__":
            self.packages.add(module.partition(".")[0])

    def reduce_definition(self, value: Any) -> Any:
        if isinstance(value, types.FunctionType) and not _is_importable(value):
            return self.reduce_function(value)
        if isinstance(value, type) and (value.__module__ == "__main__"
                                        or "<locals>" in value.__qualname__):
            return self.reduce_class(value)
        self.note_package(value.__module__)
        if value.__module__ in sys.modules and _settings_of(sys.modules[value.__module__]):
            self.homes.append(sys.modules[value.__module__])
        return NotImplemented

    def reduce_function(self, function: types.FunctionType) -> tuple[Any, ...]:
        home: object = sys.modules.get(function.__globals__.get("__name__", ""))
        used = {}
        is_at_home = getattr(home, "__dict__", None) is function.__globals__
        if home is sys.modules["__main__"] or not is_at_home:
            home = self.script_globals
            used = {name: function.__globals__[name] for name in names_in(function.__code__)
                    if name in function.__globals__}
        attributes = {name: getattr(function, name) for name in (
            "__name__", "__qualname__", "__defaults__", "__kwdefaults__", "__dict__")}
        return (_MAKE_FUNCTION, (marshal.dumps(function.__code__), home, function.__closure__),
                (used, attributes), None, None, _FILL_FUNCTION)

    def reduce_class(self, cls: type) -> tuple[Any, ...]:
        members = dict(vars(cls))
        if "_member_map_" in members:
            raise pickle.PicklingError(f"the enumeration {cls.__name__} must be in a module")
        start = {name: members.pop(name) for name in ("__slots__", "__module__", "__doc__")
                 if name in members}
        made_anew = (types.GetSetDescriptorType, types.MemberDescriptorType)
        members = {name: member for name, member in members.items()
                   if name != "_abc_impl" and not isinstance(member, made_anew)}
        return type(cls), (cls.__name__, cls.__bases__, start), members, None, None, _SET_ATTRIBUTES


def dump_globals(values: dict[str, Any], file: IO[bytes]) -> list[str]:
    """Gives the packages that loading them will import."""
    pickler = _Pickler(file)
    try:
        pickler.dump((values, pickler.homes))  # The second fills up while the first is pickled.
    except Exception as error:
        if len(values) > 1:  # To name the one at fault.
            for name, value in values.items():
                dump_globals({name: value}, io.BytesIO())
        raise UsageError(f"the global {' or '.join(values)} cannot be pickled for a count "
                         f"({error}). Make it in the setup.") from error
    return sorted(pickler.packages)
