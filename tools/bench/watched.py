"""What 1,000 watched Deployments cost, when Trimtab writes their counts and when the real HPA does."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from bench import fleet, load, turns
from bench.turns import Cost, Turns
from rig.cluster import Cluster
from rig.daemon import Daemon
from rig.process import ROOT, output
from rig.provider import Provider

SIZE = 1000
REPLICAS = range(2, 4)
WATCHED = 'workloads.kind = "Deployment"'
HPA_PERIOD = 15
EVENTS = 'trimtab_events_total{result="sent"}'
READS = 'trimtab_external_metrics_requests_total{code="200"}'


def deployment(namespace: str, name: str) -> object:
    pod = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [{"name": "main", "image": "none"}]}}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"namespace": namespace, "name": name},
        "spec": {"replicas": 2, "selector": {"matchLabels": {"app": name}}, "template": pod},
    }


@contextmanager
def populated(folder: Path) -> Iterator[Provider]:
    identities = [load.identity(index) for index in range(SIZE)]
    with Cluster(folder / "cluster", hpa_period=HPA_PERIOD).running() as cluster:
        provider = Provider(cluster, folder)
        cluster.kubectl("apply", "-f", ROOT / "examples/kubernetes/rbac.yaml")
        for namespace in {namespace for namespace, _ in identities}:
            cluster.send("POST", "/api/v1/namespaces", {"metadata": {"name": namespace}})
        cluster.kubectl(
            "create", "-f", "-", stdin="\n".join(json.dumps(deployment(*each)) for each in identities)
        )
        yield provider


def await_leader(daemon: Daemon) -> None:
    daemon.process.wait_for("the Lease", lambda: daemon.own_metrics()["trimtab_leader"] == 1)


def await_steady(daemon: Daemon, counter: str, interval: int, usual: range) -> None:
    """At first half of the counts change, and a new HPA is read several times over."""
    for _ in range(40):
        before = daemon.own_metrics().get(counter, 0)
        time.sleep(interval)
        if int(daemon.own_metrics().get(counter, 0) - before) in usual:
            return
    raise AssertionError(f"{counter} has not settled")


def of_writing(daemon: Daemon, provider: Provider) -> Cost:
    interval = 3
    cluster = f'kubernetes = {{ kubeconfig = "{provider.kubeconfig}", lease.namespace = "trimtab" }}\n'
    rule = f'{WATCHED}\nwrite = true\nscale_down.window = "0s"'
    provider.cluster.kubectl("delete", "leases", "--all", "--namespace=trimtab")
    with (
        load.scraped(daemon.folder, SIZE, interval, REPLICAS) as prometheus,
        daemon.running(cluster + load.settings(prometheus, interval, rule)),
    ):
        await_leader(daemon)
        await_steady(daemon, EVENTS, interval, range(1, SIZE // 50))
        return turns.measure(daemon, interval, fleet.HEALTHY, SIZE, seconds=8 * interval)


def of_being_read(daemon: Daemon, provider: Provider) -> Cost:
    with (
        load.scraped(daemon.folder, SIZE, HPA_PERIOD // 3, REPLICAS) as prometheus,
        daemon.running(provider.settings() + load.settings(prometheus, HPA_PERIOD, WATCHED)),
    ):
        provider.register()
        manifests = output([daemon.binary, "manifests", "--config", daemon.config, "--for", "hpa"])
        if not provider.cluster.get("/apis/autoscaling/v2/horizontalpodautoscalers?limit=1").json()["items"]:
            provider.cluster.kubectl("create", "-f", "-", stdin=manifests)
        await_steady(daemon, READS, HPA_PERIOD, range(SIZE * 9 // 10, SIZE * 12 // 10))
        return turns.measure(daemon, HPA_PERIOD, fleet.HEALTHY, SIZE, seconds=3 * HPA_PERIOD)


def run_writing(folder: Path, runs: Turns) -> None:
    with populated(folder) as provider:
        runs.compare(f"{SIZE:,} targets that are written", partial(of_writing, provider=provider))


def run_under_hpa(folder: Path, runs: Turns) -> None:
    with populated(folder) as provider:
        runs.compare(f"{SIZE:,} targets under the HPA", partial(of_being_read, provider=provider))
