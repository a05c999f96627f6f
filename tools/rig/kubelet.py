"""Stands in for the nodes that the control plane lacks."""

import http.client
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from rig.cluster import Cluster


def running() -> object:
    since = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    ready = {"type": "Ready", "status": "True", "lastTransitionTime": since}
    return {"status": {"phase": "Running", "conditions": [ready]}}


class Kubelet:
    """Calls the pods of a namespace ready after `startup` seconds, except those with an image in `stuck`."""

    def __init__(self, cluster: Cluster, namespace: str, period: float = 0.1) -> None:
        self._period = period
        self._first_seen: dict[str, float] = {}
        self.stuck: set[str] = set()
        self.startup = 0.0
        # Hears of each pod by its name, as it is called ready.
        self.on_start: Callable[[str], None] = lambda pod: None
        self._cluster = cluster
        self._pods = f"/api/v1/namespaces/{namespace}/pods"
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._stopping.wait(self._period):
            with suppress(OSError, http.client.HTTPException):  # The API server may be down on purpose.
                self._start_pods()

    def _start_pods(self) -> None:
        pending = self._cluster.get(f"{self._pods}?fieldSelector=status.phase=Pending")
        for pod in pending.json()["items"] if pending.status == 200 else []:
            seen = self._first_seen.setdefault(pod["metadata"]["uid"], time.monotonic())
            has_started = time.monotonic() - seen >= self.startup
            if has_started and pod["spec"]["containers"][0]["image"] not in self.stuck:
                name = pod["metadata"]["name"]
                if self._cluster.send("PATCH", f"{self._pods}/{name}/status", running()).status == 200:
                    self.on_start(name)
