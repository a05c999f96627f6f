"""The further steps of a scene that has a control plane."""

import threading
from functools import partial

from frozen import release_of
from relay import Relay
from rig.provider import Provider
from scene import Scene, missing_from_replies
from space import Space

HPA_CONTROLLER = "system:serviceaccount:kube-system:horizontal-pod-autoscaler"


class ClusterScene(Scene):
    def __init__(self, file, daemon, stack, cluster, namespace):
        kubeconfig = daemon.folder / "own.kubeconfig"
        super().__init__(file, daemon, stack, namespace=namespace, kubeconfig=kubeconfig)
        self.space = Space(cluster, namespace, kubeconfig, self.prometheus)
        self.stack = stack

    def grant(self, files):
        """Under another name, so that no right of today's examples adds to them."""
        name = self.space.name
        text = "\n---\n".join((release_of(self.file) / file).read_text() for file in files)
        self.space.cluster.kubectl("apply", "-f", "-", stdin=text.replace("trimtab", name))
        token = self.space.kubectl("create", "token", name).strip()
        self.space.cluster.write_kubeconfig(self.space.kubeconfig, {"token": token})

    def obstruct(self, obstacles):
        """Puts a relay with every right in between, which meets a path with a status, `drop` or `hang`."""
        if not hasattr(self, "relay"):
            self.relay, self.ended = Relay(self.space.cluster), threading.Event()
            self.stack.callback(self.relay.stop)
            self.stack.callback(self.ended.set)
            self.space.cluster.write_kubeconfig(self.space.kubeconfig, {}, self.relay.url)

        def intercept(method, path):
            obstacle = next((obstacle for part, obstacle in obstacles.items() if part in path), None)
            if obstacle == "hang":
                self.ended.wait()
            if obstacle in ("hang", "drop"):
                raise ConnectionAbortedError
            return obstacle and (obstacle, "obstructed", {})

        self.relay.intercept = intercept

    def start_as_provider(self, settings):
        provider = Provider(self.space.cluster, self.daemon.folder)
        self.stack.callback(provider.unregister)
        self.start(provider.port_settings() + settings)
        provider.register()

    def create(self, workloads):
        for workload in workloads:
            self.space.create(**workload)

    def patch(self, patches):
        for patch in patches:
            self.space.patch(**patch)

    def send(self, requests):
        for request in requests:
            self.space.send(**request)

    def api(self, frozen):
        self.wait_until_none(lambda: missing_from_replies(frozen, self.space.cluster.get))

    def api_as_hpa(self, frozen):
        """Unlike an administrator's, its reads need an access review."""
        get = partial(self.space.cluster.get, headers={"Impersonate-User": HPA_CONTROLLER})
        self.wait_until_none(lambda: missing_from_replies(frozen, get))
