"""A project's life on GitHub, in order, with the settings that `init` wrote."""

import subprocess
from pathlib import Path

from stand_ins import git


def write_program(file, name, cost):
    Path(file).write_text(f"""#include <benchmark/benchmark.h>
void {name}(benchmark::State& state) {{
  for (auto _ : state) asm volatile(".rept {cost}\\nnop\\n.endr");
}}
BENCHMARK({name});
BENCHMARK_MAIN();
""")


def commit(message):
    git("add", "--all")
    git("commit", "-q", "--allow-empty", "-m", message)


def configure():
    Path("tallygrind.toml").unlink(missing_ok=True)
    return subprocess.check_output(["tallygrind", "init", "--from", "a/tallygrind"], text=True)


def test_life(services):
    def start():
        git("checkout", "-q", "-B", "request", "main")

    def propose(message):
        commit(message)
        job = services.pull_request()
        git("checkout", "-q", "request")
        return job

    def land():
        before = git("rev-parse", "main")
        git("checkout", "-q", "main")
        git("merge", "-q", "--ff-only", "request")
        return services.github("push", {"before": before}).status

    def queue(*costs):
        start()
        for cost in costs:
            write_program("print.cpp", "print", cost)
            commit("Queued")
        return services.github("merge_group", {"merge_group": {
            "base_sha": git("rev-parse", "main")}}, ref="refs/heads/gh-readonly-queue/main/pr-7")

    git("rm", "-q", "tallygrind.toml", "x.c")
    Path("Makefile").write_text("CXXFLAGS = -O1 -g\nLDLIBS = -lbenchmark -pthread\n")
    commit("Before the gate")

    start()
    write_program("parse.cpp", "parse", 100)
    assert "tallygrind revs HEAD\n" in configure()
    subprocess.check_call(["tallygrind", "revs", "HEAD"])
    assert propose("Adopt the gate").status == 0 and land() == 0
    release = git("rev-parse", "main")

    start()
    write_program("parse.cpp", "parse", 150)
    assert propose("Regress").status == 3
    assert "FAILED" in services.api.comments[0]["body"]
    commit("Accept\n\nTallygrind-Accept: parse")
    assert propose("Go on").status == 0 and land() == 0
    assert "Gate passed" in services.api.comments[0]["body"]

    start()
    write_program("print.cpp", "print", 200)
    configure()
    added = propose("Add a program")
    assert added.status == 0 and "print" in added.summary and land() == 0

    start()
    write_program("parse.cpp", "read_in", 150)
    assert propose("Rename").status == 1
    with open("tallygrind.toml", "a") as settings:
        settings.write('renamed = { parse = "read_in" }\n')
    assert propose("Say so").status == 0 and land() == 0

    start()
    write_program("print.cpp", "print", "broken")
    assert propose("Break main").status == 1 and land() == 1
    start()
    write_program("print.cpp", "print", 200)
    assert propose("Repair it").status == 1
    assert propose("Accept that\n\nTallygrind-Accept: *").status == 0 and land() == 0

    assert queue(300, 300).status == 3
    assert queue(190, 190).status == 0 and land() == 0

    git("remote", "add", "origin", services.remote)
    subprocess.check_call(["tallygrind", "history", "check", "--fetch", "--since", release])
    assert len(services.api.comments) == 1
