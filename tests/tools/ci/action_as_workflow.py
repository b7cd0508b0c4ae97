"""Writes the steps of a composite action as a workflow with the same inputs."""

import sys
from pathlib import Path

import yaml

action = yaml.safe_load(Path(sys.argv[1]).read_text())
inputs = {name: {"type": "string"} for name in action["inputs"]}
Path(sys.argv[2]).write_text(yaml.safe_dump({
    "on": {"workflow_call": {"inputs": inputs}},
    "jobs": {"steps": {"runs-on": "ubuntu-24.04", "steps": action["runs"]["steps"]}}}))
