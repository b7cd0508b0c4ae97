"""The CI scripts, in the repository that init_test.cpp has made."""

import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from stand_ins import ROOT, Comments, run_action


def git(*words):
    return subprocess.check_output(["git", *words], text=True).strip()


def commit(cost):
    source = Path("x.c")
    source.write_text(re.sub(r"\.rept \S+?(?=\\n)", f".rept {cost}", source.read_text()) + "\n")
    git("commit", "-qam", f"Cost {cost}")


def merge_request(cost):
    """Leaves its merge checked out, and gives the base. The branch then gets slower by itself."""
    git("checkout", "-q", "-B", "request", "main")
    base = git("rev-parse", "HEAD")
    commit(cost)
    git("checkout", "-q", "--detach", "main")
    git("merge", "-q", "--no-ff", "request", "-m", "Merge")
    merge = git("rev-parse", "HEAD")
    commit(900)
    git("update-ref", "refs/remotes/origin/main", "HEAD")
    git("checkout", "-q", merge)
    return base


@pytest.fixture
def remote(tmp_path):
    git("clone", "-q", "--bare", ".", tmp_path / "remote.git")
    git("remote", "add", "origin", tmp_path / "remote.git")
    return tmp_path / "remote.git"


def test_github(tmp_path, remote, monkeypatch):
    api = Comments()
    for _ in range(120):
        api.add("<!-- tallygrind: tallygrind -->\nNot ours.", "User")

    def pull_request(cost, token="may-write", **inputs):
        return run_action(tmp_path, "pull_request", api, merge_request(cost), token=token, **inputs)

    assert pull_request(100)[0] == 0
    assert len(api.comments) == 121 and "Gate passed" in api.comments[-1]["body"]
    monkeypatch.setenv("TALLYGRIND_BUILD_DIR", "/dev/null/the cache must serve")
    assert pull_request(130)[0] == 3
    assert len(api.comments) == 121 and "work at x.c:1, +30" in api.comments[-1]["body"]

    status, summary = pull_request(130, "of a fork", arguments="--limit\n50%\n--noise=$(touch ran)")
    assert status == 0 and "Gate passed" in summary and "FAILED" in api.comments[-1]["body"]
    assert not Path("ran").exists()
    assert pull_request("broken")[0] == 1
    assert "nothing could be compared" in api.comments[-1]["body"]

    git("checkout", "-q", "main")
    assert run_action(tmp_path, "push", api)[0] == 0
    assert git("rev-parse", "HEAD") in git("-C", remote, "ls-tree", "-r", "tallygrind-history")


def test_gitlab(remote):
    job = yaml.safe_load((ROOT / "examples/ci/gitlab.yml").read_text())["tallygrind"]

    def run_job(**variables):
        return subprocess.run(["bash", "-ec", "\n".join(job["script"])], env={
            **os.environ, "TALLYGRIND_SOURCE": ROOT, **variables}).returncode

    merge_request(100)
    assert run_job(CI_MERGE_REQUEST_EVENT_TYPE="merged_result") == 0
    assert Path(job["cache"]["paths"][0], "bin/tallygrind").exists()
    base = merge_request(130)
    git("checkout", "-q", "request")
    assert run_job(CI_MERGE_REQUEST_EVENT_TYPE="detached", CI_MERGE_REQUEST_DIFF_BASE_SHA=base) == 3
    assert "<failure" in Path(job["artifacts"]["reports"]["junit"]).read_text()
    assert run_job(TALLYGRIND_PUSH_URL=remote) == 0
    assert git("rev-parse", "HEAD") in git("-C", remote, "ls-tree", "-r", "tallygrind-history")
