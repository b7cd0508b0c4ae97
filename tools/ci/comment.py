"""Keeps one comment with the summary on a pull request. Where it may not, the job goes on."""

import itertools
import json
import os
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path
from typing import Any

PAGE_SIZE = 100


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


def main() -> None:
    marker = f"<!-- tallygrind: {urllib.parse.quote(os.environ['TALLYGRIND_NAME'])} -->\n"
    body = {"body": marker + Path(os.environ["TALLYGRIND_REPORT"], "summary.md").read_text("utf-8")}
    issues = f"/repos/{os.environ['GITHUB_REPOSITORY']}/issues"
    comments = f"{issues}/{int(os.environ['PULL_REQUEST_NUMBER'])}/comments"
    try:
        if earlier := find_comment(comments, marker):
            call("PATCH", f"{issues}/comments/{earlier['id']}", body)
        else:
            call("POST", comments, body)
    except OSError as error:
        print(f"::notice::The comment was not written ({error}). That takes the permission "
              "pull-requests: write, which a fork never has. The job summary has the report.")


if __name__ == "__main__":
    main()
