"""Runs Trimtab for a long time, with all that can go wrong, and holds it to its promises."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from soak import alone, in_cluster


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev soak", description=__doc__)
    parser.add_argument("cycles", nargs="?", type=int, default=100_000, help="without --cluster")
    parser.add_argument("--cluster", action="store_true", help="two instances on a real control plane")
    parser.add_argument("--minutes", type=float, default=30, help="with --cluster")
    parser.add_argument("--seed", type=int, default=1, help="with --cluster")
    arguments = parser.parse_args()
    if arguments.cycles < alone.FEWEST_CYCLES:
        parser.error(f"memory takes {alone.FEWEST_CYCLES:,} cycles to judge")
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[attr-defined]
    folder = Path(tempfile.mkdtemp(prefix="soak-"))
    print(f"If it fails, the logs stay in {folder}")
    if arguments.cluster:
        in_cluster.run(folder, arguments.seed, arguments.minutes)
    else:
        alone.Soak(folder).run(arguments.cycles)
    shutil.rmtree(folder, ignore_errors=True)
    print("Every promise held.")


main()
