"""Dashboards, alerts, and the manifests for KEDA and prometheus-adapter."""

import json
import re
from urllib.parse import urlsplit

import pytest
import yaml
from rig.process import ROOT, run
from rig.prometheus import Prometheus
from scripted import vector
from settings import dead_url, header, target, trimtab

CHART = ROOT / "deploy/helm/trimtab"

POOL_AND_BUDGET = """
    [[budget]]
    name = "gpus"
    max = 100
    [[pool]]
    name = "model"
    forecast.apply = false
    signal = [{ name = "load", query = "vector(100)", per_replica = 100 }]
    variant = [{ name = "small", max = 9, current = "one", budget = "gpus" }]
"""
# These take a cluster or a model server, so a recording rule gives each from a series with the same labels.
RECORDED = {
    "trimtab_pinned_replicas": "trimtab_max_replicas",
    "trimtab_frozen_until_timestamp_seconds": "trimtab_max_replicas",
    "trimtab_replica_capacity_tokens_per_second": "trimtab_unobtainable_replicas",
    "trimtab_replica_capacity_confidence": "trimtab_unobtainable_replicas",
    "trimtab_autoscalers": "trimtab_targets",
}


@pytest.fixture
def scraping_both(daemon, second_daemon, tmp_path):
    server = Prometheus(tmp_path / "prometheus", {"first": daemon.port, "second": second_daemon.port})
    yield server
    server.kill()


@pytest.fixture
def scraping_twice(daemon, tmp_path):
    """Two instances that agree. Two real ones may differ, if the data changes between their cycles."""
    server = Prometheus(tmp_path / "prometheus", {"first": daemon.port, "second": daemon.port})
    yield server
    server.kill()


def results(prometheus, query):
    return {
        json.dumps(each["metric"], sort_keys=True): float(each["value"][1])
        for each in prometheus.query(query)
    }


def test_every_dashboard_query_has_data_and_counts_nothing_twice(daemon, scripted, scraping_twice):
    scripted.replies = {
        "max(replicas)": vector(2),
        "sum(load)": vector(700),
        "huge": vector(790),
        "vector(100)": vector(100),
        "one": vector(1),
    }
    scraping_twice.record(RECORDED, "500ms")
    assert all(f"`{name}`" in (ROOT / "docs/metrics.md").read_text() for name in RECORDED)
    daemon.start(
        header(scripted.url)
        + target("web", more='forecast.apply = false\nready = "one"\nbudget = "gpus"')
        + target("api", load="huge")
        + target("beside", load="vector(100)", more="shadow = true")
        + POOL_AND_BUDGET
        + f'[[remote_write]]\nurl = "{dead_url()}"'
    )
    scripted.replies |= {"max(replicas)": vector(7), "sum(load)": vector("NaN"), "huge": vector(2500)}
    daemon.wait_for_target("default/web", breaker="open")
    scripted.replies["sum(load)"] = vector(700)
    daemon.wait_for_target("default/web", breaker="closed", current=7)
    daemon.wait_for_target("default/api", reason="max_replicas")
    scripted.replies["huge"] = vector("NaN")
    scraping_twice.wait_for('count(trimtab_breaker_state{target="api"} offset 1s == 2) == 2')
    # With this many samples, an increase is close between the jobs, whenever each of them scrapes.
    scraping_twice.wait_for("count(count_over_time(trimtab_shadow_replica_seconds_total[1m]) >= 12) == 2")
    for name in RECORDED:
        scraping_twice.wait_for(f"count(count by (job) ({name})) == 2")

    values = {"$namespace": "default", "$target": "web", "$__rate_interval": "1m", "$__range": "1m"}
    for file in sorted((CHART / "dashboards").glob("*.json")):
        dashboard = json.loads(re.sub(r"\$\w+", lambda found: values[found[0]], file.read_text()))
        source, *variables = dashboard["templating"]["list"]
        assert source["type"] == "datasource"
        for variable in variables:
            series, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
            assert scraping_twice.query(series)[0]["metric"][label]
        for panel in dashboard["panels"]:
            assert panel["datasource"]["uid"] == "${datasource}"
            for query in (each["expr"] for each in panel["targets"]):
                found = results(scraping_twice, query)
                assert found, query
                if not panel["title"].endswith("by instance"):
                    alone = re.sub(r"(trimtab_\w+)\{", r'\1{job="first",', query)
                    assert alone != query and found == pytest.approx(
                        results(scraping_twice, alone), rel=0.4
                    ), query


@pytest.mark.unsanitized
def test_each_alert_is_tested_both_ways_and_explained():
    cases = ROOT / "test/alerts_test.yaml"
    result = run(["promtool", "test", "rules", cases])
    assert result.returncode == 0, result.stdout + result.stderr
    alerts = [
        rule["alert"] for rule in yaml.safe_load((CHART / "alerts.yaml").read_text())["groups"][0]["rules"]
    ]
    checks = [
        check for test in yaml.safe_load(cases.read_text())["tests"] for check in test["alert_rule_test"]
    ]
    assert {(check["alertname"], "exp_alerts" in check) for check in checks} == {
        (alert, fires) for alert in alerts for fires in (True, False)
    }
    assert re.findall(r"^### (Trimtab\w+)", (ROOT / "docs/troubleshooting.md").read_text(), re.M) == alerts


def test_the_adapter_and_keda_get_exactly_the_desired_count(daemon, second_daemon, scripted, scraping_both):
    scripted.replies = {"max(replicas)": vector(2), "sum(load)": vector(700), "other": vector(300)}
    settings = header(scripted.url) + target("web", more='namespace = "shop"\nmin = 0')
    settings += target("web", load="other") + target("api", load="other", more='namespace = "shop"')
    daemon.start(settings)

    def printed(*arguments):
        return list(yaml.safe_load_all(trimtab("manifests", "-c", daemon.config, "--for", *arguments).stdout))

    rule = printed("prometheus-adapter")[0]["externalRules"][0]
    metric = printed("hpa")[-1]["spec"]["metrics"][0]["external"]["metric"]
    (namespace_label,) = [
        label for label, to in rule["resources"]["overrides"].items() if to == {"resource": "namespace"}
    ]
    matchers = ",".join(
        f'{label}="{value}"'
        for label, value in (metric["selector"]["matchLabels"] | {namespace_label: "shop"}).items()
    )
    for instances in (1, 2):
        scraping_both.wait_for(f"count({rule['seriesQuery']} offset 1s) == {3 * instances}")
        series = scraping_both.query(rule["seriesQuery"])[0]["metric"]["__name__"]
        query = rule["metricsQuery"].replace("<<.Series>>", series).replace("<<.LabelMatchers>>", matchers)
        assert (rule["name"]["as"], list(results(scraping_both, query).values())) == (metric["name"], [7])
        if instances == 1:
            second_daemon.start(settings)

    spec = printed("keda", f"--url=http://127.0.0.1:{daemon.port}/")[-1]["spec"]
    (trigger,) = spec["triggers"]
    assert (trigger["type"], trigger["metadata"]["targetValue"], spec["minReplicaCount"]) == (
        "metrics-api",
        "1",
        0,
    )
    assert (
        daemon.get(urlsplit(trigger["metadata"]["url"]).path).json()[trigger["metadata"]["valueLocation"]]
        == 7
    )
    assert (
        spec["advanced"]["horizontalPodAutoscalerConfig"]["behavior"]
        == printed("hpa")[-1]["spec"]["behavior"]
    )
