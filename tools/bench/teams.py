"""What 2,000 Autoscalers in 100 namespaces cost, steady and under edits, on the real control plane."""

import itertools
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rig.cluster import Cluster
from rig.daemon import BINARY, Daemon
from rig.process import output, wait_for
from rig.prometheus import Exporter, Prometheus

NAMESPACES = 100
OBJECTS = 2000
INTERVAL = 15
CYCLES = 4
EDITS_A_SECOND = 10
GROUP = "/apis/trimtab.dev/v1alpha1"


def identity(index: int) -> tuple[str, str]:
    return f"team-{index % NAMESPACES}", f"app-{index}"


def series(index: int) -> str:
    return 'load{{namespace="{}",app="{}"}}'.format(*identity(index))


def signals(index: int, per_replica: float) -> object:
    return [{"name": "load", "query": f"sum({series(index)})", "perReplica": per_replica}]


def send(cluster: Cluster, method: str, path: str, body: object) -> None:
    reply = cluster.send(method, path, body)
    assert reply.status < 300, reply.text


def populate(cluster: Cluster) -> None:
    cluster.kubectl("apply", "-f", "-", stdin=output([BINARY, "manifests", "--for", "crd"]))
    cluster.wait_for_definitions()
    for index in range(OBJECTS):
        namespace, name = identity(index)
        if index < NAMESPACES:
            send(cluster, "POST", "/api/v1/namespaces", {"metadata": {"name": namespace}})
        labels = {"app": name}
        pod = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "main", "image": "none"}]}}
        workload = {"replicas": 4, "selector": {"matchLabels": labels}, "template": pod}
        send(
            cluster,
            "POST",
            f"/apis/apps/v1/namespaces/{namespace}/deployments",
            {"metadata": {"name": name}, "spec": workload},
        )
        spec = {"scaleTargetRef": {"name": name}, "maxReplicas": 20, "signals": signals(index, 100)}
        head = {"apiVersion": "trimtab.dev/v1alpha1", "kind": "Autoscaler", "metadata": {"name": name}}
        send(cluster, "POST", f"{GROUP}/namespaces/{namespace}/autoscalers", head | {"spec": spec})


def writes_served(cluster: Cluster) -> float:
    """By the API server's own count. Apart from Leases, nothing but Trimtab writes here."""
    lines = [
        line
        for line in cluster.get("/metrics").text.splitlines()
        if line.startswith("apiserver_request_total{")
    ]
    passed_over = ('verb="GET"', 'verb="LIST"', 'verb="WATCH"', 'resource="leases"')
    return sum(float(line.split()[-1]) for line in lines if not any(each in line for each in passed_over))


def ticks(seconds: float) -> Iterator[int]:
    """Runs from the middle of one interval to the middle of another, so that it has whole cycles in it."""
    start = time.time() + (INTERVAL / 2 - time.time()) % INTERVAL
    for count in range(round(seconds * EDITS_A_SECOND) + 1):
        time.sleep(max(0, start + count / EDITS_A_SECOND - time.time()))
        yield count


def measure(cluster: Cluster, daemon: Daemon, edits: Iterator[int] | None) -> dict[str, float]:
    def counters() -> dict[str, float]:
        cycles = daemon.metric("trimtab_cycles_total") or 0
        return {"cycles": cycles, "cpu": daemon.process.cpu_seconds()}

    writes = writes_served(cluster)
    before: dict[str, float] = {}
    for count in ticks(CYCLES * INTERVAL):
        if count == 0:
            before = counters()
        elif edits:
            number = next(edits)
            namespace, name = identity(number % OBJECTS)
            edited: Any = {"spec": {"signals": signals(number % OBJECTS, 101 + number // OBJECTS)}}
            send(cluster, "PATCH", f"{GROUP}/namespaces/{namespace}/autoscalers/{name}", edited)
    spent = {key: value - before[key] for key, value in counters().items()}
    return spent | {"writes": writes_served(cluster) - writes}


def is_settled(cluster: Cluster) -> bool:
    statuses = [each.get("status", {}) for each in cluster.get(f"{GROUP}/autoscalers").json()["items"]]
    return all(each.get("reason") == "signal" for each in statuses)


def report(cluster: Cluster, daemon: Daemon) -> None:
    began = time.monotonic()
    wait_for(
        "the writes",
        lambda: (daemon.metric('trimtab_status_writes_total{result="success"}') or 0) >= OBJECTS,
        600,
    )
    wait_for("each status", lambda: is_settled(cluster), 600)
    print(f"All {OBJECTS:,} have their status after {time.monotonic() - began:.0f} s", flush=True)
    steady = measure(cluster, daemon, None)
    print(
        f"Steady: {steady['cpu'] / steady['cycles'] * 1000:.0f} ms a cycle, "
        f"{steady['writes']:.0f} writes besides the Lease's"
    )
    busy = measure(cluster, daemon, itertools.count())
    edits = CYCLES * INTERVAL * EDITS_A_SECOND
    print(
        f"{edits} edits: {busy['cycles']:.0f} of {CYCLES} cycles, "
        f"{(busy['cpu'] - steady['cpu']) / edits * 1000:.2f} ms an edit, "
        f"{busy['writes'] - edits:.0f} writes"
    )
    print(f"{daemon.process.megabytes('VmHWM'):.0f} MB at most")


def run(folder: Path) -> None:
    exporter = Exporter()
    exporter.replace({series(index): 400 for index in range(OBJECTS)})
    prometheus = Prometheus(folder / "prometheus", {"load": exporter.server.port}, "5s")
    try:
        with Cluster(folder / "cluster").running() as cluster:
            # The controllers would make 8,000 pods, and their writes would be counted.
            cluster.controllers.kill()
            populate(cluster)
            prometheus.wait_for(f"count(load offset {INTERVAL}s) == {OBJECTS}")
            settings = (
                f'prometheus.url = "{prometheus.url}"\n'
                f'kubernetes.kubeconfig = "{cluster.kubeconfig}"\n[autoscalers]'
            )
            with Daemon(folder).running(settings) as daemon:
                report(cluster, daemon)
    finally:
        prometheus.kill()
        exporter.server.stop()
