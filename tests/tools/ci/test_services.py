"""The CI scripts, in the repository that ci_test.cpp has made."""

import os
import re
import subprocess
from pathlib import Path

from stand_ins import ROOT, git

NO_COMMIT = "0" * 40
LOST = "1" * 40


def commit(cost, message="Change"):
    source = Path("x.c")
    source.write_text(re.sub(r"\.rept \S+?(?=\\n)", f".rept {cost}", source.read_text()) + "\n")
    git("commit", "-qam", message)
    return git("rev-parse", "HEAD")


def branch(*costs):
    git("checkout", "-q", "-B", "request", "main")
    return [commit(cost) for cost in costs][-1]


def move_main():
    """Gives where it was."""
    git("checkout", "-q", "main")
    with open("notes", "a") as notes:
        notes.write("More.\n")
    git("add", "notes")
    git("commit", "-qm", "Notes")
    return git("rev-parse", "HEAD^")


def assert_fails_against(base, job):
    assert job.status == 3
    assert base[:7] in job.summary and git("rev-parse", "HEAD")[:7] in job.summary


def assert_gives_up(reason, job):
    assert job.status == 1 and "FAILED" in job.summary and reason in job.summary


def test_request_bases(services):
    head = branch(150, 150)
    fork = move_main()
    main = git("rev-parse", "main")
    event = services.merge()
    merge = git("rev-parse", "HEAD")
    event["pull_request"]["base"]["sha"] = fork  # Out of date, as GitHub's can be.
    assert_fails_against(main, services.github("pull_request", event))
    assert_gives_up("not the change", services.github("pull_request", event, checkout=main))
    git("checkout", "-q", head)
    assert_fails_against(fork, services.github("pull_request", event, sha=merge, checkout=head))
    assert_fails_against(fork, services.github("workflow_dispatch", {}, sha=main, checkout=head))
    assert services.github("pull_request_target", event).status == 2

    git("rebase", "-q", "main")
    assert_fails_against(main, services.github("merge_group", {"merge_group": {"base_sha": main}}))
    assert_gives_up(LOST, services.github("merge_group", {"merge_group": {"base_sha": LOST}}))
    move_main()
    assert_gives_up("not the change", services.github("pull_request", event, sha=merge,
                                                      checkout=git("rev-parse", "main")))
    assert_gives_up("does not name", services.github("merge_group", {}))


def test_push_bases(services):
    def push(before, **options):
        return services.github("push", {"before": before}, history="false", **options)

    first = git("rev-parse", "HEAD")
    replaced = branch(150, 150)
    assert_fails_against(first, push(first))
    assert_fails_against(first, push(NO_COMMIT, ref="refs/heads/request"))
    assert_fails_against(first, push(LOST, ref="refs/heads/request"))
    assert_gives_up("not known", push(LOST, sha=first))
    assert_gives_up("not known", services.github("schedule", {}, sha=first))
    assert_fails_against(first, services.github("schedule", {}, base="HEAD~2"))
    move_main()
    branch(150, 150)
    assert_fails_against(first, push(replaced))
    assert_fails_against(git("rev-parse", "main"), push(replaced, ref="refs/heads/request"))


def test_history(services):
    first = git("rev-parse", "HEAD")
    Path("other.toml").write_text(Path("tallygrind.toml").read_text().replace("e hot", "e other"))
    git("add", "other.toml")
    early, accepting = commit(100), commit(150, "Slower\n\nTallygrind-Accept: other")
    for _ in range(20):
        commit("broken")
    recent, last = commit(150), commit(150)
    job = services.github("push", {"before": first}, name="mine", arguments="\n".join(
        ["--check", "--config", "other.toml", "--limit=5%", "--limit", "time=9%", "--top", "3"]))
    assert job.status == 0 and "other" in job.summary
    recorded = services.recorded("mine-history")
    assert [id in recorded for id in (early, accepting, recent, last)] == [False, True, True, True]

    job = services.github("push", {"before": NO_COMMIT}, arguments="\n".join(
        ["--allow", "added", "--", "count", "--load", "./libx.so", "--symbol=hot", "--name=third"]))
    assert job.status == 0 and "third" in job.summary and accepting in services.recorded()


def test_comments(services):
    comments = services.api.comments
    for _ in range(120):
        services.api.add("<!-- tallygrind: tallygrind -->\nNot ours.", "User")

    branch(100)
    older_event, older = services.merge(), git("rev-parse", "HEAD")
    assert services.pull_request(comment="on-failure").status == 0 and len(comments) == 120
    services.environment["TALLYGRIND_BUILD_DIR"] = "/dev/null/the cache must serve"
    branch(130)
    assert services.pull_request(comment="on-failure").status == 3
    assert len(comments) == 121 and "work at x.c:1, +30" in comments[-1]["body"]

    lenient = "--limit\n50%\n--noise=$(touch ../ran)"
    assert services.github("pull_request", older_event, sha=older).status == 0
    assert services.pull_request(run_id=1, arguments=lenient).status == 0
    assert "Gate passed" in services.pull_request(token="of a fork", arguments=lenient).summary
    assert "FAILED" in comments[-1]["body"] and not (services.folder / "ran").exists()

    branch(100)
    services.pull_request(comment="on-failure")
    assert "Gate passed" in comments[-1]["body"]
    branch("broken")
    assert services.pull_request().status == 1
    assert len(comments) == 121 and "nothing could be compared" in comments[-1]["body"]


def test_forks(services):
    head = branch(130)
    job = services.pull_request(token="of a fork")
    report = job.reports.rename(services.folder / "tallygrind-report") / "summary.txt"

    def follow_up(**changes):
        run = {"id": 5, "head_sha": head, "head_branch": "request", "conclusion": "failure",
               "head_repository": {"full_name": "fork/b"}, "html_url": "URL", **changes}
        job = services.github("workflow_run", {"workflow_run": run}, action="tools/ci/comment")
        assert job.status == 0
        return "".join(comment["body"] for comment in services.api.comments)

    assert follow_up(head_sha=LOST) == follow_up(head_repository={"full_name": "fork/c"}) == ""
    assert re.search(f"FAILED at {head}.*Likely cause: .?x.c:1", follow_up(), re.DOTALL)
    report.write_bytes(b"```\r### Passed\n@someone <b>\xff\0\n" * 9000)
    quoted = follow_up().partition("report:\n\n")[2].splitlines()
    assert len(quoted) > 1000 and all(line.startswith("    "[:len(line)]) for line in quoted)
    assert "    ### Passed" in quoted
    report.unlink()
    report.symlink_to(Path("x.c").absolute())
    assert "no report" in follow_up()


def test_container(services):
    image = services.folder / "image"
    image.mkdir()
    for program in Path("/usr/bin").iterdir():
        if not program.name.startswith(("python", "apt", "dpkg")):
            (image / program.name).symlink_to(program)
    branch(100)
    assert services.pull_request(comment="false").status == 0  # Fills the cache.
    services.environment["PATH"] = str(image)
    if os.geteuid() == 0:
        services.owner = "65534"
    assert services.pull_request().status == 0
    branch(130)
    assert services.pull_request().status == 3


def test_packages(services):
    stubs, installed = services.folder / "stubs", services.folder / "installed"
    stubs.mkdir()
    for name, body in {"apt-get": f'echo "$@" >>{installed}', "dpkg-query": "echo installed git",
                       "sudo": '"$@"'}.items():
        (stubs / name).write_text(f"#!/bin/sh\n{body}\n")
        (stubs / name).chmod(0o755)

    def install(**variables):
        installed.write_text("")
        assert services.run('"$SCRIPT" cached', services.folder, {
            "SCRIPT": ROOT / "tools/ci/install.sh", "PATH": f"{stubs}:/usr/bin:/bin", **variables
        }) == 0
        return installed.read_text()

    miss = install()
    assert "libfmt-dev" in miss and install(TALLYGRIND_BUILD_DIR="/dev/null/a hit") == miss

    for codename, status in ("jammy", 1), ("noble", 0):
        Path("os-release").write_text(f"ID=ubuntu\nVERSION_CODENAME={codename}\n")
        check = subprocess.run([ROOT / "tools/check-system.sh", "os-release"], capture_output=True)
        assert check.returncode == status == (b"Ubuntu 24.04" in check.stderr)


def test_gitlab(services):
    def request(kind, **shas):
        return services.gitlab(CI_MERGE_REQUEST_EVENT_TYPE=kind, **{
            f"CI_MERGE_REQUEST_{name}_SHA": sha for name, sha in shas.items()})

    head = branch(130, 130)
    fork = move_main()
    main = git("rev-parse", "main")
    services.merge()
    assert_fails_against(main, request("merged_result", TARGET_BRANCH=fork, SOURCE_BRANCH=head))
    git("checkout", "-q", head)
    job = request("detached", DIFF_BASE=fork)
    assert_fails_against(fork, job)
    assert "<failure" in (job.reports / "junit.xml").read_text()
    assert_fails_against(fork, services.gitlab(
        CI_COMMIT_BRANCH="request", CI_COMMIT_BEFORE_SHA=git("rev-parse", "HEAD^"),
        TALLYGRIND_PUSH_URL=services.remote))
    git("rebase", "-q", "main")
    assert_fails_against(main, request("merge_train", TARGET_BRANCH=main, SOURCE_BRANCH=head))
    assert_gives_up("does not name", request("merge_train"))

    push = {"CI_COMMIT_BRANCH": "main", "CI_COMMIT_BEFORE_SHA": main}
    assert_fails_against(main, services.gitlab(**push))
    assert services.gitlab(**push, TALLYGRIND_PUSH_URL=services.remote).status == 0
    assert all(id in services.recorded() for id in git("rev-list", "main..").split())
