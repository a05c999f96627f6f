"""Measures Trimtab. Give it a machine that does nothing else."""

import argparse
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench import (
    fleet,
    forecast,
    inputs,
    llm,
    llm_live,
    page,
    pods,
    reads,
    reload,
    remote_write,
    replay,
    teams,
    watched,
)
from bench.turns import Turns


def pools(_folder: Path) -> None:
    subprocess.run([fleet.BENCHMARKS, "--benchmark_filter=allocation"], check=True)


def main() -> None:
    parts: dict[str, Callable[[Path], None]] = {
        "fleet": lambda _folder: fleet.run(runs),
        "compression": lambda _folder: fleet.run_compressed(runs),
        "queries": lambda _folder: fleet.run_queries(runs),
        "record": lambda _folder: fleet.run_record(runs),
        "write": lambda folder: watched.run_writing(folder, runs),
        "hpa": lambda folder: watched.run_under_hpa(folder, runs),
        "remote-write": remote_write.run,
        "reload": reload.run,
        "inputs": inputs.run,
        "reads": reads.run,
        "page": page.run,
        "pods": pods.run,
        "teams": teams.run,
        "pools": pools,
        "replay": lambda folder: replay.run(folder, traces),
        "forecast": lambda folder: forecast.run(folder, traces),
        "llm": lambda _folder: llm.run(arguments.traces),
        "llm-live": lambda folder: llm_live.run(folder, arguments.traces),
    }
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(parts)}; by default all")
    parser.add_argument(
        "--traces",
        type=Path,
        help="for replay, forecast and llm: a folder of CSV files with a time and a value",
    )
    parser.add_argument(
        "--against",
        metavar="COMMIT",
        help="for the first six parts: builds that commit, and runs it turn about with this one",
    )
    parser.add_argument("--turns", type=int, default=3, help="for the same parts; by default 3")
    arguments = parser.parse_args()
    if arguments.turns < 1:
        parser.error("--turns has to be at least 1")
    traces: list[Path] = sorted(arguments.traces.glob("*.csv")) if arguments.traces else []
    if arguments.traces and not traces:
        parser.error(f"there is no CSV file in {arguments.traces}")
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {', '.join(unknown)}")
    runs = Turns(arguments.against, arguments.turns)
    for part in arguments.parts or parts:
        print(f"\n# {part}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            parts[part](Path(scratch))


main()
