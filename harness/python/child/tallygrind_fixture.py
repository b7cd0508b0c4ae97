"""The `benchmark` fixture, with the interface of pytest-benchmark's."""

from __future__ import annotations

import itertools
import types
from typing import Any, Callable, Dict, Mapping, Optional, Sequence, Tuple

import tallygrind_frames as frames
import tallygrind_runtime as runtime

Arguments = Tuple[Sequence[Any], Mapping[str, Any]]
Target = Callable[..., Any]

# Made into one function for the baseline and one for the call, so that each warms up by itself.
PLAIN_LOOP = """
def loop(begin, end, repeat, target, args, kwargs):
    result = None
    while size := begin():
        for _ in repeat(None, size):
            {}
        end()
    return result
"""
PAUSED_LOOP = """
def loop(begin, end, repeat, target, resume, pause, setup, teardown):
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
    return result
"""
CALL = "result = target(*args, **kwargs)"


def compile_loop(template: str, body: str) -> Target:
    namespace: Dict[str, Target] = {}
    exec(compile(template.format(body), "<tallygrind_loop>", "exec"), namespace)
    return namespace["loop"]


def do_nothing(*args: Any, **kwargs: Any) -> Arguments:
    return (), {}


class BenchmarkFixture:
    disabled = False
    enabled = True
    stats = None

    def __init__(self, node: Any) -> None:
        self.name: str = node.name
        self.fullname: str = node.nodeid
        self.group: Optional[str] = None
        self.extra_info: Dict[str, Any] = {}
        callspec = getattr(node, "callspec", None)
        self.params = callspec.params if callspec else None
        self.param = callspec.id if callspec else None
        self.was_used = False
        self.has_returned = False

    def __call__(self, function_to_benchmark: Target, /, *args: Any, **kwargs: Any) -> Any:
        rest = (args, kwargs)
        return self._measure(PLAIN_LOOP, function_to_benchmark, rest, rest)

    def pedantic(self, target: Target, args: Sequence[Any] = (),
                 kwargs: Optional[Mapping[str, Any]] = None, setup: Optional[Target] = None,
                 teardown: Optional[Target] = None, rounds: int = 1, warmup_rounds: int = 0,
                 iterations: int = 1) -> Any:
        for name, value, least in (("rounds", rounds, 1), ("warmup_rounds", warmup_rounds, 0),
                                   ("iterations", iterations, 1)):
            if not isinstance(value, int) or value < least:
                raise ValueError(f"`{name}` must be a whole number of at least {least}.")
        if setup and iterations > 1:
            raise ValueError("With a `setup`, `iterations` must be 1.")
        given: Arguments = (args, kwargs or {})
        runtime.library.tallygrind_set_iterations(rounds * iterations, warmup_rounds * iterations)
        if not setup and not teardown:
            return self._measure(PLAIN_LOOP, target, given, given)

        def prepare() -> Arguments:
            made: Optional[Arguments] = setup() if setup else None
            if made and (args or kwargs):
                raise TypeError("`setup` returns arguments, so `args` and `kwargs` must be empty.")
            if runtime.library.tallygrind_is_timing():
                runtime.wait_for_gpu()
            return made or given

        calls = itertools.count(1)

        def end_round(*args: Any, **kwargs: Any) -> None:
            if teardown and next(calls) % iterations == 0:
                teardown(*args, **kwargs)

        runtime.library.tallygrind_pause_between()
        switches = (runtime.library.tallygrind_resume,
                    runtime.after_gpu(runtime.library.tallygrind_pause))
        return self._measure(PAUSED_LOOP, target, (*switches, do_nothing, do_nothing),
                             (*switches, prepare, end_round))

    def weave(self, *args: Any, **kwargs: Any) -> None:
        raise NotImplementedError("tallygrind has no weave(); give the function to benchmark().")

    patch = weave

    def _measure(self, template: str, target: Target, for_baseline: Sequence[Any],
                 for_call: Sequence[Any]) -> Any:
        if self.was_used:
            raise RuntimeError("A test may use its benchmark fixture only once.")
        self.was_used = True
        baseline, loop = compile_loop(template, "pass"), compile_loop(template, CALL)
        common = (runtime.library.tallygrind_begin,
                  runtime.after_gpu(runtime.library.tallygrind_end), itertools.repeat, target)
        runtime.settle()
        frames.start()
        baseline(*common, *for_baseline)
        result = loop(*common, *for_call)
        self.has_returned = True
        frames.report()
        if isinstance(result, types.CoroutineType):
            runtime.refuse_unawaited(result)
        if isinstance(result, (types.GeneratorType, types.AsyncGeneratorType, map, filter)):
            runtime.warn_of_lazy(f"The {type(result).__name__} that the function returns")
        return result
