"""The preloaded runtime, as Python sees it. The keys of notes are those of protocol.hpp."""

from __future__ import annotations

import ctypes
import gc
import os
import sys
import types
import warnings

TYPE_CHECKING = False  # Importing `typing` takes a fifth of a second under Valgrind.
if TYPE_CHECKING:
    from typing import Any, Callable, NoReturn

# These calls release the interpreter's lock, so that other threads can come to rest.
library = ctypes.CDLL(None)
library.tallygrind_begin.restype = ctypes.c_ulong
for _silent in ("end", "pause", "resume"):
    getattr(library, "tallygrind_" + _silent).restype = None
library.tallygrind_is_timing.restype = library.tallygrind_is_listing.restype = ctypes.c_bool
library.tallygrind_is_serving.restype = ctypes.c_bool
library.tallygrind_hook.restype = library.tallygrind_choice.restype = ctypes.c_char_p
# And these keep it, since they fork, or use the interpreter's allocator.
locked = ctypes.PyDLL(None)


def hook(key: str) -> str:
    """What is the same for all the cases of a loaded interpreter."""
    return os.fsdecode(library.tallygrind_hook(key.encode()) or b"")


def choice(key: str) -> str:
    """What belongs to this case."""
    return os.fsdecode(library.tallygrind_choice(key.encode()) or b"")


def encoded(text: str) -> bytes:
    return text.replace("\0", "\\0").encode(errors="backslashreplace")


def note(key: str, value: str) -> None:
    library.tallygrind_note(key.encode(), encoded(value))


def fail(message: str) -> NoReturn:
    library.tallygrind_fail(encoded(message))
    raise AssertionError("the runtime did not end the process")


def finish() -> NoReturn:
    """For a job that ends without measuring."""
    library.tallygrind_leave()
    raise AssertionError("the runtime did not end the process")


def skip(reason: str) -> NoReturn:
    note("skipped", reason)
    finish()


def await_case() -> None:
    """Call it after the imports that cases share. It may return in each of many forked children."""
    gc.collect()
    gc.freeze()  # So that no child goes through all these objects again.
    locked.tallygrind_await_case()


def refuse_unawaited(coroutine: types.CoroutineType[Any, Any, Any]) -> None:
    fail(f"the coroutine {coroutine.__qualname__}() was never awaited, so none of its work ran. "
         "Run it to its end, as with loop.run_until_complete(), and make the loop beforehand.")


def settle(collects_garbage: bool) -> None:
    """Call it after the setup. Where that left objects then matters little to what follows.

    The collector is as the suite's own tool would have it, unless the user has chosen.
    """
    state = hook("gc") or ("on" if collects_garbage else "off")
    note("context", "gc=" + state)
    sys.settrace(None)
    sys.setprofile(None)
    vars(warnings)["_warn_unawaited_coroutine"] = refuse_unawaited
    gc.collect()
    if state == "on":
        # It then goes only through what the measured code makes, whatever else has been imported.
        gc.freeze()
        gc.collect()
        gc.enable()
    else:
        gc.unfreeze()
        gc.disable()
    locked.tallygrind_settle(ctypes.pythonapi.PyObject_Malloc)
    if library.tallygrind_is_timing():
        wait_for_gpu()


def between_blocks() -> None:
    """Has each block begin with the collector's counters at 0, however much warming up made."""
    if gc.isenabled():
        gc.freeze()


def wait_for_gpu() -> None:
    cuda = sys.modules.get("torch.cuda")
    if cuda is not None and cuda.is_initialized():
        cuda.synchronize()


def after_gpu(stop_clock: Callable[[], None]) -> Callable[[], None]:
    """Kernels run after their launch has returned, and the clock must not stop before they do."""
    if not library.tallygrind_is_timing():
        return stop_clock

    def stop() -> None:
        wait_for_gpu()
        stop_clock()

    return stop


def warn_of_lazy(what: str) -> None:
    note("warning", f"{what} does its work only when it is consumed, and nothing consumes it. "
         "Put list() around it.")
