"""The Python package, on known counts. python_package_test.cpp runs each class."""

import os
import signal
import subprocess
import sys
import time
import types
from pathlib import Path

import pytest
import tallygrind as benchmark


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


def nops(count, **naming):
    return benchmark.Timer(f'asm volatile(".rept {count}\\nnop\\n.endr");', language="c++",
                           **naming)


def measurement(seconds, **naming):
    return benchmark.Measurement(1, [seconds] * 5, benchmark.TaskSpec("f()", "", **naming))


class TestCounts:
    def test_a_cpp_statement_has_its_known_count(self):
        few, many = nops(3).collect_callgrind(1000), nops(10).collect_callgrind(1000)
        assert many.per_iteration() == 10
        assert many.counts() - few.counts() == 7000
        assert many.as_standardized().delta(few.as_standardized()).sum() == 7000
        assert many.stats().sum() == many.counts()
        assert len(nops(3).collect_callgrind(10, repeats=2)) == 2

    def test_a_python_statement_has_its_known_count(self):
        Path("x.c").write_text('void few(void) { asm(".rept 100\\nnop\\n.endr"); }'
                               'void many(void) { asm(".rept 600\\nnop\\n.endr"); }')
        subprocess.run(["gcc", "-O2", "-shared", "-fPIC", "x.c", "-o", "x.so"], check=True)
        few, many = (benchmark.Timer("f()", f"import ctypes; f = ctypes.CDLL('./x.so').{name}; "
                                     "f.restype = None").collect_callgrind(50)
                     for name in ("few", "many"))
        assert many.per_iteration() - few.per_iteration() == 500
        assert many.delta(few).sum() == 50 * 500

    def test_globals_travel_with_what_the_script_defined(self):
        class Scale:
            def __call__(self, values):
                return [value * factor for value in values]

        factor = 3
        timer = benchmark.Timer("assert scale(x) == [3, 6]", globals={
            "scale": Scale(), "x": benchmark.CopyIfCallgrind([1, 2]), "unused": sys.stdout})
        assert timer.collect_callgrind(5).per_iteration() > 100
        with pytest.raises(benchmark.UsageError, match="global out cannot be pickled"):
            benchmark.Timer("out", globals={"out": sys.stdout}).collect_callgrind()

    def test_the_script_s_own_state_is_carried_or_warned_of(self, monkeypatch):
        monkeypatch.setattr(sys.modules["__main__"], "size", 7, raising=False)
        benchmark.Timer("assert n == 7", "from __main__ import size as n").collect_callgrind(1)
        Path("tuned.py").write_text("FAST = True\ndef f(): return FAST")
        tuned = __import__("tuned")
        tuned.FAST = False
        for statement in ("m.f()", "f()"):
            with pytest.warns(RuntimeWarning, match="tuned.FAST is False in your script"):
                benchmark.Timer(statement, globals={"m": tuned, "f": tuned.f}).collect_callgrind(1)

    def test_a_count_does_not_depend_on_earlier_ones(self):
        timer = benchmark.Timer("json.dumps(x)", "import json; x = [str(i) for i in range(50)]")
        first = timer.collect_callgrind(10).counts()
        benchmark.Timer("json.dumps = None; [bytes(i) for i in range(900)]",
                        "import json").collect_callgrind(10)
        assert timer.collect_callgrind(10).counts() == first

    def test_a_package_loads_once_until_it_is_edited(self):
        os.mkdir("heavy")
        counts = []
        for size in (10, 10, 1000):
            if size != 10 or not counts:
                Path("heavy/__init__.py").write_text(
                    f"open('loads', 'a').write('x')\ndef f(): return sum(range({size}))")
                time.sleep(0.05)
            timer = benchmark.Timer("heavy.f()", "import heavy")
            counts.append(timer.collect_callgrind(5).counts())
        assert Path("loads").read_text() == "xx"
        assert counts[0] == counts[1] < counts[2] / 5


class TestResults:
    def test_a_regression_is_blamed_on_its_function(self):
        results = []
        for size in (20, 40):
            Path("mine.py").write_text(
                "def steady():\n    return sorted(range(99))\n"
                f"def label():\n    for i in range({size}):\n        str(i)\n"
                "def work():\n    label()\n    steady()\n")
            results.append(benchmark.Timer("mine.work()", "import mine").collect_callgrind(10))
        benchmark.save(results[0], "old.json")
        assert benchmark.load("old.json")[0].counts() == results[0].counts()
        assert benchmark.check("old.json", results[0], limit="0").data["passed"]
        with pytest.raises(benchmark.GateError) as failure:
            benchmark.check("old.json", results[1])
        [changed] = failure.value.comparison.benchmarks
        assert changed["blame"][0]["name"] == "label"
        assert changed["blame"][0]["file"].endswith("mine.py")
        assert "steady" not in changed["call_path"]
        assert any("label" in row.function for row in results[1].python_stats())

    def test_tables_have_the_shape_of_pytorchs(self):
        table = benchmark.Compare(
            measurement(seconds, label="<Dot>", sub_label=row, description=column)
            for row, column, seconds in (("[1]", "mul", 2e-6), ("[1]", "bmm", 4e-6),
                                         ("[64]", "mul", 30e-6)))
        assert [line.rstrip() for line in str(table).splitlines()] == [
            "[--------- <Dot> ---------]",
            "            |  mul   |  bmm",
            "1 threads: ----------------",
            "      [1]   |   2.0  |  4.0",
            "      [64]  |  30.0  |",
            "",
            "Times are in microseconds (us)."]
        assert "&lt;Dot&gt;" in table._repr_html_()

    def test_times_come_from_the_clock_and_are_saved(self):
        timer = benchmark.Timer("sleep(0.002)", globals={"sleep": time.sleep}, label="nap")
        times = [timer.timeit(3), timer.blocked_autorange(min_run_time=0.02),
                 timer.adaptive_autorange(max_run_time=0.1)]
        assert all(one.median >= 0.002 for one in times)
        benchmark.save(times[1], "nap.json")
        assert benchmark.load("nap.json")[0].median == pytest.approx(times[1].median)
        assert nops(1000).timeit(100).number_per_run == 100

    def test_the_clock_waits_for_the_gpu(self, monkeypatch):
        queue = []
        monkeypatch.setitem(sys.modules, "torch.cuda", types.SimpleNamespace(
            is_initialized=lambda: True, synchronize=queue.clear))
        benchmark.Timer("queue.append(1)", globals={"queue": queue}).timeit(5)
        assert not queue


class TestFailures:
    def test_each_names_its_cause(self):
        with pytest.raises(benchmark.Error, match="ZeroDivisionError"):
            benchmark.Timer("1 / 0").collect_callgrind()
        with pytest.raises(benchmark.Error, match="not declared"):
            benchmark.Timer("typo;", language=benchmark.Language.CPP).collect_callgrind()
        with pytest.raises(ValueError, match="number of iterations"):
            benchmark.Timer().collect_callgrind(0)
        with pytest.warns(RuntimeWarning, match="nothing consumes it"):
            benchmark.Timer("map(str, x)", "x = [1]").collect_callgrind(5)

    @pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
    def test_no_process_outlives_the_script(self, number):
        script = subprocess.Popen([sys.executable, "-c", (
            "import tallygrind; tallygrind.Timer('time.sleep(999)', 'import os, time; "
            "os.symlink(str(os.getpid()), \"pid\")').collect_callgrind()")], stderr=subprocess.PIPE)
        wait_until(Path("pid").is_symlink)
        script.send_signal(number)
        assert (b"KeyboardInterrupt" in script.communicate()[1]) == (number == signal.SIGINT)
        wait_until(lambda: not Path("/proc", os.readlink("pid"), "exe").exists())


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
