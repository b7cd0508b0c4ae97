"""Measures the calls of one function, for the drivers of suites."""

from __future__ import annotations

import itertools
import re
import types
from typing import Any, Callable, Dict, Mapping, Sequence, Tuple

import tallygrind_frames as frames
import tallygrind_runtime as runtime

Arguments = Tuple[Sequence[Any], Mapping[str, Any]]
Target = Callable[..., Any]

# Made into one function for the baseline and one for the call, so that each warms up by itself.
PLAIN_LOOP = """
def loop(begin, end, between, repeat, target, args, kwargs):
    result = None
    while size := begin():
        for _ in repeat(None, size):
            {}
        end()
        between()
    return result
"""
PAUSED_LOOP = """
def loop(begin, end, between, repeat, target, resume, pause, setup, teardown):
    result = None
    while size := begin():
        for _ in repeat(None, size):
            args, kwargs = setup()
            result = None
            resume()
            {}
            pause()
            teardown(*args, **kwargs)
        end()
        between()
    return result
"""
CALL = "result = target(*args, **kwargs)"


def compile_loop(template: str, body: str) -> Target:
    namespace: Dict[str, Target] = {}
    exec(compile(template.format(body), "<tallygrind_loop>", "exec"), namespace)
    return namespace["loop"]


def do_nothing(*args: Any, **kwargs: Any) -> Arguments:
    return (), {}


def run_loops(template: str, target: Target, for_baseline: Sequence[Any], for_call: Sequence[Any],
              collects_garbage: bool) -> Any:
    baseline, loop = compile_loop(template, "pass"), compile_loop(template, CALL)
    common = (runtime.library.tallygrind_begin, runtime.after_gpu(runtime.library.tallygrind_end),
              runtime.between_blocks, itertools.repeat, target)
    runtime.settle(collects_garbage)
    frames.start()
    baseline(*common, *for_baseline)
    result = loop(*common, *for_call)
    frames.report()
    if isinstance(result, types.CoroutineType):
        runtime.refuse_unawaited(result)
    if isinstance(result, (types.GeneratorType, types.AsyncGeneratorType, map, filter)):
        runtime.warn_of_lazy(f"The {type(result).__name__} that the function returns")
    return result


def measure(target: Target, arguments: Arguments, collects_garbage: bool) -> Any:
    return run_loops(PLAIN_LOOP, target, arguments, arguments, collects_garbage)


def measure_with_pauses(target: Target, prepare: Callable[[], Arguments], tidy: Target,
                        collects_garbage: bool) -> Any:
    """`prepare` and `tidy` run before and after each call, and are not measured."""
    def prepare_and_wait() -> Arguments:
        arguments = prepare()
        if runtime.library.tallygrind_is_timing():
            runtime.wait_for_gpu()
        return arguments

    runtime.library.tallygrind_pause_between()
    switches = (runtime.library.tallygrind_resume,
                runtime.after_gpu(runtime.library.tallygrind_pause))
    return run_loops(PAUSED_LOOP, target, (*switches, do_nothing, do_nothing),
                     (*switches, prepare_and_wait, tidy), collects_garbage)


def parameter_text(name: str, value: object, index: int) -> str:
    """The same in every process, and short enough for the head of a table."""
    if isinstance(value, type) or callable(value):
        value = getattr(value, "__name__", value)
    text = str(value)
    return f"{name}{index}" if len(text) > 40 or re.search(r"\n| at 0x", text) else text
