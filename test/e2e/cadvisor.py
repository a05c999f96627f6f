"""The series that a kubelet's cAdvisor has for the pods of a namespace."""

import time

from rig.prometheus import Exporter


def is_ready(pod):
    conditions = pod["status"].get("conditions", [])
    return any(each["type"] == "Ready" and each["status"] == "True" for each in conditions)


class Cadvisor(Exporter):
    """The ready pods share `cores`, and the others burn `starting_cores` each. As in cAdvisor, samples have
    their own timestamps, so Prometheus marks no series of a deleted pod as stale."""

    def __init__(self, cluster, namespace, cores, starting_cores):
        self.cores, self.starting_cores = cores, starting_cores
        self._cluster, self._namespace = cluster, namespace
        self._seconds = {}
        self._sampled_at = time.time_ns() // 10**6
        super().__init__()

    def text(self):
        pods = self._cluster.get(f"/api/v1/namespaces/{self._namespace}/pods").json()["items"]
        now = time.time_ns() // 10**6
        passed, self._sampled_at = (now - self._sampled_at) / 1000, now
        share = self.cores / max(sum(map(is_ready, pods)), 1)
        lines = []
        for pod in pods:
            name = pod["metadata"]["name"]
            used = self._seconds.get(name, 0) + passed * (share if is_ready(pod) else self.starting_cores)
            self._seconds[name] = used
            # The first is the whole pod's, and the second its sandbox's.
            for container, seconds in [("", used), ("POD", used / 100), ("main", used)]:
                labels = f'namespace="{self._namespace}",pod="{name}",container="{container}",cpu="total"'
                lines.append(f"container_cpu_usage_seconds_total{{{labels}}} {seconds} {now}\n")
        return "".join(lines)
