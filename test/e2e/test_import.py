"""`trimtab import`, on objects as people write them."""

import copy
import json
import tomllib

import pytest
import yaml
from rig.daemon import BINARY
from rig.process import run
from settings import trimtab

SECRET = "hunter2"
METADATA = {
    "serverAddress": "http://prometheus:9090",
    "query": 'sum(rate(hits{app="web"}[1m]))',
    "threshold": "100",
}
CRON = {
    "type": "cron",
    "metadata": {
        "start": "0 8 * * 1-5",
        "end": "0 18 * * 1-5",
        "timezone": "Europe/Oslo",
        "desiredReplicas": "7",
    },
}
CPU = {"type": "cpu", "metricType": "Utilization", "metadata": {"value": "70"}}


def prometheus(beside=None, **metadata):
    given = {key: value for key, value in (METADATA | metadata).items() if value is not None}
    return {"type": "prometheus", "metadata": given} | (beside or {})


def scaled_object(*triggers, name="web", top=None, **spec):
    usual = {
        "scaleTargetRef": {"name": name},
        "minReplicaCount": 2,
        "maxReplicaCount": 20,
        "triggers": list(triggers) or [prometheus()],
    }
    spec = {key: value for key, value in (usual | spec).items() if value is not None}
    metadata = {"name": name, "namespace": "shop"}
    return {"apiVersion": "keda.sh/v1alpha1", "kind": "ScaledObject", "metadata": metadata, "spec": spec} | (
        top or {}
    )


def hpa(*metrics, **spec):
    usual = {
        "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"},
        "maxReplicas": 9,
    }
    return {
        "apiVersion": "autoscaling/v2",
        "kind": "HorizontalPodAutoscaler",
        "metadata": {"name": "web", "namespace": "shop"},
        "spec": usual | ({"metrics": list(metrics)} if metrics else {}) | spec,
    }


def imported(folder, *documents, status=0):
    """The Autoscalers, and the summary. Both formats have to pass `check`, and to say all in comments."""
    (folder / "in.yaml").write_text(
        "---\n".join(
            each if isinstance(each, str) else yaml.safe_dump(copy.deepcopy(each)) for each in documents
        )
    )
    for ending in ("toml", "yaml"):
        result = trimtab("import", folder / "in.yaml", f"--format={ending}")
        assert result.returncode == status, result.stderr
        assert SECRET not in result.stdout + result.stderr
        (folder / f"out.{ending}").write_text(result.stdout)
        checked = trimtab("check", "-c", folder / f"out.{ending}")
        assert checked.returncode == 0, checked.stderr + result.stdout
        comments = " ".join(
            line.strip()[2:] for line in result.stdout.splitlines() if line.strip().startswith("# ")
        )
        for line in result.stderr.splitlines()[:-1]:
            assert line[-40:] in comments or line.rpartition(": ")[2] in comments, line
    assert all(each["shadow"] for each in tomllib.loads((folder / "out.toml").read_text())["target"])
    objects = [each for each in yaml.safe_load_all(result.stdout) if each]
    assert {each["spec"]["mode"] for each in objects} == {"Shadow"}
    return objects, result.stderr


def at(value, path):
    for key in path.split("."):
        value = value[int(key)] if isinstance(value, list) else value.get(key)
    return value


BEHAVIOR = {
    "scaleDown": {
        "stabilizationWindowSeconds": 600,
        "selectPolicy": "Min",
        "policies": [
            {"type": "Percent", "value": 10, "periodSeconds": 60},
            {"type": "Pods", "value": 2, "periodSeconds": 120},
        ],
    },
    "scaleUp": {"tolerance": "50m"},
}
TWO = [
    prometheus({"name": "a"}, query="a", threshold=None),
    prometheus({"name": "b"}, query="b", threshold=None),
]
# Each has an object, what the Autoscaler's spec has of it, and a part of the summary.
HABITS = {
    "the usual": (
        scaled_object(),
        {"signals.0.perReplica": 100, "scaleTargetRef.kind": "Deployment", "signals.0.onEmpty": None},
        "KEDA reads an empty result",
    ),
    "a level": (
        scaled_object(prometheus({"metricType": "Value"}, threshold="0.25")),
        {"signals.0.setpoint": 0.25},
        "",
    ),
    "timings without zero": (
        scaled_object(pollingInterval=10, cooldownPeriod=60),
        {"idleAfter": None},
        "`cooldownPeriod` is left out",
    ),
    "a metric's name": (
        scaled_object(prometheus(metricName="http.hits")),
        {"signals.0.name": "http_hits"},
        "",
    ),
    "a query with a comment": (
        scaled_object(prometheus(query="scalar(q) # all", activationThreshold="2"), minReplicaCount=0),
        {"activity.query": "sum((vector(scalar(q) # all\n)) > bool 2)"},
        "",
    ),
    "an HPA without a namespace": (
        hpa({"type": "External", "external": {"metricName": "depth", "targetValue": 1}})
        | {"metadata": {"name": "web"}},
        {"signals.0.query": 'sum(depth{namespace="default"}) by ()', "scaleDown.policies.0.percent": 100},
        "import it with --namespace",
    ),
    "no namespace": (scaled_object(top={"metadata": {"name": "web"}}), {}, ""),
    "behavior": (
        scaled_object(
            advanced={
                "horizontalPodAutoscalerConfig": {"behavior": BEHAVIOR},
                "restoreToOriginalReplicaCount": True,
            }
        ),
        {
            "scaleDown.window": "10m",
            "scaleDown.select": "min",
            "scaleDown.policies.1": {"replicas": 2, "period": "2m"},
            "scaleUp.tolerance": 0.05,
        },
        "restoreToOriginalReplicaCount",
    ),
    "credentials": (
        scaled_object(
            prometheus(
                {"authenticationRef": {"name": "login"}},
                serverAddress=f"https://me:{SECRET}@thanos/api?key={SECRET}",
                customHeaders=f"X-Scope-OrgID=shop,Authorization=Bearer {SECRET}",
                queryParameters=f"token={SECRET}",
                bearerToken=SECRET,
                unsafeSsl="true",
                awsRegion="eu-west-1",
                timeout="3000",
                namespace="shop",
            )
        ),
        {},
        "not copied",
    ),
    "several triggers and servers": (
        scaled_object(prometheus(), prometheus(serverAddress="http://other:9090"), CPU),
        {"signals.0.utilization": 0.7, "signals.2.source": "server-2", "signals.2.name": "prometheus-2"},
        "server-2 has to be http://other:9090",
    ),
    "zero": (
        scaled_object(
            prometheus(query="q", activationThreshold="5.5"), minReplicaCount=None, maxReplicaCount=None
        ),
        {"minReplicas": 0, "maxReplicas": 100, "idleAfter": "5m", "activity.query": "sum((q) > bool 5.5)"},
        "",
    ),
    "a fallback": (
        scaled_object(fallback={"failureThreshold": 3, "replicas": 6}),
        {
            "breaker": {
                "action": "fallback",
                "replicas": 6,
                "tripAfter": 4,
                "on": ["unreachable", "query_error", "ambiguous"],
            }
        },
        "never does that on bad data",
    ),
    "a fallback that holds": (
        scaled_object(
            prometheus(ignoreNullValues="0"),
            fallback={"failureThreshold": 1, "replicas": 6, "behavior": "currentReplicas"},
        ),
        {"breaker.action": None, "breaker.on.3": "empty"},
        "",
    ),
    "placeholders": (
        scaled_object(
            prometheus(serverAddress="${PROMETHEUS}", query='sum(hits{app="${APP}"})', threshold="${GOAL}"),
            name="${APP_NAME}-web",
            minReplicaCount="${MIN}",
            maxReplicaCount="${MAX:-30}",
        ),
        {
            "scaleTargetRef.name": "app-name-web",
            "minReplicas": 1,
            "maxReplicas": 30,
            "signals.0.query": 'sum(hits{app="${APP}"})',
        },
        '"${GOAL}", which is not a number',
    ),
    "a custom kind": (
        scaled_object(scaleTargetRef={"apiVersion": "example.com/v1", "kind": "Widget", "name": "w"}),
        {"scaleTargetRef.apiVersion": "example.com/v1"},
        "",
    ),
    "cron alone": (
        scaled_object(CRON, minReplicaCount=0),
        {
            "signals": None,
            "schedules.0": {
                "start": "0 8 * * 1-5",
                "end": "0 18 * * 1-5",
                "timezone": "Europe/Oslo",
                "min": 7,
            },
        },
        "",
    ),
    "cron and CPU": (
        scaled_object(CRON, CPU, minReplicaCount=0),
        {"minReplicas": 0, "activity.query": "vector(0)"},
        "",
    ),
    "memory alone": (
        scaled_object(
            {
                "type": "memory",
                "metadata": {"type": "AverageValue", "value": "512Mi", "containerName": "app"},
            },
            minReplicaCount=None,
        ),
        {"minReplicas": 1, "signals.0.perReplica": 2**29, "signals.0.container": "app"},
        "",
    ),
    "a formula": (
        scaled_object(*TWO, advanced={"scalingModifiers": {"formula": "(a + b) / 2", "target": "4"}}),
        {"signals.0.query": "(sum(a) + sum(b)) / 2", "signals.0.perReplica": 4},
        "",
    ),
    "a formula beyond arithmetic": (
        scaled_object(*TWO, advanced={"scalingModifiers": {"formula": "a > 2 ? b : 1", "target": "4"}}),
        {"signals.1.query": "b"},
        "is left out, and each trigger",
    ),
    "another scaler": (
        scaled_object(prometheus(), {"type": "kafka", "metadata": {"password": SECRET}}),
        {},
        'the scaler "kafka"',
    ),
    "keys in the wrong place": (
        scaled_object(
            prometheus({"threshold": "7"}, threshold=None, metricType="Value"), behavior={"scaleUp": {}}
        ),
        {"signals.0.perReplica": 7},
        "`spec.triggers[0].metadata.metricType` is left out",
    ),
    "no query": (
        scaled_object(prometheus(query=None, metricName="hits")),
        {"signals.0.query": "sum(hits)"},
        "is a guess",
    ),
    "the old group": (
        scaled_object(top={"apiVersion": "keda.k8s.io/v1alpha1"}, scaleTargetRef={"deploymentName": "old"}),
        {"scaleTargetRef.name": "old"},
        "",
    ),
    "odd text": (
        scaled_object(
            prometheus(query="sum(a{b=~'é\\\\d+ # \"x\"'})\n  # why\n+ 1", **{"x\n[kubernetes]": "1"})
        ),
        {"signals.0.query": "sum(a{b=~'é\\\\d+ # \"x\"'})\n  # why\n+ 1"},
        "",
    ),
    "an HPA of the first version": (
        hpa(targetCPUUtilizationPercentage=60),
        {"signals.0.utilization": 0.6, "minReplicas": 1, "scaleUp.tolerance": 0.1},
        "a little slower",
    ),
    "an HPA of v2beta1": (
        hpa(
            {
                "type": "External",
                "external": {
                    "metricName": "depth",
                    "metricSelector": {"matchLabels": {"queue": "a"}},
                    "targetValue": "1k",
                },
            }
        ),
        {"signals.0.setpoint": 1000, "signals.0.query": 'sum(depth{namespace="shop",queue="a"}) by ()'},
        "is a guess",
    ),
}


@pytest.mark.parametrize("habit", HABITS)
def test_each_habit_imports_and_passes_check(habit, tmp_path):
    written, expected, said = HABITS[habit]
    (result,), summary = imported(tmp_path, written)
    assert {path: at(result["spec"], path) for path in expected} == expected
    assert said in summary


def test_the_api_server_takes_what_each_habit_gives(team, tmp_path):
    objects, _ = imported(tmp_path, *(written for written, _, _ in HABITS.values()))
    assert len(objects) == len(HABITS)
    text = (tmp_path / "out.yaml").read_text().replace('namespace: "shop"', f'namespace: "{team.space.name}"')
    team.kubectl("apply", "--dry-run=server", "-f", "-", stdin=text)


def test_what_cannot_be_imported_does_not_stop_the_rest(tmp_path):
    derived = hpa()
    derived["metadata"]["ownerReferences"] = [{"kind": "ScaledObject", "name": "web"}]
    paused = {
        "metadata": {
            "name": "last",
            "labels": {"team": "a", "helm.sh/chart": "b"},
            "annotations": {"autoscaling.keda.sh/paused-replicas": "3"},
        }
    }
    objects, summary = imported(
        tmp_path,
        {"kind": "Secret", "stringData": {"password": SECRET}},
        "spec: [unclosed\n",
        scaled_object({"type": "kafka"}, name="queue"),
        scaled_object(name="crossed", minReplicaCount=30),
        derived,
        {"kind": "List", "items": [scaled_object(name="last", top=paused)]},
        status=1,
    )
    assert [each["metadata"] for each in objects] == [
        {"name": "last", "labels": {"team": "a"}, "annotations": {"trimtab/pin": "3"}}
    ]
    assert (
        "in.yaml:6:1: " in summary
        and "shop/queue is NOT imported" in summary
        and "KEDA created it" in summary
    )
    assert summary.endswith(
        "1 Autoscaler and 0 records made, 3 objects not imported, 1 document of other kinds skipped\n"
    )


RULES = {
    "custom": [
        {
            "seriesQuery": '{__name__=~"^container_.*"}',
            "name": {"matches": "^container_(.*)_seconds_total$", "as": ""},
        },
        {
            "seriesQuery": '{__name__=~"^http_.*_total$",kubernetes_namespace!=""}',
            "resources": {
                "overrides": {
                    "kubernetes_namespace": {"resource": "namespace"},
                    "pod_name": {"resource": "pods"},
                }
            },
            "name": {"matches": "^(.*)_total$", "as": "${1}_per_second"},
            "metricsQuery": "sum(rate(<<.Series>>{<<.LabelMatchers>>}[2m])) by (<<.GroupBy>>)",
        },
        {
            "seriesQuery": "latency",
            "resources": {"template": "<<.Resource>>"},
            "metricsQuery": "max(<< .Series >>{<<.LabelMatchers>>}) by (<<.GroupBy>>)",
        },
    ],
    "external": [
        {
            "seriesQuery": '{__name__="queue_items"}',
            "resources": {"namespaced": False},
            "name": {"as": "depth"},
            "metricsQuery": "sum(<<.Series>>{<<.LabelMatchers>>})",
        },
        {"seriesQuery": "spare", "resources": {"template": "<<.Resource>>"}},
    ],
}
CONFIG = yaml.safe_dump({"rules": RULES["custom"], "externalRules": RULES["external"]})


@pytest.mark.parametrize(
    "adapter",
    [
        {"rules": RULES, "prometheus": {"url": "http://prom"}},
        {"kind": "ConfigMap", "metadata": {"name": "adapter"}, "data": {"config.yaml": CONFIG}},
        CONFIG,
    ],
    ids=["values", "ConfigMap", "file"],
)
def test_the_adapters_rules_give_an_hpas_metrics_their_queries(adapter, tmp_path):
    selector = {"matchExpressions": [{"key": "queue", "operator": "In", "values": ["a", "b"]}]}
    written = hpa(
        {
            "type": "Pods",
            "pods": {
                "metric": {"name": "http_requests_per_second"},
                "target": {"type": "AverageValue", "averageValue": "700m"},
            },
        },
        {
            "type": "Object",
            "object": {
                "metric": {"name": "latency"},
                "describedObject": {"kind": "Ingress", "name": "in"},
                "target": {"type": "Value", "value": 2},
            },
        },
        {
            "type": "External",
            "external": {
                "metric": {"name": "depth", "selector": selector},
                "target": {"type": "AverageValue", "averageValue": 30},
            },
        },
    )
    (result,), summary = imported(tmp_path, written, adapter)
    pods, level, external = result["spec"]["signals"]
    assert (
        pods["query"]
        == 'sum(rate(http_requests_total{kubernetes_namespace="shop",pod_name=~"web-.*"}[2m])) by (pod_name)'
    )
    assert (pods["perReplica"], pods["each"]) == (0.7, {"pod": "pod_name"})
    assert (level["query"], level["setpoint"]) == (
        'max(latency{namespace="shop",ingress="in"}) by (ingress)',
        2,
    )
    assert (external["query"], external["perReplica"]) == ('sum(queue_items{queue=~"a|b"})', 30)
    assert "guess" not in summary and "no HPA that was imported uses it" in summary
    assert tomllib.loads((tmp_path / "out.toml").read_text())["record"] == [
        {"name": "spare", "query": "sum(spare{}) without ()"}
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it_reads_like_standard_input(encoding, tmp_path):
    text = "# one\n---\n" + yaml.safe_dump(scaled_object()) + "--- # two\n" + json.dumps(hpa(), indent=1)
    (tmp_path / "in.yaml").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    piped = run([BINARY, "import"], text)
    assert piped.stdout.count("kind: Autoscaler") == 2 and 'name: "web-2"' in piped.stdout
    assert trimtab("import", tmp_path / "in.yaml").stdout == piped.stdout
