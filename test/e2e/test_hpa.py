"""The real HPA controller, on the manifests that Trimtab prints."""

import json
import re

from rig import pki, web
from rig.process import run, wait_for
from rig.provider import API
from settings import dead_url, fault, header, target, trimtab

SUCCESSFUL_READS = 'trimtab_external_metrics_requests_total{code="200"}'


class Workload:
    """A Deployment of 4 under an HPA. Trimtab has no window, so only the breaker stands in bad data's way."""

    def __init__(self, cluster, namespace, provider, daemon, prometheus, exporter, more=""):
        self.cluster, self.namespace, self.daemon = cluster, namespace, daemon
        self.path = f"{namespace}/web"
        cluster.create_deployment(namespace, "web", 4)
        exporter.update({"replicas": self.replicas, "load": 400})
        prometheus.wait_for("replicas offset 1s")
        daemon.start(
            header(prometheus.url, more=provider.settings())
            + target("web", more=f'namespace = "{namespace}"\n{more}')
        )
        provider.register()
        manifests = trimtab("manifests", "--config", daemon.config, "--for", "hpa")
        cluster.kubectl("apply", "-f", "-", stdin=manifests.stdout)

    def replicas(self):
        return self.cluster.replicas(self.namespace, "web")

    def generation(self):
        """Rises with every change of the count, however brief."""
        return self.cluster.deployment(self.namespace, "web")["metadata"]["generation"]

    def wait_for(self, replicas):
        self.daemon.process.wait_for(f"{replicas} replicas", lambda: self.replicas() == replicas)
        self.daemon.wait_for_target(self.path, current=replicas, desired=replicas, breaker="closed")

    def wait_for_fault(self, kind):
        def opened():
            decision = self.daemon.target(self.path)
            return decision["breaker"] == "open" and fault(decision) == kind

        self.daemon.process.wait_for(f"the fault {kind}", opened)

    def let_the_hpa_act(self):
        """It reads once a second, and its own scale-down window is two seconds."""
        self.daemon.wait_for_increase(SUCCESSFUL_READS, 5)


def test_follows_load_and_ignores_bad_data(cluster, namespace, provider, daemon, prometheus, exporter):
    workload = Workload(cluster, namespace, provider, daemon, prometheus, exporter)
    exporter["load"] = 1000
    workload.wait_for(10)
    generation = workload.generation()

    for value, kind in [
        ("NaN", "nan"),
        ("+Inf", "infinite"),
        (-5, "out_of_range"),
        (2**63, "out_of_range"),
        (None, "empty"),
    ]:
        exporter["load"] = value
        workload.wait_for_fault(kind)
        workload.let_the_hpa_act()
        exporter["load"] = 1000
        workload.wait_for(10)
        assert workload.generation() == generation, f"the count moved on {value}"

    prometheus.kill()
    try:
        workload.wait_for_fault("unreachable")
        workload.let_the_hpa_act()
    finally:
        prometheus.start()
    workload.wait_for(10)
    assert workload.generation() == generation
    hpa = json.loads(cluster.kubectl("get", "hpa", "web", f"--namespace={namespace}", "--output=json"))
    assert hpa["status"]["currentMetrics"][0]["external"]["current"]["averageValue"] == "1"

    exporter["load"] = 250
    workload.wait_for(3)
    exporter["load"] = 1800
    workload.wait_for(18)


def test_max_goes_up_and_comes_back(cluster, namespace, provider, daemon, prometheus, exporter):
    workload = Workload(cluster, namespace, provider, daemon, prometheus, exporter, 'breaker.action = "max"')
    workload.wait_for(4)
    exporter["load"] = "NaN"
    daemon.wait_for_target(workload.path, current=20, reason="breaker_max")
    assert workload.replicas() == 20
    exporter["load"] = 400
    workload.wait_for(4)


def test_hpa_is_told_why_there_is_no_value(cluster, namespace, provider, daemon):
    cluster.create_deployment(namespace, "web", 7)
    daemon.start(
        header(dead_url(), more=provider.settings()) + target("web", more=f'namespace = "{namespace}"')
    )
    provider.register()
    cluster.kubectl(
        "apply", "-f", "-", stdin=trimtab("manifests", "-c", daemon.config, "--for", "hpa").stdout
    )
    wait_for(
        "the HPA's condition",
        lambda: "the count has never been read (current: unreachable"
        in cluster.kubectl("get", "hpa", "web", f"--namespace={namespace}", "--output=json"),
    )
    assert cluster.replicas(namespace, "web") == 7


def test_cluster_is_unharmed_while_prometheus_is_down(cluster, provider, daemon):
    daemon.start(header(dead_url(), more=provider.settings()) + target("web"))
    provider.register()
    # Until an APIService is marked available, the API server may answer its own OpenAPI fetches with 503.
    registered = len(cluster.api_server.log())
    # It also logs an error if a client hangs up the instant that it has its reply, so this one stays.
    client = web.Connection(cluster.port, pki.client_context(cluster.authority, cluster.admin))
    wait_for("OpenAPI 2", lambda: "ExternalMetricValueList" in client.request("/openapi/v2").text, 150)
    wait_for("OpenAPI 3", lambda: API[1:] in client.request("/openapi/v3").json()["paths"], 150)
    assert "ExternalMetricValueList" in client.request("/openapi/v3" + API).text

    wait_for(
        "discovery",
        lambda: "trimtab_desired_replicas" in run(cluster.kubectl_command("api-resources")).stdout,
    )
    resources = run(cluster.kubectl_command("api-resources"))
    assert (resources.returncode, resources.stderr) == (0, "")

    cluster.kubectl("create", "namespace", "doomed")
    cluster.create_deployment("doomed", "web", 1)
    cluster.kubectl("delete", "namespace", "doomed", "--timeout=100s")
    assert cluster.get("/api/v1/namespaces/doomed").status == 404

    assert re.findall(r"(?im)^[EW]\d{4} .*openapi.*", cluster.api_server.log()[registered:]) == []


def test_hpa_on_a_record(cluster, namespace, provider, daemon, prometheus, exporter):
    cluster.create_deployment(namespace, "web", 2)
    series = f'load{{namespace="{namespace}",queue="mail"}}'
    exporter.update({series: 59.5, series.replace(namespace, "other"): 190})
    record = (
        '[[record]]\nname = "Queue:depth"\nquery = "load"\nvalid = [-inf, inf]\nhold = "2s"\njump = false'
    )
    daemon.start(header(prometheus.url, more=provider.settings()) + record)
    provider.register()
    metric = {
        "metric": {"name": "Queue:depth", "selector": {"matchLabels": {"queue": "mail"}}},
        "target": {"type": "AverageValue", "averageValue": "10"},
    }
    spec = {
        "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"},
        "maxReplicas": 20,
        "metrics": [{"type": "External", "external": metric}],
        "behavior": {"scaleDown": {"stabilizationWindowSeconds": 0}},
    }
    hpa = {
        "apiVersion": "autoscaling/v2",
        "kind": "HorizontalPodAutoscaler",
        "metadata": {"name": "web"},
        "spec": spec,
    }
    cluster.kubectl("apply", f"--namespace={namespace}", "-f", "-", stdin=json.dumps(hpa))
    wait_for("6 replicas", lambda: cluster.replicas(namespace, "web") == 6)
    generation = cluster.deployment(namespace, "web")["metadata"]["generation"]

    for bad in ("NaN", -5, 2**63, "+Inf"):
        exporter[series] = bad
        daemon.wait_for_increase(SUCCESSFUL_READS.replace("200", "503"), 3)
        exporter[series] = 59.5
        daemon.wait_for_increase(SUCCESSFUL_READS, 1)
    assert cluster.deployment(namespace, "web")["metadata"]["generation"] == generation
    exporter[series] = 30
    wait_for("3 replicas", lambda: cluster.replicas(namespace, "web") == 3)
