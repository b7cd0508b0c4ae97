"""Stand-ins for the services: GitHub's runner of a composite action and its API, GitLab's runner.

Each job gets a new checkout of depth 1, and sees only the variables that its event would set.
"""

import http.server
import itertools
import json
import os
import re
import subprocess
import tempfile
import threading
import urllib.parse
from pathlib import Path
from typing import NamedTuple

import yaml

ROOT = Path(__file__).resolve().parents[3]
RUN_IDS = itertools.count(100)


def git(*words):
    return subprocess.check_output(["git", *words], text=True).strip()


class Api(http.server.HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), ApiHandler)
        self.comments = []
        self.request = {"number": 7, "head": {"sha": "", "repo": {"full_name": "fork/b"}}}
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def add(self, body, kind):
        self.comments.append({"id": len(self.comments), "body": body,
                              "user": {"type": kind, "login": kind}})


class ApiHandler(http.server.BaseHTTPRequestHandler):
    def reply(self, status, value):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def do_GET(self):
        path, _, query = self.path.partition("?")
        query = dict(urllib.parse.parse_qsl(query))
        if path == "/repos/a/b/issues/7/comments":
            size, page = int(query["per_page"]), int(query["page"])
            self.reply(200, self.server.comments[size * (page - 1):size * page])
        elif path == "/repos/a/b/pulls/7":
            self.reply(200, self.server.request)
        elif path == "/repos/a/b/pulls":
            self.reply(200, [self.server.request] if query["head"] == "fork:request" else [])
        else:
            self.reply(403, {})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        if self.headers["Authorization"] != "Bearer may-write":
            return self.reply(403, {})
        if len(body) > 65536:
            return self.reply(422, {})
        if self.command == "POST":
            self.server.add(body, "Bot")
        else:
            self.server.comments[int(self.path.rpartition("/")[2])]["body"] = body
        self.reply(200, {})

    do_PATCH = do_POST


def evaluate(expression, context):
    def in_python(match):
        if match[0] in (words := {"&&": "and", "||": "or", "!cancelled()": "True"}):
            return words[match[0]]
        if match[0].startswith("'"):
            return match[0]
        value = context
        for key in match[0].split("."):
            value = (value or {}).get(key, "")
        return repr(value)
    return eval(re.sub(r"'.*?'|&&|\|\||!cancelled\(\)|[a-z][\w.-]*", in_python, expression))


def expand(text, context):
    return re.sub(r"\$\{\{ (.*?) }}", lambda match: str(evaluate(match[1], context)), text)


class Job(NamedTuple):
    status: int
    summary: str
    reports: Path


class Services:
    """Hosts the repository in the current folder."""

    def __init__(self, folder):
        self.folder, self.remote, self.api = folder, folder / "remote.git", Api()
        self.environment = {"PATH": "/usr/bin:/bin", "no_proxy": "*"}
        self.owner = None
        git("init", "-q", "--bare", self.remote)
        git("-C", self.remote, "config", "uploadpack.allowAnySHA1InWant", "true")

    def check_out(self, commit):
        git("push", "-qf", self.remote, "main", f"{commit}:refs/jobs/{commit}")
        work = Path(tempfile.mkdtemp(dir=self.folder))
        for words in (["init", "-q"], ["remote", "add", "origin", self.remote.as_uri()],
                      ["fetch", "-q", "--depth=1", "origin", commit], ["checkout", "-q", commit]):
            git("-C", work, *words)
        if self.owner:
            subprocess.check_call(["chown", "-R", self.owner, work])
        return work

    def run(self, script, work, variables):
        ours = {name: value for name, value in os.environ.items()
                if not name.startswith(("GITHUB_", "CI_", "SUDO_"))}
        return subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=work,
                              env={**ours, **self.environment, **variables}).returncode

    def github(self, name, event, /, *, sha=None, checkout=None, ref="refs/heads/main",
               run_id=None, action=".", **inputs):
        """`sha` is the commit of the event, by default HEAD. Steps that use actions are skipped."""
        sha = sha or git("rev-parse", "HEAD")
        work = self.check_out(checkout or sha)
        event = {"repository": {"default_branch": "main"}, **event}
        context = {"github": {"event": event, "token": "may-write"}, "steps": {},
                   "runner": {"temp": str(self.folder)}}
        spec = yaml.safe_load((ROOT / action / "action.yml").read_text())
        context["inputs"] = {key: inputs.get(key, expand(value["default"], context))
                             for key, value in spec["inputs"].items()}
        files = {key: self.folder / key for key in ("OUTPUT", "PATH", "STEP_SUMMARY", "EVENT_PATH")}
        for key, file in files.items():
            file.write_text(json.dumps(event) if key == "EVENT_PATH" else "")
        known = {**files, "SHA": sha, "REF": ref, "EVENT_NAME": name, "ACTION_PATH": ROOT / action,
                 "API_URL": self.api.url, "REPOSITORY": "a/b", "RUN_ID": run_id or next(RUN_IDS),
                 "BASE_REF": "main" if "pull_request" in event else ""}
        status = 0
        for step in spec["runs"]["steps"]:
            if "run" not in step:
                continue
            assert "${{" not in step["run"], "an input must never become script text"
            if not (evaluate(step["if"].strip("${} "), context) if "if" in step else status == 0):
                continue
            files["OUTPUT"].write_text("")
            status = self.run(step["run"], work, {
                **{f"GITHUB_{key}": str(value) for key, value in known.items()},
                **{key: expand(value, context) for key, value in step.get("env", {}).items()},
                "PATH": ":".join([*files["PATH"].read_text().split(), self.environment["PATH"]]),
                "RUNNER_TEMP": self.folder}) or status
            context["steps"][step.get("id")] = {"outputs": dict(
                line.split("=", 1) for line in files["OUTPUT"].read_text().splitlines())}
        return Job(status, files["STEP_SUMMARY"].read_text(),
                   Path(evaluate("steps.gate.outputs.report", context)))

    def gitlab(self, **variables):
        job = yaml.safe_load((ROOT / "examples/ci/gitlab.yml").read_text())["tallygrind"]
        work = self.check_out(git("rev-parse", "HEAD"))
        (self.folder / "cache").mkdir(exist_ok=True)
        (work / job["cache"]["paths"][0]).symlink_to(self.folder / "cache")
        status = self.run("\n".join(job["script"]), work, {
            "TALLYGRIND_SOURCE": ROOT, "CI_DEFAULT_BRANCH": "main", **variables})
        reports = (work / job["artifacts"]["reports"]["junit"]).parent
        return Job(status, (reports / "summary.md").read_text(), reports)

    def merge(self):
        """Leaves the merge of the branch `request` checked out, and gives its event."""
        head = self.api.request["head"]["sha"] = git("rev-parse", "request")
        git("checkout", "-q", "--detach", "main")
        git("merge", "-q", "--no-ff", "request", "-m", "Merge")
        return {"pull_request": {"number": 7, "head": {"sha": head},
                                 "base": {"sha": git("rev-parse", "main")}}}

    def pull_request(self, **options):
        return self.github("pull_request", self.merge(), **options)

    def recorded(self, branch="tallygrind-history"):
        return git("-C", self.remote, "ls-tree", "-r", branch)
