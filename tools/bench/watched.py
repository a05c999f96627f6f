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
        daemon.process.wait_for(
            "the first writes",
            lambda: sum(each["desired"] != each["current"] for each in daemon.targets().values()) < SIZE / 50,
            timeout=300,
        )
        return turns.measure(daemon, interval, fleet.HEALTHY, SIZE)


def await_steady_reads(daemon: Daemon) -> None:
    """A new HPA is read several times over, and one that has failed is read late."""
    for _ in range(20):
        before = daemon.own_metrics().get(READS, 0)
        time.sleep(HPA_PERIOD)
        if 0.9 * SIZE < daemon.own_metrics().get(READS, 0) - before < 1.2 * SIZE:
            return
    raise AssertionError("the HPAs have not settled")


def of_being_read(daemon: Daemon, provider: Provider) -> Cost:
    cycles = 4
    with (
        load.scraped(daemon.folder, SIZE, HPA_PERIOD, REPLICAS) as prometheus,
        daemon.running(provider.settings() + load.settings(prometheus, HPA_PERIOD, WATCHED)),
    ):
        provider.register()
        manifests = output([daemon.binary, "manifests", "--config", daemon.config, "--for", "hpa"])
        if not provider.cluster.get("/apis/autoscaling/v2/horizontalpodautoscalers?limit=1").json()["items"]:
            provider.cluster.kubectl("create", "-f", "-", stdin=manifests)
        await_steady_reads(daemon)
        return turns.measure(daemon, HPA_PERIOD, fleet.HEALTHY, SIZE, cycles)


def run_writing(folder: Path, runs: Turns) -> None:
    with populated(folder) as provider:
        runs.compare(f"{SIZE:,} targets that are written", partial(of_writing, provider=provider))


def run_under_hpa(folder: Path, runs: Turns) -> None:
    with populated(folder) as provider:
        runs.compare(f"{SIZE:,} targets under the HPA", partial(of_being_read, provider=provider))
