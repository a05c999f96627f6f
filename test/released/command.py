"""Runs a frozen command line, and compares its results."""

import json
import shlex
import subprocess
from pathlib import Path

import yaml
from frozen import missing, read
from rig.daemon import BINARY
from rig.process import environment

CHECKS = {
    "stdout": lambda frozen, result: missing(frozen, result.stdout.decode(), "stdout"),
    "stderr": lambda frozen, result: missing(frozen, result.stderr.decode(), "stderr"),
    "json": lambda frozen, result: missing(frozen, json.loads(result.stdout), "stdout"),
    "json_of": lambda file, result: missing(read(Path(file)), json.loads(result.stdout), "stdout"),
    "yaml_of": lambda file, result: missing(documents(Path(file).read_text()), documents(result.stdout)),
    "bytes_of": lambda file, result: [] if result.stdout == Path(file).read_bytes() else [f"not {file}"],
    "writes": lambda file, result: [] if Path(file).stat().st_size > 0 else [f"{file} is empty"],
}


def documents(text):
    return [document for document in yaml.safe_load_all(text) if document]


def missing_from_command(case):
    frozen = {"status": 0} | case
    # In bytes, since text would hide a change of line endings.
    command = [BINARY, *shlex.split(frozen.pop("run"))]
    result = subprocess.run(command, capture_output=True, env=environment(), timeout=120)
    if result.returncode != frozen.pop("status"):
        return [f"trimtab {case['run']}: exit status {result.returncode}: {result.stdout + result.stderr}"]
    return [f"trimtab {case['run']}: {each}" for key in frozen for each in CHECKS[key](frozen[key], result)]
