"""`tools/dev bench [NAME...]`: prints the table for docs/performance.md.

Exits with 1 if a target is missed.
"""

import sys
import tempfile
from pathlib import Path
from typing import Callable

import comparing
import cycles
import engines
import history
import kernels
import own_gate
import python
import reading
import snippets
import suites
from measuring import Bench

BENCHES: dict[str, Callable[[Bench], None]] = {
    "torch": snippets.torch_snippet,
    "small": snippets.small_snippet,
    "engines": engines.long_counts,
    "engines-requests": engines.requests,
    "engines-start": engines.short_counts,
    "reading": reading.large_profile,
    "reading-events": reading.many_events,
    "comparing": comparing.large_results,
    "report": comparing.large_report,
    "history": history.long_history,
    "own-gate": own_gate.profile_reader,
    "torch-suite": suites.torch_suite,
    "small-suites": suites.small_suites,
    "existing": suites.existing_programs,
    "cycles": cycles.scored_pairs,
    "options": cycles.cost_of_cycles,
    "python": python.one_script,
    "python-current": python.current_pytorch,
    "python-edits": python.unrelated_edits,
    "edit": snippets.edited_snippet,
    "kernels": kernels.beside_aten,
}


def main() -> int:
    names = sys.argv[2:] or list(BENCHES)
    if unknown := set(names) - set(BENCHES):
        sys.exit(f"no bench named {', '.join(unknown)}; there are {', '.join(BENCHES)}")
    with tempfile.TemporaryDirectory(prefix="bench-") as folder:
        bench = Bench(Path(sys.argv[1]).resolve(), Path(folder))
        for name in names:
            print(f"==> {name}", file=sys.stderr)
            BENCHES[name](bench)
    print(bench.table())
    return 0 if all(met for *_, met in bench.rows) else 1


if __name__ == "__main__":
    sys.exit(main())
