"""What 50,000 watched pods add. The API server is scripted, since a real one takes long to create them."""

import json
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

from bench import load
from rig import web
from rig.daemon import Daemon
from rig.prometheus import Exporter, Prometheus

DEPLOYMENTS = 1000
PODS_OF_EACH = 50
INTERVAL = 5
CYCLES = 3
DISCOVERY = {
    "/apis/apps": {"versions": [{"version": "v1"}]},
    "/apis/apps/v1": {
        "resources": [
            {"name": name, "kind": "Deployment", "namespaced": True}
            for name in ("deployments", "deployments/scale")
        ]
    },
}
RULE = """
[[target]]
workloads.kind = "Deployment"
max = 100
signal = [{ name = "memory", resource = "memory", utilization = 0.5 }]
"""


def pod_identity(index: int) -> tuple[str, str, str]:
    """Its namespace, its ReplicaSet and its name."""
    namespace, name = load.identity(index // PODS_OF_EACH)
    return namespace, f"{name}-5d8f7c9b64", f"{name}-5d8f7c9b64-{index:05}"


def pod(index: int) -> object:
    namespace, owner, name = pod_identity(index)
    container = {
        "name": "main",
        "env": [{"name": f"SETTING_{each}", "value": "x" * 60} for each in range(50)],
        "resources": {"requests": {"cpu": "500m", "memory": "1000"}},
    }
    ready = {"type": "Ready", "status": "True", "lastTransitionTime": "2020-01-01T00:00:00Z"}
    metadata = {
        "namespace": namespace,
        "name": name,
        "labels": {"pod-template-hash": "5d8f7c9b64"},
        "ownerReferences": [
            {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": owner, "controller": True}
        ],
    }
    return {"metadata": metadata, "spec": {"containers": [container]}, "status": {"conditions": [ready]}}


def deployment(index: int) -> object:
    namespace, name = load.identity(index)
    return {
        "metadata": {"namespace": namespace, "name": name, "resourceVersion": "1"},
        "spec": {"replicas": PODS_OF_EACH},
        "status": {"readyReplicas": PODS_OF_EACH},
    }


def api_server(deployments: int, pods: int) -> web.Server:
    class Api(web.Handler):
        def do_GET(self) -> None:
            url = urlsplit(self.path)
            query = {key: values[0] for key, values in parse_qs(url.query).items()}
            if "watch" in query:
                self.send_response(200)
                self.end_headers()
                self.rfile.read(1)
            elif "/leases/" in url.path:
                self.reply("{}", "application/json", 404)
            else:
                self.reply(json.dumps(DISCOVERY.get(url.path) or page(url.path, query)), "application/json")

    def page(path: str, query: dict[str, str]) -> Any:
        make, count = (pod, pods) if path.endswith("/pods") else (deployment, deployments)
        first = int(query.get("continue", 0))
        end = min(first + int(query["limit"]), count)
        metadata = {"resourceVersion": "1", "continue": str(end) if end < count else ""}
        return {"kind": "List", "metadata": metadata, "items": [make(index) for index in range(first, end)]}

    return web.Server(Api)


def measure(folder: Path, prometheus: Prometheus, deployments: int, pods: int) -> float:
    server = api_server(deployments, pods)
    kubeconfig = {
        "current-context": "local",
        "contexts": [{"name": "local", "context": {"cluster": "local", "user": "local"}}],
        "clusters": [{"name": "local", "cluster": {"server": f"http://127.0.0.1:{server.port}"}}],
        "users": [{"name": "local", "user": {}}],
    }
    (folder / "kubeconfig").write_text(json.dumps(kubeconfig))
    head = (
        f'interval = "{INTERVAL}s"\nprometheus.url = "{prometheus.url}"\nkubernetes.kubeconfig = "kubeconfig"'
    )
    with Daemon(folder).running(head + RULE) as daemon:
        daemon.wait_for_target("/".join(load.identity(0)), breaker="closed" if pods else "open")
        daemon.wait_cycles(1)
        before = daemon.metrics()
        daemon.wait_cycles(CYCLES)
        after = daemon.metrics()
        megabytes = daemon.process.megabytes("VmHWM")
    server.stop()
    queries, cycles = (
        after[each] - before[each] for each in ("trimtab_queries_total", "trimtab_cycles_total")
    )
    print(
        f"{deployments:,} targets, {pods:,} pods: {megabytes:.0f} MB at most, "
        f"{queries / cycles:.0f} query a cycle"
    )
    return megabytes


def run(folder: Path) -> None:
    pods = DEPLOYMENTS * PODS_OF_EACH
    exporter = Exporter()
    series = 'container_memory_working_set_bytes{{namespace="{0}",pod="{2}",container="main"}}'
    exporter.replace({series.format(*pod_identity(index)): 500 for index in range(pods)})
    prometheus = Prometheus(folder / "prometheus", {"cadvisor": exporter.server.port}, f"{INTERVAL}s")
    try:
        prometheus.wait_for(f"count(container_memory_working_set_bytes) == {pods}")
        measure(folder, prometheus, 10, 10 * PODS_OF_EACH)
        without = measure(folder, prometheus, DEPLOYMENTS, 0)
        print(f"The pods add {measure(folder, prometheus, DEPLOYMENTS, pods) - without:.0f} MB")
    finally:
        prometheus.kill()
        exporter.server.stop()
