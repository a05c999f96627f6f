"""A load that rises, falls and goes bad, and what Trimtab makes of it."""

import argparse
import signal
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rig.cluster import Cluster
from rig.daemon import BINARY, Daemon
from rig.process import output
from rig.prometheus import Exporter, Prometheus, Sample
from rig.provider import Provider

TARGET = "default/checkout"
SETTINGS = """
interval = "1s"
prometheus.url = "{url}"

[[target]]
name = "checkout"
max = 30
current = 'max(demo_replicas)'
scale_down.window = "5s"

[[target.signal]]
name = "requests"
query = 'sum(demo_requests_per_second)'
per_replica = 100
"""


@dataclass
class Scene:
    title: str
    load: Sample
    # It ends when the workload has this count, and the breaker this state.
    replicas: int
    breaker: str = "closed"


SCENES = [
    Scene("A quiet morning: 180 requests a second, and a replica carries 100.", 180, 2),
    Scene("The load rises.", 560, 6),
    Scene("The peak.", 980, 10),
    Scene("The exporter reports NaN. An HPA that read it directly would go to 1 replica.", "NaN", 10, "open"),
    Scene("Now it reports a negative value.", -5, 10, "open"),
    Scene("Now the series is gone.", None, 10, "open"),
    Scene("Good data again.", 980, 10),
    Scene("The load falls. The scale-down window is 5 s here, and 5 minutes by default.", 270, 3),
]
SHORTEST_SCENE = 3.0


class Demo:
    def __init__(self, folder: Path, cleanup: ExitStack, with_cluster: bool) -> None:
        self.cleanup = cleanup
        self.cluster = Cluster(folder / "cluster") if with_cluster else None
        self.applied = SCENES[0].replicas
        self.last_line = ""
        self.exporter = Exporter()
        cleanup.callback(self.exporter.server.stop)
        self.exporter["demo_requests_per_second"] = SCENES[0].load
        print("Starting Prometheus...")
        self.daemon = Daemon(folder)
        jobs = {"demo": self.exporter.server.port, "trimtab": self.daemon.port}
        self.prometheus = Prometheus(folder / "prometheus", jobs)
        cleanup.callback(self.prometheus.kill)

    def replicas(self) -> int:
        return self.cluster.replicas("default", "checkout") if self.cluster else self.applied

    def start(self) -> None:
        provider = self.start_cluster(self.cluster) if self.cluster else None
        self.exporter["demo_replicas"] = self.replicas
        self.prometheus.wait_for("demo_replicas offset 1s")
        settings = SETTINGS.format(url=self.prometheus.url)
        print(f"\nTrimtab's configuration:\n{settings}")
        self.daemon.start((provider.settings() if provider else "") + settings)
        self.cleanup.callback(self.daemon.process.kill)
        if provider:
            provider.register()
            manifests = output([BINARY, "manifests", "--config", self.daemon.config, "--for", "hpa"])
            print(provider.cluster.kubectl("apply", "-f", "-", stdin=manifests), end="")
            print(f"Cluster:    .tools/bin/kubectl --kubeconfig {provider.cluster.kubeconfig} get hpa")
        print(f"Decisions:  http://127.0.0.1:{self.daemon.port}/")
        print(f"Gauges:     http://127.0.0.1:{self.daemon.port}/metrics")

    def start_cluster(self, cluster: Cluster) -> Provider:
        print("Starting etcd, kube-apiserver and kube-controller-manager...")
        self.cleanup.callback(cluster.stop)
        cluster.start()
        cluster.create_deployment("default", "checkout", self.applied)
        return Provider(cluster, self.daemon.folder)

    def show(self, target: Any) -> None:
        line = f"replicas {self.replicas():>2}  breaker {target['breaker']:<10}  {target['explanation']}"
        if line != self.last_line:
            print(f"  {time.strftime('%H:%M:%S', time.gmtime())}  {line}")
            self.last_line = line

    def play(self, scene: Scene) -> None:
        print(f"\n{scene.title}")
        self.exporter["demo_requests_per_second"] = scene.load
        earliest_end = time.monotonic() + SHORTEST_SCENE

        def step() -> bool:
            target = self.daemon.target(TARGET)
            self.show(target)
            self.applied = target["desired"] or self.applied
            reached = (target["current"], target["desired"], target["breaker"])
            return (
                reached == (scene.replicas, scene.replicas, scene.breaker) and time.monotonic() > earliest_end
            )

        self.daemon.process.wait_for(f"{scene.replicas} replicas", step)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev demo", description=__doc__)
    parser.add_argument("--cluster", action="store_true", help="let a real HPA scale a Deployment")
    arguments = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[attr-defined]
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="trimtab-demo-")))
        demo = Demo(folder, cleanup, arguments.cluster)
        demo.start()
        for scene in SCENES:
            demo.play(scene)
    print("\nThe count followed the load, and never the bad data. To try your own: see examples/.")


if __name__ == "__main__":
    main()
