"""What the daemon costs with 1,000 watched Deployments, each under the real HPA at its usual period."""

import json
import time
from pathlib import Path

from bench import load
from rig.cluster import Cluster
from rig.daemon import BINARY, Daemon
from rig.process import ROOT, output
from rig.provider import Provider

SIZE = 1000
INTERVAL = 15
CYCLES = 8
READS = 'trimtab_external_metrics_requests_total{code="200"}'


def deployment(namespace: str, name: str) -> object:
    pod = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [{"name": "main", "image": "none"}]}}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"namespace": namespace, "name": name},
        "spec": {"replicas": 2, "selector": {"matchLabels": {"app": name}}, "template": pod},
    }


def create_workloads(cluster: Cluster) -> None:
    identities = [load.identity(index) for index in range(SIZE)]
    for namespace in {namespace for namespace, _ in identities}:
        cluster.send("POST", "/api/v1/namespaces", {"metadata": {"name": namespace}})
    cluster.kubectl(
        "create", "-f", "-", stdin="\n".join(json.dumps(deployment(*each)) for each in identities)
    )


def await_steady_reads(daemon: Daemon) -> None:
    """A new HPA is read several times over."""
    for _ in range(20):
        before = daemon.metric(READS) or 0
        time.sleep(INTERVAL)
        if 0.9 * SIZE < (daemon.metric(READS) or 0) - before < 1.2 * SIZE:
            return
    raise AssertionError("the HPAs have not settled")


def measure(daemon: Daemon) -> None:
    await_steady_reads(daemon)
    before, start = daemon.metrics(), daemon.process.cpu_seconds()
    for _ in range(CYCLES):
        time.sleep(INTERVAL)
        after = daemon.metrics()
    seconds = daemon.process.cpu_seconds() - start
    reads, queries = ((after[each] - before[each]) / CYCLES for each in (READS, "trimtab_queries_total"))
    print(
        f"{after['trimtab_targets']:,.0f} targets: {seconds / CYCLES * 1000:.0f} ms a cycle,"
        f" with {reads:,.0f} reads, {queries:.0f} queries and a scrape;"
        f" {daemon.process.megabytes('VmHWM'):.1f} MB at most"
    )


def run(folder: Path) -> None:
    with (
        Cluster(folder / "cluster", hpa_period=INTERVAL).running() as cluster,
        load.scraped(folder / "prometheus", SIZE, INTERVAL, range(2, 4)) as prometheus,
    ):
        provider = Provider(cluster, folder)
        cluster.kubectl("apply", "-f", ROOT / "examples/kubernetes/rbac.yaml")
        create_workloads(cluster)
        settings = provider.settings() + load.settings(prometheus, INTERVAL, 'workloads.kind = "Deployment"')
        with Daemon(folder).running(settings) as daemon:
            provider.register()
            manifests = output([BINARY, "manifests", "--config", daemon.config, "--for", "hpa"])
            cluster.kubectl("create", "-f", "-", stdin=manifests)
            measure(daemon)
