"""A real Kubernetes control plane: etcd, the API server and the controllers. It has no nodes."""

import base64
import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from rig import pki, web
from rig.process import PROGRAMS, Process, free_port, output, wait_for

NEEDED = ("etcd", "kube-apiserver", "kube-controller-manager", "kubectl", "helm")


def missing_programs() -> list[str]:
    return [program for program in NEEDED if not (PROGRAMS / program).exists()]


def encoded(file: Path) -> str:
    return base64.b64encode(file.read_bytes()).decode()


def flags(**values: object) -> list[str]:
    return [f"--{name.replace('_', '-')}={value}" for name, value in values.items()]


class Cluster:
    def __init__(self, folder: Path, hpa_period: int = 1, hpa_tolerance: float = 0.1) -> None:
        """The HPA's period is 15 s in a real cluster, and its window is shortened to match."""
        self.hpa_period = hpa_period
        self.hpa_tolerance = hpa_tolerance
        self.folder = folder
        self.port = free_port()
        self._etcd_urls = [f"http://127.0.0.1:{free_port()}" for _ in range(2)]
        self._processes: list[Process] = []
        folder.mkdir(parents=True, exist_ok=True)
        self.authority = pki.issue(folder / "ca", "/CN=cluster-ca")
        self.proxy_authority = pki.issue(folder / "proxy-ca", "/CN=proxy-ca")
        self.proxy = pki.issue(folder / "proxy", "/CN=front-proxy", self.proxy_authority)
        self.admin = pki.issue(folder / "admin", "/O=system:masters/CN=admin", self.authority)
        self.kubeconfig = self.write_kubeconfig(
            folder / "admin.kubeconfig", self.certificate_user(self.admin)
        )
        self.admin_tls = pki.client_context(self.authority, self.admin)
        output(["openssl", "genrsa", "-out", folder / "tokens.key", "2048"])

    def start(self) -> None:
        self.start_etcd()
        self.start_api_server()
        account = "/api/v1/namespaces/default/serviceaccounts/default"
        self.start_controllers()
        self.controllers.wait_for("the controllers", lambda: self.get(account).status == 200, timeout=120)

    def stop(self) -> None:
        while self._processes:
            self._processes.pop().kill()

    @contextmanager
    def running(self) -> Iterator["Cluster"]:
        try:
            self.start()
            yield self
        finally:
            self.stop()

    def _launch(self, program: str, arguments: list[str]) -> Process:
        # Collecting garbage less often leaves more of the cores to the tests.
        self._processes.append(Process([program, *arguments], self.folder / f"{program}.log", GOGC="400"))
        return self._processes[-1]

    def start_etcd(self) -> None:
        """Like the other two, also after it has been killed."""
        clients, peers = self._etcd_urls
        arguments = flags(
            data_dir="etcd",
            listen_client_urls=clients,
            advertise_client_urls=clients,
            listen_peer_urls=peers,
            initial_advertise_peer_urls=peers,
            initial_cluster=f"default={peers}",
        )
        self.etcd = self._launch("etcd", arguments)

    def start_api_server(self) -> None:
        serving = pki.issue(self.folder / "api", "/CN=api", self.authority, "subjectAltName=IP:127.0.0.1")
        arguments = flags(
            etcd_servers=self._etcd_urls[0],
            bind_address="127.0.0.1",
            advertise_address="127.0.0.1",
            secure_port=self.port,
            endpoint_reconciler_type="none",
            # On loopback, so that nothing that the aggregator dials can leave the machine.
            service_cluster_ip_range="127.88.0.0/16",
            tls_cert_file=serving.cert,
            tls_private_key_file=serving.key,
            client_ca_file=self.authority.cert,
            authorization_mode="RBAC",
            service_account_issuer="https://localhost",
            service_account_key_file="tokens.key",
            service_account_signing_key_file="tokens.key",
            proxy_client_cert_file=self.proxy.cert,
            proxy_client_key_file=self.proxy.key,
            requestheader_client_ca_file=self.proxy_authority.cert,
            requestheader_allowed_names="front-proxy",
            requestheader_username_headers="X-Remote-User",
            requestheader_group_headers="X-Remote-Group",
            requestheader_extra_headers_prefix="X-Remote-Extra-",
        )
        self.api_server = self._launch("kube-apiserver", arguments)
        self.api_server.wait_for("the API server", lambda: self.get("/readyz").status == 200, timeout=120)

    def start_controllers(self) -> None:
        identity = pki.issue(self.folder / "manager", "/CN=system:kube-controller-manager", self.authority)
        arguments = flags(
            kubeconfig=self.write_kubeconfig(
                self.folder / "manager.kubeconfig", self.certificate_user(identity)
            ),
            secure_port=0,
            leader_elect="false",
            # The HPA then reads with its own rights, as in a real cluster.
            use_service_account_credentials="true",
            service_account_private_key_file="tokens.key",
            root_ca_file=self.authority.cert,
            flex_volume_plugin_dir=self.folder / "plugins",
            kube_api_qps=500,
            kube_api_burst=1000,
            horizontal_pod_autoscaler_sync_period=f"{self.hpa_period}s",
            horizontal_pod_autoscaler_tolerance=str(self.hpa_tolerance),
            horizontal_pod_autoscaler_downscale_stabilization=f"{20 * self.hpa_period}s",
        )
        self.controllers = self._launch("kube-controller-manager", arguments)

    @staticmethod
    def certificate_user(identity: pki.Certificate) -> dict[str, str]:
        return {"client-certificate-data": encoded(identity.cert), "client-key-data": encoded(identity.key)}

    def write_kubeconfig(self, path: Path, user: dict[str, Any], server: str = "") -> Path:
        cluster = {
            "server": server or f"https://127.0.0.1:{self.port}",
            "certificate-authority": str(self.authority.cert),
        }
        content = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "local",
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": "local"}}],
            "clusters": [{"name": "local", "cluster": cluster}],
            "users": [{"name": "local", "user": user}],
        }
        path.write_text(json.dumps(content))
        return path

    def kubectl_command(self, *arguments: str | Path) -> list[str | Path]:
        return ["kubectl", *flags(kubeconfig=self.kubeconfig, cache_dir=self.folder / "cache"), *arguments]

    def wait_for_definitions(self) -> None:
        """`kubectl wait` fails on one that has no conditions yet."""

        def is_established(definition: Any) -> bool:
            conditions = definition["status"].get("conditions") or []
            return any(each["type"] == "Established" and each["status"] == "True" for each in conditions)

        path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
        wait_for("the definitions", lambda: all(map(is_established, self.get(path).json()["items"])))

    def kubectl(self, *arguments: str | Path, stdin: str = "") -> str:
        return output(self.kubectl_command(*arguments), stdin)

    def get(self, path: str, headers: dict[str, str] | None = None) -> web.Reply:
        return web.get(self.port, path, self.admin_tls, headers)

    def send(self, method: str, path: str, body: Any = None) -> web.Reply:
        """A PATCH is a merge patch."""
        content_type = "application/merge-patch+json" if method == "PATCH" else "application/json"
        with closing(web.Connection(self.port, self.admin_tls)) as connection:
            text = None if body is None else json.dumps(body)
            return connection.request(path, {"Content-Type": content_type}, method, text)

    def helm(self, *arguments: str | Path) -> str:
        return output(["helm", f"--kubeconfig={self.kubeconfig}", *arguments])

    def create_deployment(self, namespace: str, name: str, replicas: int) -> None:
        """Its pods stay Pending, which an HPA with an AverageValue target does not mind."""
        self.kubectl(
            "create", "deployment", name, *flags(namespace=namespace, replicas=replicas, image="none")
        )

    def call_webhook(self, namespace: str, port: int) -> None:
        """Has each change of a Deployment's count in the namespace wait for a webhook on that port."""
        rule = {
            "apiGroups": ["apps"],
            "apiVersions": ["v1"],
            "operations": ["UPDATE"],
            "resources": ["deployments/scale"],
        }
        webhook = {
            "name": "policy.example.com",
            "clientConfig": {"url": f"https://127.0.0.1:{port}/"},
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}},
            "rules": [rule],
            "sideEffects": "None",
            "admissionReviewVersions": ["v1"],
        }
        manifest = {
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": "ValidatingWebhookConfiguration",
            "metadata": {"name": namespace},
            "webhooks": [webhook],
        }
        self.kubectl("apply", "-f", "-", stdin=json.dumps(manifest))

    def deployment(self, namespace: str, name: str) -> Any:
        return self.get(f"/apis/apps/v1/namespaces/{namespace}/deployments/{name}").json()

    def replicas(self, namespace: str, name: str) -> int:
        return int(self.deployment(namespace, name)["spec"]["replicas"])
