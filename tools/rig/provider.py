"""Makes a daemon on this machine the cluster's external metrics provider."""

from pathlib import Path

from rig import pki
from rig.cluster import Cluster, encoded
from rig.process import ROOT, free_port

API = "/apis/external.metrics.k8s.io/v1beta1"
EXAMPLES = ROOT / "examples/hpa"


class Provider:
    """Uses the manifests in examples/hpa, so the daemon has just the rights that they grant."""

    def __init__(self, cluster: Cluster, folder: Path) -> None:
        self.cluster = cluster
        self.folder = folder
        self.port = free_port()
        self.authority = pki.issue(folder / "serving-ca", "/CN=serving-ca")
        self.serving = self.issue_serving_certificate(self.authority)
        cluster.kubectl("apply", "-f", EXAMPLES / "rbac.yaml")
        self.token_file = folder / "token"
        self.token_file.write_text(cluster.kubectl("create", "token", "trimtab", "--namespace=trimtab"))
        self.kubeconfig = cluster.write_kubeconfig(folder / "kubeconfig", {"tokenFile": "token"})

    def issue_serving_certificate(self, authority: pki.Certificate) -> pki.Certificate:
        names = "subjectAltName=DNS:trimtab.trimtab.svc,IP:127.0.0.1"
        return pki.issue(self.folder / "serving", "/CN=trimtab", authority, names)

    def settings(self) -> str:
        """For the top of a configuration."""
        return f'kubernetes.kubeconfig = "{self.kubeconfig}"' + self.port_settings()

    def port_settings(self) -> str:
        return f"""
            external_metrics.listen = "127.0.0.1:{self.port}"
            external_metrics.cert_file = "{self.serving.cert}"
            external_metrics.key_file = "{self.serving.key}"
        """

    def register(self) -> None:
        manifest = (EXAMPLES / "apiservice.yaml").read_text()
        manifest = manifest.replace("${TRIMTAB_HOST}", "localhost").replace("9790", str(self.port))
        self.cluster.kubectl(
            "apply", "-f", "-", stdin=manifest.replace("${CA_BUNDLE}", encoded(self.authority.cert))
        )
        self.cluster.api_server.wait_for("the APIService", lambda: self.cluster.get(API).status == 200)

    def unregister(self) -> None:
        self.cluster.kubectl("delete", "apiservice", "v1beta1.external.metrics.k8s.io", "--ignore-not-found")
