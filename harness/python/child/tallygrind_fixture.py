"""The `benchmark` fixture, with the interface of pytest-benchmark's."""

from __future__ import annotations

import gc
import itertools
from typing import Any, Callable, Dict, Mapping, Optional, Sequence

import tallygrind_calls as calls
import tallygrind_runtime as runtime
from tallygrind_calls import Arguments, Target


class Stats:
    """For tests that read the figures. Their process has none, so every time is a microsecond."""

    min = max = mean = median = q1 = q3 = ld15iqr = hd15iqr = total = 1e-6
    stddev = iqr = 0.0
    ops = 1e6
    rounds = iterations = 1
    iqr_outliers = stddev_outliers = 0
    outliers = "0;0"
    data = sorted_data = (1e-6,)
    has_error = False

    def __init__(self, fixture: BenchmarkFixture) -> None:
        self.fixture = fixture
        self.stats = self

    def __getattr__(self, name: str) -> Any:
        return getattr(self.fixture, name)

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)

    def get(self, name: str, default: Any = None) -> Any:
        return getattr(self, name, default)

    def as_dict(self, *args: Any, **kwargs: Any) -> Dict[str, Any]:
        figures = {name: value for name, value in vars(Stats).items()
                   if not name.startswith("_") and not callable(value)}
        return {**figures, "stats": figures, "name": self.name, "extra_info": self.extra_info}


class BenchmarkFixture:
    disabled = False
    enabled = True

    def __init__(self, node: Any, stops_collector: bool) -> None:
        self.name: str = node.name
        self.fullname: str = node.nodeid
        self.group: Optional[str] = None
        self.extra_info: Dict[str, Any] = {}
        callspec = getattr(node, "callspec", None)
        self.params = callspec.params if callspec else None
        self.param = callspec.id if callspec else None
        self.stats: Optional[Stats] = None
        self.stops_collector = stops_collector
        self.was_used = False

    def __call__(self, function_to_benchmark: Target, /, *args: Any, **kwargs: Any) -> Any:
        return self._use(calls.measure, function_to_benchmark, (args, kwargs))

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
            return self._use(calls.measure, target, given)

        def prepare() -> Arguments:
            made: Optional[Arguments] = setup() if setup else None
            if made and (args or kwargs):
                raise TypeError("`setup` returns arguments, so `args` and `kwargs` must be empty.")
            return made or given

        counter = itertools.count(1)

        def end_round(*args: Any, **kwargs: Any) -> None:
            if teardown and next(counter) % iterations == 0:
                teardown(*args, **kwargs)

        return self._use(calls.measure_with_pauses, target, prepare, end_round)

    def weave(self, *args: Any, **kwargs: Any) -> None:
        raise NotImplementedError("tallygrind has no weave(); give the function to benchmark().")

    patch = weave

    def _use(self, measure: Callable[..., Any], *arguments: Any) -> Any:
        if self.was_used:
            raise RuntimeError("A test may use its benchmark fixture only once.")
        self.was_used = True
        result = measure(*arguments, gc.isenabled() and not self.stops_collector)
        self.stats = Stats(self)
        return result
