"""A fleet for the benchmarks to scale, in a real Prometheus."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rig.prometheus import Exporter, Prometheus

PER_REPLICA = 100
MOVING_SHARE = 0.01
RULE = f"""
[[target]]
each = {{{{ name = "deployment", namespace = "namespace" }}}}
max = 100
{{identity}}
signal = [{{{{ name = "load", query = "load", per_replica = {PER_REPLICA} }}}}]
"""


def identity(index: int) -> tuple[str, str]:
    """The namespace and the name."""
    return f"team-{index % 50}", f"service-{index:06}"


class Fleet(Exporter):
    """At each scrape every load wavers, and some workloads take on another size."""

    def __init__(self, size: int, replicas: range) -> None:
        self._random = random.Random(1)
        self._range = replicas
        self._labels = ['{{namespace="{}",deployment="{}"}}'.format(*identity(each)) for each in range(size)]
        self._counts = [self._random.choice(replicas) for _ in range(size)]
        self._needs = list(self._counts)
        super().__init__()

    def text(self) -> str:
        self._counts = list(self._needs)
        for index in self._random.sample(range(len(self._needs)), int(len(self._needs) * MOVING_SHARE)):
            self._needs[index] = self._random.choice(self._range)
        return "".join(
            f"replicas{labels} {count}\nload{labels} {(need - self._random.random() / 2) * PER_REPLICA}\n"
            for labels, count, need in zip(self._labels, self._counts, self._needs)
        )


@contextmanager
def scraped(folder: Path, size: int, interval: int, replicas: range = range(4, 9)) -> Iterator[Prometheus]:
    fleet = Fleet(size, replicas)
    prometheus = Prometheus(
        folder, {"fleet": fleet.server.port}, f"{interval}s", "--scrape.discovery-reload-interval=100ms"
    )
    try:
        prometheus.wait_for(f"count(load offset {interval}s) == {size}")
        yield prometheus
    finally:
        prometheus.kill()
        fleet.server.stop()


def head(prometheus: Prometheus, interval: int) -> str:
    return f'interval = "{interval}s"\nprometheus.url = "{prometheus.url}"\n'


def settings(prometheus: Prometheus, interval: int, identity: str = 'current = "replicas"') -> str:
    return head(prometheus, interval) + RULE.format(identity=identity)
