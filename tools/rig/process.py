"""Child processes, ports and waiting."""

import ctypes
import os
import random
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / ".tools/bin"

Value = TypeVar("Value")

# Below the kernel's range for outgoing connections, so that a port stays free while its server restarts.
PORT_BLOCKS = [range(first, first + 50) for first in range(20000, 32000, 50)]


def _bound(claim: socket.socket, address: str | tuple[str, int]) -> bool:
    try:
        claim.bind(address)
    except OSError:
        return False
    return True


def _own_ports() -> Iterator[int]:
    """Ports that no other process of the rig hands out. An abstract socket holds each block until we exit."""
    with ExitStack() as claims:
        for block in random.sample(PORT_BLOCKS, len(PORT_BLOCKS)):
            if _bound(claims.enter_context(socket.socket(socket.AF_UNIX)), f"\0trimtab-ports-{block.start}"):
                yield from block


_ports = _own_ports()
_taking_a_port = threading.Lock()
_home = tempfile.TemporaryDirectory()


def free_port() -> int:
    with _taking_a_port:
        for port in _ports:
            with socket.socket() as probe:
                if _bound(probe, ("127.0.0.1", port)):
                    return port
    raise OSError("no free port")


def environment() -> dict[str, str]:
    """No kubeconfig, cloud credential or proxy of the user's reaches a child."""
    inherited = {key: os.environ[key] for key in ("ASAN_OPTIONS", "UBSAN_OPTIONS") if key in os.environ}
    return {"PATH": f"{PROGRAMS}:{os.environ['PATH']}", "HOME": _home.name, **inherited}


def wait_for(what: str, probe: Callable[[], Value | None], timeout: float = 60) -> Value:
    """The first true result of `probe`. A server that is not up yet counts as a false one."""
    deadline = time.monotonic() + timeout
    last: object = None
    while (began := time.monotonic()) < deadline:
        try:
            if result := probe():
                return result
            last = result
        except OSError as error:
            last = error
        # A probe that is dear is made less often.
        time.sleep(min(0.05 + 5 * (time.monotonic() - began), 0.25))
    raise AssertionError(f"waited {timeout:.0f} s for {what}; last seen: {last!r}")


def run(command: Sequence[str | Path], stdin: str = "") -> subprocess.CompletedProcess[str]:
    """The timeout is only against a hang: a sanitized build on a busy machine can take minutes."""
    return subprocess.run(
        command, input=stdin, capture_output=True, text=True, env=environment(), timeout=600
    )


def output(command: Sequence[str | Path], stdin: str = "") -> str:
    result = run(command, stdin)
    if result.returncode != 0:
        raise ChildProcessError(f"{' '.join(map(str, command))}: {result.stderr}")
    return result.stdout


class Process:
    """A server with a log file. It dies with its parent, however that ends."""

    def __init__(self, command: Sequence[str | Path], log_file: Path, **variables: str) -> None:
        self.log_file = log_file
        with log_file.open("ab") as log:
            self.child = subprocess.Popen(
                ["setpriv", "--pdeathsig", "KILL", *command],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=log_file.parent,
                env=environment() | variables,
                start_new_session=True,
            )

    def log(self) -> str:
        return self.log_file.read_text(errors="replace")

    def wait_for(self, what: str, probe: Callable[[], Value | None], timeout: float = 60) -> Value:
        """Gives up at once if the process has ended, and shows its log either way."""

        def probe_while_alive() -> Value | None:
            assert self.child.poll() is None, f"it exited with {self.child.returncode} before {what}"
            return probe()

        try:
            return wait_for(what, probe_while_alive, timeout)
        except AssertionError as error:
            raise AssertionError(f"{error}\n--- {self.log_file}\n{self.log()[-4000:]}") from None

    def cpu_seconds(self) -> float:
        """Of all its threads, user and system."""
        clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self.child.pid, ctypes.byref(clock))
        return time.clock_gettime(clock.value)

    def main_thread_seconds(self) -> float:
        return int(Path(f"/proc/{self.child.pid}/schedstat").read_text().split()[0]) / 1e9

    def megabytes(self, field: str = "VmRSS") -> float:
        status = Path(f"/proc/{self.child.pid}/status").read_text()
        return int(status.partition(f"{field}:")[2].split()[0]) * 1024 / 1e6

    def descriptors(self) -> int:
        return len(os.listdir(f"/proc/{self.child.pid}/fd"))

    def kill(self) -> None:
        self.child.kill()
        self.child.wait()
