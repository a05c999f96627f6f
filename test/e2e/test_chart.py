"""The Helm chart on the real control plane. With no nodes, the daemon is run by hand, as its pod would be."""

import base64
import json
import re

import pytest
import yaml
from rig.process import ROOT, free_port, output, wait_for
from rig.provider import API
from settings import trimtab

CHART = ROOT / "deploy/helm/trimtab"
API_SERVICE = "/apis/apiregistration.k8s.io/v1/apiservices/v1beta1.external.metrics.k8s.io"
EVERYTHING = {
    "rbac": {
        "kinds": ["RoleBasedGroupScalingAdapter", "widgets.example.com"],
        "write": True,
        "temporal": True,
        "pods": True,
    },
    "autoscalers": {"enabled": True},
    "externalMetrics": {"enabled": True, "certManager": {"enabled": True}},
    "serviceMonitor": {"enabled": True, "labels": {"release": "monitoring"}},
    "alerts": {"enabled": True},
    "dashboards": {"enabled": True},
    "secrets": ["login"],
    "config": '# {{ fail "text" }} "quoted"\n  ---\n',
}


def with_values(folder, values):
    (folder / "values.json").write_text(json.dumps(values))
    return [CHART, f"--values={folder}/values.json"]


def rendered(folder, values):
    documents = yaml.safe_load_all(output(["helm", "template", "scaler", *with_values(folder, values)]))
    return {(each["kind"], each["metadata"]["name"]): each for each in documents if each}


@pytest.mark.unsanitized
def test_it_renders_each_part_only_when_asked(kubernetes_programs, tmp_path):
    for values in ({}, EVERYTHING):
        output(["helm", "lint", "--strict", *with_values(tmp_path, values)])
    least = {"ConfigMap", "Deployment", "PodDisruptionBudget", "Service", "ServiceAccount"}
    assert {kind for kind, name in rendered(tmp_path, {})} == least
    objects = rendered(tmp_path, EVERYTHING)
    assert objects["ConfigMap", "scaler-trimtab"]["data"]["trimtab.toml"] == EVERYTHING["config"]
    assert objects["PrometheusRule", "scaler-trimtab"]["spec"] == yaml.safe_load(
        (CHART / "alerts.yaml").read_text()
    )
    assert objects["ServiceMonitor", "scaler-trimtab"]["metadata"]["labels"]["release"] == "monitoring"
    assert all(
        json.loads(text)["panels"]
        for text in objects["ConfigMap", "scaler-trimtab-dashboards"]["data"].values()
    )
    assert objects["Certificate", "scaler-trimtab"]["spec"]["dnsNames"] == ["scaler-trimtab.default.svc"]
    watching = rendered(tmp_path, {"rbac": {"kinds": ["Deployment"]}})[
        "ClusterRole", "default:scaler-trimtab:workloads"
    ]
    assert {verb for rule in watching["rules"] for verb in rule["verbs"]} == {"list", "watch", "create"}
    for values, message in [({"rbac": {"kinds": ["Widget"]}}, "PLURAL.GROUP"), ({"replica": 1}, "replica")]:
        with pytest.raises(ChildProcessError, match=message):
            rendered(tmp_path, values)


@pytest.mark.unsanitized
def test_a_numeric_tag_and_any_release_name_give_valid_objects(kubernetes_programs, tmp_path):
    text = output(["helm", "template", "1.scaler", *with_values(tmp_path, {"image": {"tag": 20260102}})])
    objects = {each["kind"]: each for each in yaml.safe_load_all(text) if each}
    assert re.fullmatch(r"[a-z][-a-z0-9]*", objects["Service"]["metadata"]["name"])
    assert objects["Deployment"]["spec"]["template"]["spec"]["containers"][0]["image"].endswith(":20260102")


class Release:
    def __init__(self, space, daemon):
        self.space, self.daemon = space, daemon
        self.namespace = f"{space.name}-own"
        space.cluster.kubectl("create", "namespace", self.namespace)
        space.cluster.kubectl(
            "label", "namespace", self.namespace, "pod-security.kubernetes.io/enforce=restricted"
        )

    def install(self, **values):
        own = {"address": "127.0.0.1", "port": self.daemon.port}
        self.helm("upgrade", "--install", "trimtab", *with_values(self.daemon.folder, own | values))

    def helm(self, *arguments):
        self.space.cluster.helm(*arguments, f"--namespace={self.namespace}")

    def get(self, kind, name=""):
        return json.loads(
            self.space.cluster.kubectl("get", kind, *filter(None, [name]), "-ojson", "-n", self.namespace)
        )

    def run_as_its_pod(self):
        """With its volumes in a folder, and its service account's token in a kubeconfig."""
        pod = wait_for("two pods", lambda: self.get("pods")["items"][1:])[0]["spec"]
        root = self.daemon.folder
        mounts = {
            mount["name"]: root / mount["mountPath"][1:] for mount in pod["containers"][0]["volumeMounts"]
        }
        for volume in pod["volumes"]:
            files = {}
            if "configMap" in volume:
                files = self.get("configmap", volume["configMap"]["name"])["data"]
            elif "secret" in volume:
                encoded = self.get("secret", volume["secret"]["secretName"])["data"]
                files = {name: base64.b64decode(text).decode() for name, text in encoded.items()}
            mounts[volume["name"]].mkdir(parents=True)
            for name, text in files.items():
                (mounts[volume["name"]] / name).write_text(text)
        token = self.space.cluster.kubectl("create", "token", pod["serviceAccountName"], "-n", self.namespace)
        kubeconfig = self.space.cluster.write_kubeconfig(root / "pod.kubeconfig", {"token": token})
        self.daemon.config = root / pod["containers"][0]["args"][-1][1:]
        (self.daemon.config / "credentials.toml").write_text(f'kubernetes.kubeconfig = "{kubeconfig}"')
        self.daemon.start()
        for probe in ("livenessProbe", "readinessProbe"):
            assert self.daemon.get(pod["containers"][0][probe]["httpGet"]["path"]).status == 200

    def route_service_to_this_machine(self):
        spec = {"type": "ExternalName", "externalName": "localhost", "clusterIP": None, "clusterIPs": None}
        self.space.send("PATCH", f"/api/v1/namespaces/{self.namespace}/services/trimtab", {"spec": spec})
        wait_for("the APIService", lambda: self.space.cluster.get(API).status == 200)


@pytest.fixture
def release(space, daemon):
    release = Release(space, daemon)
    yield release
    release.helm("uninstall", "trimtab", "--ignore-not-found")


def test_the_daemon_does_its_jobs_with_what_the_chart_gives_it(release, space, daemon, exporter):
    space.create(name="read", replicas=4)
    space.create(name="written", replicas=20)
    space.create("Widget", spec={"pool": {"size": 2}})
    exporter["load"] = 2000
    config = f'interval = "500ms"\nprometheus.url = "{space.prometheus.url}"\n'
    config += space.target('workload = "Deployment/read"', "")
    config += space.target('workload = "Deployment/written"') + space.target(
        'workload = "Widget.example.com/web"'
    )
    values = {
        "config": config,
        "rbac": {"kinds": ["Deployment", "widgets.example.com"], "write": True, "namespace": space.name},
        "externalMetrics": {"enabled": True, "port": free_port()},
    }
    release.install(**values)
    certificate = release.get("secret", "trimtab-tls")["data"]
    release.install(**values, dashboards={"enabled": True})
    assert release.get("secret", "trimtab-tls")["data"] == certificate
    assert space.cluster.get(API_SERVICE).json()["spec"]["caBundle"] == certificate["ca.crt"]

    release.run_as_its_pod()
    release.route_service_to_this_machine()
    hpas = yaml.safe_load_all(trimtab("manifests", "-c", daemon.config, "--for", "hpa").stdout)
    space.kubectl("apply", "-f", "-", stdin=json.dumps(next(hpas)))
    space.wait_for(daemon, 20, name="read")
    exporter["load"] = 2200
    space.wait_for(daemon, 22, name="written")
    space.wait_for(daemon, 22, "Widget")
    space.kubectl("scale", "deployment/written", "--replicas=1")
    space.wait_for_event("Scaled", "from 1 to 22", "written")
    assert "forbidden" not in daemon.process.log()


def test_it_serves_autoscalers_and_freezes_with_what_the_chart_gives_it(
    release, team, space, daemon, exporter
):
    space.create()
    exporter["load"] = 600
    config = f'interval = "500ms"\nprometheus.url = "{space.prometheus.url}"\n[autoscalers]\nmax = 60'
    release.install(
        config=config, autoscalers={"enabled": True, "install": False}, rbac={"namespace": space.name}
    )
    release.run_as_its_pod()
    team.apply()
    team.wait_for_status(daemon, currentReplicas=6, Ready="InForce")
    release.get("lease", "trimtab-freeze")
    trimtab(
        "freeze",
        "--for=1h",
        f"--lease-namespace={release.namespace}",
        f"--kubeconfig={space.cluster.kubeconfig}",
    )
    daemon.process.wait_for("the freeze", lambda: daemon.target(f"{space.name}/web")["frozen_until"])
    assert "forbidden" not in daemon.process.log()


def test_it_never_takes_over_another_provider(release, space):
    other = {"name": "keda-metrics-apiserver", "namespace": "keda"}
    spec = {
        "group": "external.metrics.k8s.io",
        "version": "v1beta1",
        "groupPriorityMinimum": 1,
        "versionPriority": 1,
    }
    collection, name = API_SERVICE.rsplit("/", 1)
    space.send("POST", collection, {"metadata": {"name": name}, "spec": spec | {"service": other}})
    try:
        with pytest.raises(ChildProcessError, match="keda/keda-metrics-apiserver is the cluster's"):
            release.install(externalMetrics={"enabled": True})
        release.install()
        assert other.items() <= space.cluster.get(API_SERVICE).json()["spec"]["service"].items()
    finally:
        space.send("DELETE", API_SERVICE)
