"""Comparing two large results."""

import os
import random

from measuring import Bench

BENCHMARKS = 1000
FUNCTIONS = 200


def write_profile(bench: Bench, extra: int) -> None:
    """A call tree with template names and eight source lines in each function."""
    rng = random.Random(1)
    names = [f"lib::detail::step{i}<std::vector<int, std::allocator<int> >, {i}>(int const&)"
             for i in range(FUNCTIONS)]
    lines = ["events: Ir sysCount", "ob=/build/libwork.so"]
    for i, name in enumerate(names):
        lines += [f"fl=/build/src/part{i // 10}.cpp", f"fn={name}"]
        lines += [f"{10 * i + line} {100 * (rng.randrange(1, 90) + (extra if i % 9 == 0 else 0))}"
                  for line in range(8)]
        for callee in range(2 * i + 1, min(2 * i + 3, FUNCTIONS)):
            lines += [f"cfn={names[callee]}", "calls=100 1", f"{10 * i} 50000"]
    (bench.folder / "one.out").write_text("\n".join(lines) + "\n")


def write_result(bench: Bench, name: str, extra: int) -> int:
    """tallygrind's own JSON for that profile, repeated under different names. Gives its size."""
    write_profile(bench, extra)
    text = bench.run([bench.tallygrind, "show", "one.out", "--format", "json"]).output
    start = text.index("    {\n")
    end = text.rindex("\n  ]")
    copies = [text[start:end].replace('"one.out"', f'"case/{i}"') for i in range(BENCHMARKS)]
    return (bench.folder / name).write_text(text[:start] + ",\n".join(copies) + text[end:])


def large_results(bench: Bench) -> None:
    size = write_result(bench, "old.json", 0)
    write_result(bench, "new.json", 9)
    run = bench.median_run([bench.tallygrind, "check", "old.json", "new.json", "--format", "json"],
                           5, status=3)
    regressed = sum(entry["verdict"] == "regressed" for entry in run.benchmarks())
    bench.record(f"`check` of two {size / 1e6:.0f} MB results, {regressed:,} benchmarks regressed",
                 f"{run.seconds:.2f} s, {run.peak_bytes / 1e6:.0f} MB", "under 2 s and 500 MB",
                 regressed == BENCHMARKS and run.seconds < 2 and run.peak_bytes < 500e6)


def large_report(bench: Bench) -> None:
    """From starting Chromium until the page is built and drawn, less the same for an empty page."""
    write_result(bench, "old.json", 0)
    write_result(bench, "new.json", 9)
    made = bench.run([bench.tallygrind, "check", "old.json", "new.json", "--export",
                      "html=report.html"], status=3)
    (bench.folder / "empty.html").write_text("<p>")
    browser = ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
               "--disable-background-networking", "--disable-component-update", "--disable-sync",
               "--user-data-dir=browser", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
    report, empty = ((bench.folder / name).as_uri() for name in ("report.html", "empty.html"))
    is_drawn = 'class="frame"' in bench.run([*browser, "--dump-dom", report]).output[:1_000_000]
    runs = bench.medians_in_turns([[*browser, "--screenshot", page] for page in (report, empty)], 5)
    seconds = runs[0].seconds - runs[1].seconds
    size = (bench.folder / "report.html").stat().st_size
    bench.record(f"Opening their HTML report: {size / 1e6:.0f} MB, made in {made.seconds:.0f} s",
                 f"{seconds:.2f} s", "under 2 s", is_drawn and seconds < 2)
