"""Keeps one comment with the summary on a pull request. Where it may not, the job goes on."""

import itertools
import json
import os
import re
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path
from typing import Any, NamedTuple

PAGE_SIZE = 100
LONGEST_REPORT = 60_000  # GitHub refuses a comment of over 65,536 characters.
REPOSITORY = "/repos/" + os.environ["GITHUB_REPOSITORY"]


class Run(NamedTuple):
    id: int
    request: int
    head: str
    passed: bool
    text: str


def call(method: str, path: str, body: object = None) -> Any:
    request = urllib.request.Request(
        os.environ["GITHUB_API_URL"] + path, json.dumps(body).encode() if body else None,
        {"Accept": "application/vnd.github+json", "Content-Type": "application/json"},
        method=method)
    request.add_unredirected_header("Authorization", f"Bearer {os.environ['COMMENT_TOKEN']}")
    with urllib.request.urlopen(request, timeout=30) as response:
        return json.load(response)


def is_ours(comment: Any) -> bool:
    """Anyone can write the marker into a comment of their own."""
    if comment["user"]["type"] == "Bot":
        return True
    try:
        return bool(comment["user"]["login"] == call("GET", "/user")["login"])
    except urllib.error.HTTPError:  # The token of a workflow belongs to no user.
        return False


def find_comment(comments: str, marker: str) -> Any:
    for page in itertools.count(1):
        found = call("GET", f"{comments}?per_page={PAGE_SIZE}&page={page}")
        for comment in found:
            if comment["body"].startswith(marker) and is_ours(comment):
                return comment
        if len(found) < PAGE_SIZE:
            break
    return None


def is_superseded(run: Run, comment: Any) -> bool:
    """Runs end in any order, and an old one can be started again."""
    writer = comment and re.match(r".*\n<!-- run (\d+) -->", comment["body"])
    if writer and int(writer[1]) > run.id:
        return True
    try:
        head = call("GET", f"{REPOSITORY}/pulls/{run.request}")["head"]["sha"]
    except urllib.error.HTTPError:  # A token may be good for comments alone.
        return False
    return bool(head and run.head and head != run.head)


def own_run(report: Path) -> Run:
    return Run(int(os.environ["GITHUB_RUN_ID"]), int(os.environ["PULL_REQUEST_NUMBER"]),
               os.environ["PULL_REQUEST_HEAD"], os.environ["GATE_STATUS"] == "0",
               (report / "summary.md").read_text("utf-8"))


def as_code(file: Path) -> str:
    """Nothing ends an indented block but a line that is not, so this has no links or mentions."""
    if file.is_symlink() or not file.is_file():
        return "    There is no report."
    with file.open(encoding="utf-8", errors="replace") as stream:
        lines = stream.read(LONGEST_REPORT).splitlines()
    text = "\n".join("    " + "".join(filter(str.isprintable, line)) for line in lines)
    return text.encode()[:LONGEST_REPORT].decode(errors="ignore")


def run_of_fork(report: Path) -> Run:
    """The fork wrote the report, so all else comes from GitHub."""
    run = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())["workflow_run"]
    fork, head = run["head_repository"]["full_name"], run["head_sha"]
    # The event's own list of pull requests leaves out those from forks.
    query = urllib.parse.urlencode({"head": f"{fork.partition('/')[0]}:{run['head_branch']}"})
    numbers = [request["number"] for request in call("GET", f"{REPOSITORY}/pulls?{query}")
               if request["head"]["sha"] == head
               and (request["head"]["repo"] or {}).get("full_name") == fork]
    if len(numbers) != 1:
        print(f"::notice::No comment: {len(numbers)} open pull requests end in that run's commit.")
        raise SystemExit
    passed = run["conclusion"] == "success"
    return Run(int(run["id"]), numbers[0], head, passed,
               f"### The [workflow]({run['html_url']}) {'passed' if passed else 'FAILED'} at {head}"
               "\n\nThe code of this pull request wrote this report:\n\n"
               + as_code(report / "summary.txt"))


def write_comment(run: Run) -> None:
    marker = f"<!-- tallygrind: {urllib.parse.quote(os.environ['TALLYGRIND_NAME'])} -->\n"
    body = {"body": f"{marker}<!-- run {run.id} -->\n{run.text}"}
    comments = f"{REPOSITORY}/issues/{run.request}/comments"
    earlier = find_comment(comments, marker)
    if is_superseded(run, earlier):
        print("::notice::The comment is left to a later run of this pull request.")
    elif earlier:
        call("PATCH", f"{REPOSITORY}/issues/comments/{earlier['id']}", body)
    elif not run.passed or os.environ["TALLYGRIND_COMMENT"] != "on-failure":
        call("POST", comments, body)


def main() -> None:
    read = run_of_fork if os.environ["GITHUB_EVENT_NAME"] == "workflow_run" else own_run
    try:
        write_comment(read(Path(os.environ["TALLYGRIND_REPORT"])))
    except OSError as error:
        print(f"::notice::The comment was not written ({error}). That takes the permission "
              "pull-requests: write, which a fork never has. The job summary has the report.")


if __name__ == "__main__":
    main()
