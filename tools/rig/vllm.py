"""The model of vLLM behind a real Prometheus, in scaled time: a scrape is 15 s of the model's."""

import subprocess
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from rig.daemon import BINARY, Daemon
from rig.process import environment
from rig.prometheus import Exporter, Prometheus

SPEED = 30
SCRAPE = "500ms"
# The defaults, at that speed.
SETTINGS = """
interval = "500ms"
prometheus.url = "{url}"
[[pool]]
name = "model"
saturation = {{ engine = "vllm", selector = 'model_name="simulated"', gateway_queue = "gateway" }}
scale_down.window = "10s"
settle = "4s"
pending_timeout = "20s"
variant = [{{ name = "llm", min = 0, max = 100, current = "replicas", ready = "ready" }}]
"""


@dataclass(frozen=True)
class Cycle:
    replicas: int
    requests: float
    slow_requests: float
    """These two are sums since the start."""


class SimulatedPool(Exporter):
    """Its count follows the daemon's decisions. `load` gives the requests a second of a cycle."""

    def __init__(self, folder: Path, replicas: int, load: Callable[[int], float]) -> None:
        super().__init__()
        self.replicas, self.load = replicas, load
        self.cycles: list[Cycle] = []
        self.daemon = Daemon(folder)
        self._is_scaled = False
        self._turn = threading.Lock()
        self._model = subprocess.Popen(
            [BINARY.parent / "test/vllm_exporter"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=environment(),
        )
        self.prometheus = Prometheus(folder / "prometheus", {"vllm": self.server.port}, SCRAPE)

    def __enter__(self) -> "SimulatedPool":
        self.prometheus.wait_for("replicas")
        self.daemon.start(SETTINGS.format(url=self.prometheus.url))
        self._is_scaled = True
        return self

    def __exit__(self, *_error: object) -> None:
        self.prometheus.kill()
        with self._turn:
            self.daemon.process.kill()
            self._model.communicate()
        self.server.stop()

    def text(self) -> str:
        with self._turn:
            desired = self.daemon.target("default/llm").get("desired") if self._is_scaled else None
            self.replicas = self.replicas if desired is None else desired
            assert self._model.stdin and self._model.stdout
            print(self.load(len(self.cycles)), self.replicas, file=self._model.stdin, flush=True)
            lines = list(iter(self._model.stdout.readline, "\n"))
            requests, slow = (float(line.split()[1]) for line in lines[-2:])
            self.cycles.append(Cycle(self.replicas, requests, slow))
            return "".join(lines)
