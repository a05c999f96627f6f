"""Runs this build and that of another commit turn about, so that the machine's moods touch both alike."""

import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from rig.daemon import BINARY, Daemon
from rig.process import ROOT, output

FIRST_CYCLES = 2
CYCLES = 6


@dataclass
class Cost:
    """Of a cycle and a scrape, and the most that was resident."""

    milliseconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.milliseconds:.1f} ms, {self.megabytes:.1f} MB"


# Measures a daemon that it starts and ends.
Case = Callable[[Daemon], Cost]


def build(commit: str) -> Path:
    name = output(["git", "-C", ROOT, "rev-parse", "--verify", f"{commit}^{{commit}}"]).strip()
    folder = ROOT / "build/against" / name
    if not (folder / "build/trimtab").exists():
        folder.mkdir(parents=True, exist_ok=True)
        output(["git", "-C", ROOT, "archive", f"--output={folder}/sources.tar", name])
        output(["tar", "--extract", f"--file={folder}/sources.tar", f"--directory={folder}"])
        subprocess.run([folder / "dev", "build"], check=True)
    return folder / "build/trimtab"


def scrape(daemon: Daemon) -> None:
    """Like Prometheus, it takes gzip if the daemon is set to send that."""
    buffer = bytearray(1 << 20)
    with socket.create_connection(("127.0.0.1", daemon.port)) as connection:
        connection.sendall(
            b"GET /metrics HTTP/1.1\r\nHost: localhost\r\nAccept-Encoding: gzip\r\nConnection: close\r\n\r\n"
        )
        while connection.recv_into(buffer):
            pass


def await_lull(interval: float) -> None:
    """Late in the interval, when its cycle is over."""
    time.sleep((interval * 0.8 - time.time()) % interval)


def measure(daemon: Daemon, interval: float, healthy: str, size: int, seconds: float = 0) -> Cost:
    """`size` series have to match the start and the end of `healthy`, which has a * between them.

    With `seconds`, it has been running for a while, and is measured for that long."""
    cycles = round(seconds / interval) or CYCLES
    for _ in range(1 if seconds else FIRST_CYCLES):
        await_lull(interval)
        scrape(daemon)
    before = daemon.own_metrics()
    start = daemon.process.cpu_seconds()
    for _ in range(cycles):
        await_lull(interval)
        scrape(daemon)
    cost = Cost((daemon.process.cpu_seconds() - start) / cycles * 1000, daemon.process.megabytes("VmHWM"))
    ended = daemon.own_metrics()["trimtab_cycles_total"] - before["trimtab_cycles_total"]
    first, _, last = healthy.partition("*")
    lines = daemon.get("/metrics").text.splitlines()
    found = sum(line.startswith(first) and line.endswith(last) for line in lines)
    assert (ended, found) == (cycles, size), f"{ended:g} cycles of {cycles}, and {found} of {size} {healthy}"
    return cost


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(
        statistics.median(each.milliseconds for each in costs),
        statistics.median(each.megabytes for each in costs),
    )


class Turns:
    def __init__(self, against: str | None, count: int) -> None:
        self.against = against
        self.count = count
        self.binaries = [BINARY, build(against)] if against else [BINARY]

    def compare(self, title: str, case: Case) -> Cost:
        """Prints the medians, and gives those of this build."""
        costs: list[list[Cost]] = [[] for _ in self.binaries]
        for turn in range(self.count):
            for binary, own in list(zip(self.binaries, costs))[:: -1 if turn % 2 else 1]:
                with tempfile.TemporaryDirectory() as folder:
                    daemon = Daemon(Path(folder))
                    daemon.binary = binary
                    own.append(case(daemon))
        line = f"{title}: {median(costs[0])}"
        if self.against:
            ratios = [ours.milliseconds / theirs.milliseconds for ours, theirs in zip(*costs)]
            line += (
                f"; {self.against}: {median(costs[1])};"
                f" {statistics.median(ratios):.2f} of its CPU ({min(ratios):.2f} to {max(ratios):.2f})"
            )
        print(line, flush=True)
        return median(costs[0])
