"""Stand-ins for GitHub: its runner of a composite action, and its API for comments."""

import http.server
import json
import os
import re
import subprocess
import threading
import urllib.parse
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[3]


class Comments(http.server.HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), CommentsHandler)
        self.comments = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def add(self, body, kind):
        self.comments.append({"id": len(self.comments), "body": body,
                              "user": {"type": kind, "login": kind}})


class CommentsHandler(http.server.BaseHTTPRequestHandler):
    def reply(self, status, value):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def do_GET(self):
        if not self.path.startswith("/repos/a/b/issues/7/comments?"):
            return self.reply(403, {})
        query = dict(urllib.parse.parse_qsl(self.path.partition("?")[2]))
        size, page = int(query["per_page"]), int(query["page"])
        self.reply(200, self.server.comments[size * (page - 1):size * page])

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        if self.headers["Authorization"] != "Bearer may-write":
            return self.reply(403, {})
        if self.command == "POST":
            self.server.add(body, "Bot")
        else:
            self.server.comments[int(self.path.rpartition("/")[2])]["body"] = body
        self.reply(200, {})

    do_PATCH = do_POST


def run_action(temporary, event, api, base="", **inputs):
    """Runs the scripts of action.yml here. Gives the status of the job, and its summary."""
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    known = {f"inputs.{name}": inputs.get(name, spec["default"])
             for name, spec in action["inputs"].items()}
    known.update({"github.event.pull_request.base.sha": base,
                  "github.event.pull_request.number": "7"})
    files = {f"GITHUB_{name}": temporary / name for name in ("OUTPUT", "PATH", "STEP_SUMMARY")}
    for file in files.values():
        file.write_text("")
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], text=True).strip()
    status = 0
    for step in action["runs"]["steps"]:
        if "run" not in step or (event == "push" and "pull_request" in step.get("if", "")):
            continue
        assert "${{" not in step["run"], "an input must never become script text"
        variables = {name: re.sub(r"\$\{\{ (\S+) }}", lambda match: known[match[1]], value)
                     for name, value in step.get("env", {}).items()}
        status = subprocess.run(["bash", "-eo", "pipefail", "-c", step["run"]], env={
            "GITHUB_SHA": head, **os.environ, **files, **variables,
            "PATH": ":".join([*files["GITHUB_PATH"].read_text().split(), "/usr/bin:/bin"]),
            "GITHUB_ACTION_PATH": ROOT, "RUNNER_TEMP": temporary, "GITHUB_EVENT_NAME": event,
            "GITHUB_API_URL": api.url, "GITHUB_REPOSITORY": "a/b", "no_proxy": "*",
        }).returncode or status
        for line in files["GITHUB_OUTPUT"].read_text().splitlines():
            name, _, value = line.partition("=")
            known.setdefault(f"steps.{step.get('id')}.outputs.{name}", value)
    return status, files["GITHUB_STEP_SUMMARY"].read_text()
