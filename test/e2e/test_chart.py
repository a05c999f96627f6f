"""The Helm chart on the real control plane. With no nodes, the daemon is run by hand, as its pod would be."""

import base64
import json
import re
import shutil

import pytest
import yaml
from rig.process import ROOT, free_port, output, wait_for
from rig.provider import API
from settings import header, target, trimtab
from space import definition_of

CHART = ROOT / "deploy/helm/trimtab"
API_SERVICE = "/apis/apiregistration.k8s.io/v1/apiservices/v1beta1.external.metrics.k8s.io"
DEFAULTS = yaml.safe_load((CHART / "values.yaml").read_text())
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
MONITORING = {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "monitoring"}}}
CONTROL_PLANE = {"ipBlock": {"cidr": "192.0.2.0/28"}}
ODD_TEXT = {"example.com/note": '{{ fail "text" }}: "no"\n# 1e3'}
FOR_REVIEW = {
    "existingConfigMap": "1",
    "image": {"digest": "sha256:" + "0" * 64},
    "serviceAccount": {"annotations": ODD_TEXT},
    "podLabels": {"azure.workload.identity/use": "true", "no": "1e3"},
    "extraEnv": [
        {"name": "ON", "value": "no"},
        {"name": "POD", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}},
    ],
    "extraVolumes": [
        {"name": "token", "projected": {"sources": [{"serviceAccountToken": {"path": "token"}}]}}
    ],
    "extraVolumeMounts": [{"name": "token", "mountPath": "/var/run/token"}],
    "extraContainers": [
        {
            "name": "proxy",
            "image": "proxy",
            "securityContext": {
                "runAsUser": 1000000000,
                "allowPrivilegeEscalation": False,
                "capabilities": {"drop": ["ALL"]},
            },
        }
    ],
    "affinity": {
        "podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": "rack"}]}
    },
    "topologySpreadConstraints": [
        {"maxSkew": 1, "topologyKey": "zone", "whenUnsatisfiable": "DoNotSchedule"},
        {"maxSkew": 2, "topologyKey": "rack", "whenUnsatisfiable": "DoNotSchedule", "labelSelector": {}},
    ],
    "networkPolicy": {
        "enabled": True,
        "from": [MONITORING],
        "externalMetricsFrom": [CONTROL_PLANE],
        "egress": [{"to": [MONITORING, CONTROL_PLANE]}],
    },
    "ingress": {
        "enabled": True,
        "host": "*.example.com",
        "className": "no",
        "annotations": ODD_TEXT,
        "tlsSecret": "1e3",
    },
}


def with_values(folder, values):
    (folder / "values.json").write_text(json.dumps(values))
    return [CHART, f"--values={folder}/values.json"]


def rendered(folder, values, *flags):
    text = output(["helm", "template", "scaler", *with_values(folder, values), *flags])
    documents = yaml.safe_load_all(text)
    return {(each["kind"], each["metadata"]["name"]): each for each in documents if each}


@pytest.mark.unsanitized
def test_it_renders_each_part_only_when_asked(kubernetes_programs, tmp_path):
    for values in ({}, EVERYTHING, FOR_REVIEW):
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


def by_kind(folder, values):
    return {kind: each for (kind, name), each in rendered(folder, values).items()}


@pytest.mark.unsanitized
def test_values_reach_the_pod_as_they_are_written(kubernetes_programs, tmp_path):
    objects = by_kind(tmp_path, FOR_REVIEW)
    assert objects["ServiceAccount"]["metadata"]["annotations"] == ODD_TEXT
    own_pods, template = (objects["Deployment"]["spec"][key] for key in ("selector", "template"))
    assert (FOR_REVIEW["podLabels"] | own_pods["matchLabels"]).items() <= template["metadata"][
        "labels"
    ].items()
    pod = template["spec"]
    main, *others = pod["containers"]
    assert main["image"] == "trimtab@" + FOR_REVIEW["image"]["digest"]
    found = {
        "extraEnv": main["env"],
        "extraVolumeMounts": main["volumeMounts"][1:],
        "extraVolumes": pod["volumes"][1:],
        "extraContainers": others,
        "affinity": pod["affinity"],
    }
    assert found == {key: FOR_REVIEW[key] for key in found}
    zones, racks = FOR_REVIEW["topologySpreadConstraints"]
    assert pod["topologySpreadConstraints"] == [zones | {"labelSelector": own_pods}, racks]


@pytest.mark.unsanitized
def test_the_ingress_has_only_the_page(kubernetes_programs, tmp_path):
    ingress = by_kind(tmp_path, FOR_REVIEW)["Ingress"]
    assert ingress["metadata"]["annotations"] == ODD_TEXT
    backend = {"service": {"name": "scaler-trimtab", "port": {"name": "http"}}}
    page = {"path": "/", "pathType": "Exact", "backend": backend}
    assert ingress["spec"] == {
        "ingressClassName": "no",
        "tls": [{"hosts": ["*.example.com"], "secretName": "1e3"}],
        "rules": [{"host": "*.example.com", "http": {"paths": [page]}}],
    }


@pytest.mark.unsanitized
def test_the_network_policy_opens_only_what_is_listed(kubernetes_programs, tmp_path):
    def policy(values, external):
        objects = by_kind(tmp_path, {"networkPolicy": values, "externalMetrics": {"enabled": external}})
        spec = objects["NetworkPolicy"]["spec"]
        assert spec.pop("podSelector") == objects["Deployment"]["spec"]["selector"]
        return spec

    def ports(number, protocols=("TCP",)):
        return {"ports": [{"protocol": protocol, "port": number} for protocol in protocols]}

    assert policy({"enabled": True}, external=False) == {"policyTypes": ["Ingress"], "ingress": None}
    assert policy({"enabled": True}, external=True) == {"policyTypes": ["Ingress"], "ingress": [ports(9790)]}
    assert policy(FOR_REVIEW["networkPolicy"], external=True) == {
        "policyTypes": ["Ingress", "Egress"],
        "ingress": [ports(9789) | {"from": [MONITORING]}, ports(9790) | {"from": [CONTROL_PLANE]}],
        "egress": [ports(53, ("UDP", "TCP")), {"to": [MONITORING, CONTROL_PLANE]}],
    }


@pytest.mark.unsanitized
def test_on_the_host_network_it_finds_services_and_rolls_without_a_spare_node(kubernetes_programs, tmp_path):
    spec = by_kind(tmp_path, {"hostNetwork": True})["Deployment"]["spec"]
    assert {"hostNetwork": True, "dnsPolicy": "ClusterFirstWithHostNet"}.items() <= spec["template"][
        "spec"
    ].items()
    assert spec["strategy"]["rollingUpdate"] == {"maxUnavailable": 1, "maxSurge": 0}


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    "values, message",
    [
        ({"image": {"digest": "0" * 64}}, "image.digest.*does not match"),
        ({"podLabels": {"app.kubernetes.io/name": "x"}}, "podLabels: the chart sets app.kubernetes.io/name"),
        ({"podLabels": {"use": True}}, "podLabels.use.*string"),
        ({"extraEnv": [{"name": "PORT", "value": 1}]}, "extraEnv.0.value.*string"),
        ({"extraVolumes": [{"name": "config"}]}, 'extraVolumes: the name "config"'),
        ({"extraVolumeMounts": [{"name": "token"}]}, "extraVolumeMounts.0.*mountPath"),
        ({"extraContainers": [{"name": "trimtab", "image": "x"}]}, 'extraContainers: the name "trimtab"'),
        ({"existingConfigMap": "scaler-trimtab"}, "existingConfigMap: .* the chart's own"),
        ({"ingress": {"enabled": True}}, "needs ingress.host"),
        ({"ingress": {"host": "https://example.com"}}, "ingress.host.*does not match"),
        ({"networkPolicy": {"from": [{"podSelector": {"app": "x"}}]}}, "from.0.podSelector.*app"),
        ({"networkPolicy": {"enabled": True}, "serviceMonitor": {"enabled": True}}, "from is empty"),
    ],
)
def test_a_bad_value_is_refused_by_name(kubernetes_programs, tmp_path, values, message):
    with pytest.raises(ChildProcessError, match=message):
        rendered(tmp_path, values)


@pytest.mark.unsanitized
def test_it_renders_with_only_the_values_that_an_upgrade_reuses(kubernetes_programs, tmp_path):
    chart = shutil.copytree(CHART, tmp_path / "chart")
    shutil.copy(ROOT / "test/released/0.1.0/chart/defaults.values.yaml", chart / "values.yaml")
    assert output(["helm", "template", chart]) == output(["helm", "template", CHART])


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

    def files_of(self, volume):
        if "configMap" in volume:
            return self.get("configmap", volume["configMap"]["name"])["data"]
        if "secret" in volume:
            encoded = self.get("secret", volume["secret"]["secretName"])["data"]
            return {name: base64.b64decode(text).decode() for name, text in encoded.items()}
        sources = volume["projected"]["sources"] if "projected" in volume else []
        return {name: text for source in sources for name, text in self.files_of(source).items()}

    def run_as_its_pod(self):
        """With its volumes in a folder, and its service account's token in a kubeconfig."""
        pod = wait_for("two pods", lambda: self.get("pods")["items"][1:])[0]["spec"]
        root = self.daemon.folder
        mounts = {
            mount["name"]: root / mount["mountPath"][1:] for mount in pod["containers"][0]["volumeMounts"]
        }
        for volume in pod["volumes"]:
            mounts[volume["name"]].mkdir(parents=True)
            for name, text in self.files_of(volume).items():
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


@pytest.mark.parametrize("values, targets", [({}, {"web"}), ({"config": target("api")}, {"web", "api"})])
def test_the_daemon_reads_an_existing_config_map(release, space, daemon, exporter, values, targets):
    exporter.update({"replicas": 4, "load": 900})
    text = header(space.prometheus.url) + target("web")
    space.cluster.kubectl(
        "create", "configmap", "mine", f"--from-literal=trimtab.toml={text}", "-n", release.namespace
    )
    release.install(existingConfigMap="mine", **values)
    release.run_as_its_pod()
    for name in targets:
        daemon.wait_for_target(f"default/{name}", current=4, desired=9)


def left_at_default(values, defaults):
    for key, default in defaults.items():
        if default and isinstance(default, dict):
            yield from (f"{key}.{inner}" for inner in left_at_default(values.get(key, {}), default))
        elif values.get(key, default) == default:
            yield key


def every_value(namespace):
    issuer = {"enabled": True, "issuerRef": {"name": "own", "kind": "ClusterIssuer"}}
    image = {"repository": "example.com:5000/t", "tag": 7, "pullPolicy": "Always", "pullSecrets": ["login"]}
    return {
        **EVERYTHING,
        **FOR_REVIEW,
        "image": image | FOR_REVIEW["image"],
        "replicas": 3,
        "address": "[::]",
        "port": 8080,
        "hostNetwork": True,
        "autoscalers": {"enabled": True, "install": False},
        "rbac": EVERYTHING["rbac"] | {"freeze": True, "namespace": namespace},
        "externalMetrics": {"enabled": True, "port": 8443, "certManager": issuer},
        "serviceMonitor": EVERYTHING["serviceMonitor"] | {"interval": "5s"},
        "alerts": {"enabled": True, "labels": {"release": "monitoring"}},
        "dashboards": {"enabled": True, "labels": {"grafana_dashboard": "2"}},
        "resources": {"requests": {"cpu": 1, "memory": "1Gi"}},
        "podAnnotations": ODD_TEXT,
        "priorityClassName": "system-cluster-critical",
        "nodeSelector": {"pool": "system"},
        "tolerations": [{"operator": "Exists"}],
    }


def define_operators_kinds(cluster):
    kinds = [
        ("cert-manager.io/v1", "Certificate"),
        ("monitoring.coreos.com/v1", "ServiceMonitor"),
        ("monitoring.coreos.com/v1", "PrometheusRule"),
    ]
    definitions = (definition_of(kind, version, f"{kind.lower()}s") for version, kind in kinds)
    cluster.kubectl("apply", "-f", "-", stdin="\n".join(map(json.dumps, definitions)))
    wait_for(
        "the kinds", lambda: {kind for _, kind in kinds} <= set(cluster.kubectl("api-resources").split())
    )


@pytest.mark.unsanitized
def test_the_api_server_takes_every_value_and_admits_the_pod_as_restricted(release, space, tmp_path):
    def dry_run(*objects):
        arguments = ["--dry-run=server", "--validate=strict", "-oname", "-f", "-"]
        return space.cluster.kubectl("create", *arguments, stdin="\n".join(map(json.dumps, objects))).split()

    def objects_and_pod(values):
        objects = rendered(tmp_path, values, f"--namespace={release.namespace}")
        pod = objects["Deployment", "scaler-trimtab"]["spec"]["template"]
        metadata = pod["metadata"] | {"name": "one", "namespace": release.namespace}
        return objects.values(), pod | {"apiVersion": "v1", "kind": "Pod", "metadata": metadata}

    values = every_value(space.name)
    assert list(left_at_default(values, DEFAULTS)) == []
    define_operators_kinds(space.cluster)
    objects, pod = objects_and_pod(values)
    assert len(dry_run(*objects)) == len(objects)
    space.cluster.kubectl("create", "serviceaccount", "scaler-trimtab", "-n", release.namespace)
    with pytest.raises(ChildProcessError, match='violates PodSecurity "restricted.*hostNetwork=true'):
        dry_run(pod)
    assert dry_run(objects_and_pod(values | {"hostNetwork": False})[1]) == ["pod/one"]


@pytest.mark.unsanitized
def test_it_warns_of_a_network_policy_on_the_host_network(cluster, tmp_path):
    for on_the_host in (False, True):
        values = with_values(tmp_path, {"hostNetwork": on_the_host, "networkPolicy": {"enabled": True}})
        assert ("nodes' firewall" in cluster.helm("install", "t", "--dry-run", *values)) == on_the_host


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
