"""Two instances, a control plane and a Prometheus, with a link that can fail between each two."""

from contextlib import ExitStack
from pathlib import Path

from rig.cluster import Cluster
from rig.daemon import BINARY, Daemon
from rig.kubelet import Kubelet
from rig.link import Link
from rig.process import ROOT, free_port, output
from rig.prometheus import RECEIVES, Prometheus
from rig.provider import Provider
from soak.workloads import AUTOSCALER, TARGETS, Workloads


class Instance:
    def __init__(self, folder: Path, cluster: Cluster, prometheus_port: int) -> None:
        folder.mkdir()
        self.name = folder.name
        self.daemon = Daemon(folder)
        self.external_port = free_port()
        self.to_prometheus = Link(prometheus_port)
        self.to_api = Link(cluster.port)
        # It is neither killed nor paused.
        self.is_running = False

    def configure(self, provider: Provider, pushes: bool) -> None:
        receiver = f'[[remote_write]]\nurl = "http://127.0.0.1:{self.to_prometheus.port}/api/v1/write"'
        kubeconfig = provider.cluster.write_kubeconfig(
            self.daemon.folder / "kubeconfig",
            {"tokenFile": str(provider.token_file)},
            f"https://127.0.0.1:{self.to_api.port}",
        )
        external = provider.port_settings().replace(f":{provider.port}", f":{self.external_port}")
        self.daemon.configure(
            f"""
            interval = "1s"
            log.format = "json"
            prometheus = {{ url = "http://127.0.0.1:{self.to_prometheus.port}", scrape_interval = "1s" }}
            kubernetes = {{ kubeconfig = "{kubeconfig}", lease.namespace = "trimtab" }}
            {external}{TARGETS}{receiver if pushes else ""}"""
        )

    def start(self) -> None:
        self.daemon.start()
        self.is_running = True


class Site:
    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        # The API server drops the manifest's `tolerance`, without which an HPA never goes from 10 to 9.
        cluster = Cluster(folder / "cluster", hpa_period=2, hpa_tolerance=0)
        self.cluster = cleanup.enter_context(cluster.running())
        kubelet = Kubelet(self.cluster, "default", period=1)
        kubelet.startup = 1
        cleanup.callback(kubelet.stop)
        self.workloads = Workloads(self.cluster)
        cleanup.callback(self.workloads.stop)
        self.workloads.start()
        kubelet.on_start = self.workloads.note_start
        self.webhook = Link(self.cluster.port)
        self.webhook.make("silent")
        self.cluster.call_webhook("blocked", self.webhook.port)

        self.instances: list[Instance] = []
        self.scrapes = Link(self.workloads.exporter.server.port)
        self._start_prometheus_and_instances(folder, cleanup)
        for link in (self.webhook, *self.links().values()):
            cleanup.callback(link.stop)

    def _kill_instances(self) -> None:
        for instance in self.instances:
            instance.daemon.process.kill()

    def _start_prometheus_and_instances(self, folder: Path, cleanup: ExitStack) -> None:
        # A warm start needs past counts to read. The first instance pushes them, and the second is scraped.
        ports = {name: free_port() for name in ("first", "second")}
        jobs = {"load": self.scrapes.port, "second": ports["second"]}
        self.prometheus = Prometheus(folder / "prometheus", jobs, "1s", RECEIVES)
        cleanup.callback(lambda: self.prometheus.kill())
        self.prometheus.wait_for("load offset 7s")
        provider = Provider(self.cluster, folder)
        self.cluster.kubectl("apply", "-f", ROOT / "examples/kubernetes/rbac.yaml")
        self._create_autoscaler()
        cleanup.callback(self._kill_instances)
        for name, port in ports.items():
            instance = Instance(folder / name, self.cluster, self.prometheus.port)
            instance.daemon.port = port
            instance.configure(provider, pushes=name not in jobs)
            instance.start()
            self.instances.append(instance)
        self.service = Link(*(each.external_port for each in reversed(self.instances)))
        provider.port = self.service.port
        provider.register()
        self._create_hpa()

    def _create_autoscaler(self) -> None:
        kubectl = self.cluster.kubectl
        kubectl("apply", "-f", "-", stdin=output([BINARY, "manifests", "--for", "crd"]))
        self.cluster.wait_for_definitions()
        resources = "pods,autoscalers.trimtab.dev,autoscalers.trimtab.dev/status"
        kubectl("create", "clusterrole", "teams", "--verb=get,list,watch,patch", f"--resource={resources}")
        kubectl(
            "create", "clusterrolebinding", "teams", "--clusterrole=teams", "--serviceaccount=trimtab:trimtab"
        )
        kubectl("apply", "-f", "-", stdin=AUTOSCALER)

    def _create_hpa(self) -> None:
        manifests = output([BINARY, "manifests", "--config", self.instances[0].daemon.config, "--for", "hpa"])
        own = next(each for each in manifests.split("---") if "under-hpa" in each)
        self.cluster.kubectl("apply", "-f", "-", stdin=own)

    def links(self) -> dict[str, Link]:
        links = {"scrapes": self.scrapes, "the HPA's reads": self.service}
        for each in self.instances:
            links |= {
                f"{each.name} to Prometheus": each.to_prometheus,
                f"{each.name} to the API": each.to_api,
            }
        return links
