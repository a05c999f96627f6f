"""Stands in for the nodes that the control plane lacks."""

import threading

from rig.cluster import Cluster

RUNNING = {"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}


class Kubelet:
    """Calls the pods of a namespace ready, except those with an image in `stuck`."""

    def __init__(self, cluster: Cluster, namespace: str) -> None:
        self.stuck: set[str] = set()
        self._cluster = cluster
        self._pods = f"/api/v1/namespaces/{namespace}/pods"
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._stopping.wait(0.1):
            for pod in self._cluster.get(f"{self._pods}?fieldSelector=status.phase=Pending").json()["items"]:
                if pod["spec"]["containers"][0]["image"] not in self.stuck:
                    self._cluster.send("PATCH", f"{self._pods}/{pod['metadata']['name']}/status", RUNNING)
