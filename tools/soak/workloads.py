"""The cluster soak's Deployments, whose series answer to their ready replicas."""

import http.client
import json
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from rig.cluster import Cluster
from rig.prometheus import Exporter

MAXIMUM = 30
FIRST_NEED = 6
DRAIN_SECONDS = 10
# Their signals are exact, so under constant load they never move.
EXACT = ("under-hpa", "member-a", "member-b")
FOLLOWERS = (*EXACT, "by-rate", "by-level", "by-queue", "by-pods")
# One has a signal that is always NaN. The other is in a namespace whose admission webhook hangs.
BROKEN, BLOCKED = "default/broken", "blocked/web"
BLOCKED_STEP = 2
PODS = "/api/v1/namespaces/default/pods"

# A slow scrape takes most of its interval, and until it is in, a `rate()` without an offset reads low.
TARGETS = f"""
[autoscalers]
defaults = {{ scale_down.window = "10s", settle = "5s" }}

[defaults]
max = {MAXIMUM}
scale_down.window = "10s"
settle = "5s"
guard = [{{ name = "scraped", query = 'min(up{{job="load"}})', below = 1 }}]

[[target]]
workload = "Deployment/under-hpa"
signal = [{{ name = "load", query = 'load', per_replica = 100 }}]

[[target]]
workloads = {{ kind = "Deployment", selector = "fleet=members" }}
namespace = "default"
each.name = "app"
write = true
guard = []
signal = [{{ name = "load", query = 'member_load', per_replica = 100 }}]

[[target]]
workload = "Deployment/by-rate"
write = true
min = 0
idle_after = "10s"
forecast.apply = false
[[target.signal]]
name = "load"
query = 'sum(rate(requests_total[6s] offset 1s))'
per_replica = 100
on_empty = 0

[[target]]
workload = "Deployment/by-level"
write = true
signal = [{{ name = "busy", query = 'busy_share', setpoint = 0.5 }}]

[[target]]
workload = "Deployment/by-queue"
write = true
[[target.signal]]
name = "backlog"
query = 'backlog'
completed = 'sum(rate(completed_total[4s] offset 1s))'
throughput = 100
drain = "{DRAIN_SECONDS}s"
confirm = "2s"

[[target]]
workload = "Deployment/broken"
write = true
signal = [{{ name = "load", query = 'load * NaN', per_replica = 100 }}]

[[target]]
workload = "Deployment/web"
namespace = "blocked"
write = true
scale_up = {{ replicas = {BLOCKED_STEP}, period = "1h" }}
signal = [{{ name = "load", query = 'vector(2000)', per_replica = 100 }}]
"""
AUTOSCALER = f"""
apiVersion: trimtab.dev/v1alpha1
kind: Autoscaler
metadata: {{name: by-pods, namespace: default}}
spec:
  scaleTargetRef: {{name: by-pods}}
  maxReplicas: {MAXIMUM}
  signals: [{{name: memory, resource: memory, perReplica: 100}}]
"""


class PodExporter(Exporter):
    """Also shares `load` out among `pods`, in the series that cAdvisor has for their memory."""

    def __init__(self, load: Callable[[], float]) -> None:
        self.pods: list[str] = []
        self._load = load
        super().__init__()

    def text(self) -> str:
        pods = self.pods
        series = 'container_memory_working_set_bytes{{namespace="default",pod="{}",container="none"}} {}\n'
        return super().text() + "".join(series.format(pod, self._load() / len(pods)) for pod in pods)


class Workloads:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.need = FIRST_NEED
        self.counts = {name: FIRST_NEED for name in (*FOLLOWERS, "broken")}
        self.ready = dict(self.counts)
        # A pod takes load at once, and the Deployment's status tells of it later.
        self._serving = dict(self.counts)
        self.backlog = self._requests = self._completed = 0.0
        self._advanced_at = time.monotonic()
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self.exporter = PodExporter(self.load)

    def start(self) -> None:
        for name in self.counts:
            self.cluster.create_deployment("default", name, FIRST_NEED)
        self.cluster.kubectl("label", "deployment", "member-a", "member-b", "fleet=members")
        self.cluster.kubectl("create", "namespace", "blocked")
        self.cluster.create_deployment("blocked", "web", FIRST_NEED)
        self.cluster.api_server.wait_for("ready pods", lambda: self._look() and self.ready == self.counts)
        self._advanced_at = time.monotonic()
        self.exporter.update(
            {
                "requests_total": self._advance,
                "load": self.load,
                'member_load{app="member-a"}': self.load,
                'member_load{app="member-b"}': self.load,
                "busy_share": lambda: 0.5 * self.load() / 100 / max(self._serving["by-level"], 1),
                "backlog": lambda: self.backlog,
                "completed_total": lambda: self._completed,
            }
        )
        threading.Thread(target=self._watch, daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        self.exporter.server.stop()

    def load(self) -> float:
        """Half a replica short of `need`, so that a rate's noise does not change what it takes."""
        return 100 * self.need - 50

    def set_need(self, need: int) -> None:
        self._advance()
        self.need = need

    def note_start(self, pod: str) -> None:
        self._advance()
        with self._lock:
            self._serving[pod.rsplit("-", 2)[0]] += 1

    def _advance(self) -> float:
        with self._lock:
            now = time.monotonic()
            elapsed, self._advanced_at = now - self._advanced_at, now
            self._requests += self.load() * elapsed
            done = min(self.backlog + self.load() * elapsed, 100 * self._serving["by-queue"] * elapsed)
            self.backlog += self.load() * elapsed - done
            self._completed += done
            return self._requests

    def _look(self) -> bool:
        reply = self.cluster.get("/apis/apps/v1/namespaces/default/deployments")
        for each in reply.json()["items"] if reply.status == 200 else []:
            name = each["metadata"]["name"]
            self.counts[name] = each["spec"]["replicas"]
            self.ready[name] = each["status"].get("readyReplicas", 0)
            with self._lock:
                self._serving[name] = max(min(self._serving[name], self.counts[name]), self.ready[name])
        pods = self.cluster.get(f"{PODS}?labelSelector=app%3Dby-pods&fieldSelector=status.phase%3DRunning")
        if pods.status == 200:
            self.exporter.pods = [pod["metadata"]["name"] for pod in pods.json()["items"]]
        return reply.status == 200

    def _watch(self) -> None:
        while not self._stopping.wait(0.5):
            self._advance()
            with suppress(OSError, http.client.HTTPException, json.JSONDecodeError):
                self._look()
