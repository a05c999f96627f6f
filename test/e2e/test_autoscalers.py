"""The Autoscaler resource on the real control plane, as a team's user sees it."""

import json
import re
import threading

import pytest
import yaml
from rig.process import ROOT
from settings import header, trimtab
from team import autoscaler, signal

STATUS_WRITES = 'trimtab_status_writes_total{result="success"}'


def test_a_new_or_changed_object_is_decided_at_once_and_no_other(team, space, daemon):
    space.create()
    space.create(name="api")
    daemon.start(team.settings(interval="1h"))
    team.apply("api", "vector(300)")
    space.wait_for(daemon, 3, name="api")
    team.apply("web", "vector(700)")
    space.wait_for(daemon, 7)
    before = daemon.metrics()
    team.apply("web", "vector(900)")
    team.wait_for_status(daemon, desiredReplicas=9, currentReplicas=9, Ready="InForce")
    after = daemon.metrics()
    cycles, queries = (
        after[each] - before[each] for each in ("trimtab_cycles_total", "trimtab_queries_total")
    )
    assert queries == 1 + 2 * cycles, "only the turn of the hour starts a cycle"
    listed = team.kubectl("get", "autoscalers")
    assert re.search(r"NAME +TARGET +MODE +DESIRED +CURRENT +REASON +READY", listed)
    assert re.search(r"web +web +Write +9 +9 +signal +True", listed)
    assert "one replica should handle" in team.kubectl("explain", "autoscaler.spec.signals.perReplica")


def test_status_follows_load_and_bad_data_and_is_then_left_alone(team, space, relay, daemon, exporter):
    space.create()
    exporter["load"] = 9000
    daemon.start(team.settings())
    team.apply(maxReplicas=10)
    status = team.wait_for_status(
        daemon, currentReplicas=10, ScalingLimited="MaxReplicas", DataHealthy="BreakerClosed"
    )
    assert [status[each]["status"] for each in ("Ready", "DataHealthy", "ScalingLimited")] == ["True"] * 3
    exporter["load"] = "NaN"
    assert (
        "nan"
        in team.wait_for_status(daemon, DataHealthy="BreakerOpen", desiredReplicas=10)["DataHealthy"][
            "message"
        ]
    )
    daemon.process.wait_for(
        "an Event on it", lambda: "BreakerOpen" in team.kubectl("describe", "autoscaler", "web")
    )
    exporter["load"] = 500
    team.wait_for_status(daemon, currentReplicas=5, reason="signal", DataHealthy="BreakerClosed")
    daemon.wait_cycles(2)
    version = team.read()["metadata"]["resourceVersion"]
    relay.requests.clear()
    exporter["load"] = 480
    daemon.wait_cycles(6)
    assert team.read()["metadata"]["resourceVersion"] == version
    assert [path for method, path in relay.requests if method != "GET" and "/leases" not in path] == []
    assert daemon.metric('trimtab_autoscalers{ready="true"}') == 1

    team.kubectl("delete", "autoscaler", "web")
    daemon.process.wait_for("the target to go", lambda: daemon.targets() == {})
    exporter["load"] = 900
    daemon.wait_cycles(3)
    assert space.replicas() == 5


def test_metric_mode_under_the_real_hpa(team, space, provider, daemon, exporter, tmp_path):
    space.create()
    exporter["load"] = 800
    daemon.start(team.settings(provider.port_settings()))
    provider.register()
    (tmp_path / "web.yaml").write_text(
        yaml.safe_dump(autoscaler(mode="Metric") | {"metadata": {"name": "web", "namespace": space.name}})
    )
    team.kubectl("apply", "-f", tmp_path / "web.yaml")
    hpa = trimtab("manifests", "-c", daemon.config, "-c", tmp_path / "web.yaml", "--for", "hpa").stdout
    team.kubectl("apply", "-f", "-", stdin=hpa)
    team.wait_for_status(daemon, desiredReplicas=8, currentReplicas=8)
    exporter["load"] = 300
    team.wait_for_status(daemon, desiredReplicas=3, currentReplicas=3)
    assert daemon.target(f"{space.name}/web")["write"] is None

    team.set_mode("Shadow")
    daemon.process.wait_for("a shadow", lambda: daemon.target(f"{space.name}/web")["shadow"])
    exporter["load"] = 900
    team.wait_for_status(daemon, desiredReplicas=9, currentReplicas=3)
    daemon.wait_for_increase('trimtab_external_metrics_requests_total{code="503"}', 3)
    assert space.replicas() == 3


def test_a_bad_edit_keeps_the_last_good_spec_through_a_restart(team, space, daemon, exporter):
    space.create()
    exporter["load"] = 400
    daemon.start(team.settings())
    team.apply()
    space.wait_for(daemon, 4)

    team.apply(schedules=[{"start": "0 25 * * *", "end": "0 2 * * *", "min": 9}])
    status = team.wait_for_status(daemon, Ready="InvalidSpec")
    assert re.search(
        r"spec.schedules\[0\].start.*25.*the last good spec is still in use", status["Ready"]["message"]
    )
    space.wait_for_event("InvalidSpec", "spec.schedules[0].start")
    exporter["load"] = 600
    space.wait_for(daemon, 6)

    team.apply(query="sum(load) per pod")
    assert "parse error" in team.wait_for_status(daemon, Ready="QueryRefused")["Ready"]["message"]
    daemon.process.wait_for("the spec in the status", lambda: "lastGoodSpec" in team.read()["status"])
    exporter["load"] = 700
    space.wait_for(daemon, 7)
    daemon.process.child.terminate()
    daemon.process.child.wait()
    daemon.start()
    exporter["load"] = 800
    space.wait_for(daemon, 8)
    team.wait_for_status(daemon, Ready="QueryRefused", currentReplicas=8)

    team.apply(query="2 * sum(load)")
    assert "lastGoodSpec" not in team.wait_for_status(daemon, Ready="InForce", currentReplicas=16)


def test_who_gets_a_workload(team, space, daemon):
    space.create()
    daemon.start(team.settings())
    team.apply("missing")
    team.wait_for_status(daemon, "missing", Ready="WorkloadNotFound")
    team.apply("a-shadow", "vector(900)", "web", mode="Shadow")
    team.apply("first", "vector(300)", "web")
    team.apply("second", "vector(500)", "web")
    assert (
        "the older Autoscaler first"
        in team.wait_for_status(daemon, "second", Ready="Conflict")["Ready"]["message"]
    )
    team.wait_for_status(daemon, "first", Ready="InForce", currentReplicas=3)

    team.kubectl("delete", "autoscaler", "first")
    team.wait_for_status(daemon, "second", Ready="InForce", currentReplicas=5)

    fleet = f'workloads = {{ kind = "Deployment", namespaces = ["{space.name}"] }}'
    for identity, count in (('workload = "Deployment/web"', 7), (fleet, 6)):
        rule = space.target(identity, load=f"vector({count}00)")
        daemon.configure(
            team.settings() + (rule.replace(f'namespace = "{space.name}"', "") if count == 6 else rule)
        )
        assert "administrator" in team.wait_for_status(daemon, "second", Ready="Conflict")["Ready"]["message"]
        space.wait_for(daemon, count)
        team.wait_for_status(daemon, "a-shadow", Ready="InForce", desiredReplicas=9, currentReplicas=count)
        daemon.configure(team.settings())
        team.wait_for_status(daemon, "second", Ready="InForce", currentReplicas=5)


def test_only_the_leader_writes_status_and_its_successor_goes_on(
    team, space, daemon, second_daemon, exporter
):
    space.create()
    exporter["load"] = 400
    daemon.start(team.settings())
    second_daemon.start(team.settings())
    team.apply()
    team.wait_for_status(daemon, currentReplicas=4)
    second_daemon.wait_for_target(f"{space.name}/web", current=4)
    assert second_daemon.metric(STATUS_WRITES) is None
    daemon.process.child.terminate()
    exporter["load"] = 600
    team.wait_for_status(second_daemon, currentReplicas=6)
    second_daemon.process.wait_for("its write", lambda: second_daemon.metric(STATUS_WRITES))


REFUSED_BY_THE_API_SERVER = [
    ({"scaleTargetRef": {"name": "web", "namespace": "other"}}, "unknown field"),
    ({"namespace": "other"}, "unknown field"),
    ({"workloads": {"kind": "Deployment"}}, "unknown field"),
    ({"breaker": {"url": "http://127.0.0.1:1/"}}, "unknown field"),
    ({"breaker": {"action": "webhook"}}, "Unsupported value"),
    ({"minReplicas": 9, "maxReplicas": 3}, "minReplicas is above maxReplicas"),
    ({"signals": [signal(setpoint=1)]}, "just one of perReplica"),
    ({"scaleDown": {"window": "soon"}}, "spec.scaleDown.window"),
]


def test_a_team_cannot_reach_beyond_its_namespace(team, other_team, space, daemon, scripted):
    other = other_team.space
    other.create()
    space.create()
    terms = f'autoscalers.max = 10\nsource.private.url = "{scripted.url}"\n[[budget]]\nname = "gpus"\nmax = 8'
    daemon.start(team.settings(terms))
    for spec, message in REFUSED_BY_THE_API_SERVER:
        assert message in team.try_kubectl("apply", "-f", "-", stdin=json.dumps(autoscaler(**spec))).stderr
    assert (
        "forbidden"
        in team.try_kubectl("apply", "-n", other.name, "-f", "-", stdin=json.dumps(autoscaler())).stderr
    )

    refused = [
        ({"maxReplicas": 11}, "above the 10"),
        ({"schedules": [{"max": 11}]}, "above the 10"),
        ({"scaleTargetRef": {"name": f"../../{other.name}/deployments/web"}}, "scaleTargetRef"),
        ({"scaleTargetRef": {"name": "web", "apiVersion": "../apps/v1"}}, "scaleTargetRef"),
        ({"signals": [signal(source="private")]}, "that the administrator lists"),
        ({"signals": [signal(fallback={"source": "private"})]}, "that the administrator lists"),
        ({"activity": {"query": "up", "url": scripted.url}, "minReplicas": 0}, "no key `url`"),
        ({"ready": {"query": "up", "bearer_token_file": str(daemon.config)}}, "no key `bearer_token_file`"),
        ({"atLeast": {"of": f"{other.name}/web"}}, "same namespace"),
        ({"budget": "gpus"}, "granted"),
    ]
    objects = [
        autoscaler(f"try-{index}", "vector(900)", "web", **({"maxReplicas": 10} | spec))
        for index, (spec, _) in enumerate(refused)
    ]
    team.kubectl("apply", "-f", "-", stdin="\n".join(map(json.dumps, objects)))
    for index, (_, message) in enumerate(refused):
        assert message in team.wait_for_status(daemon, f"try-{index}", Ready="InvalidSpec")["message"]
    assert daemon.targets() == {}

    team.apply("web", "vector(90000)", maxReplicas=10)
    team.kubectl(
        "annotate", "autoscaler/web", "deployment/web", "trimtab/pin=40", "trimtab/max=40", "trimtab/min=40"
    )
    team.wait_for_status(daemon, currentReplicas=10, Ready="InvalidAnnotation")
    assert (space.replicas(), other.replicas(), scripted.requests) == (10, 1, [])
    assert (
        "forbidden"
        in team.try_kubectl(
            "patch",
            "autoscaler/web",
            "--subresource=status",
            "--type=merge",
            "-p",
            '{"status":{"reason":"x"}}',
        ).stderr.lower()
    )


def test_one_teams_queries_keep_no_other_waiting(team, other_team, space, front, daemon, exporter):
    released = threading.Event()
    hung, told = [], set()

    def intercept(handler):
        if b"trimtab_current_replicas" not in handler.body:
            told.add((handler.headers["X-Tenant"], handler.path.partition("?")[2]))
        if handler.headers["X-Tenant"] == other_team.space.name:
            hung.append(handler)
            released.wait()
        return False

    front.intercept = intercept
    space.create()
    other_team.space.create()
    slow = [autoscaler(f"slow-{index}", f"vector({index})", "web", mode="Shadow") for index in range(40)]
    other_team.kubectl("apply", "-f", "-", stdin="\n".join(map(json.dumps, slow)))
    terms = f"""
        prometheus.timeout = "1h"
        kubernetes.kubeconfig = "{space.kubeconfig}"
        kubernetes.lease = {{ namespace = "trimtab", name = "{space.name}" }}
        [autoscalers]
        namespaces = ["{space.name}", "{other_team.space.name}"]
        namespace_header = "X-Tenant"
        namespace_param = "namespace"
    """
    daemon.configure(header(front.url, "1h", terms))
    daemon.launch()
    try:
        daemon.process.wait_for("the slow queries", lambda: hung)
        team.apply("web", "vector(700)")
        team.wait_for_status(daemon, currentReplicas=7)
        assert len(hung) <= 16, "a share, and another if the hour has turned"
        charts = daemon.get(f"/?namespace={space.name}&name=web&chart=day").text
        assert '"values":[700]' in charts, "its own query stands in for the gauges, and `told` has its tenant"
    finally:
        released.set()
    assert told == {(name, f"namespace={name}") for name in (space.name, other_team.space.name)}


def test_a_team_checks_tests_and_replays_its_objects_without_a_cluster(tmp_path):
    example = ROOT / "examples/teams/checkout.yaml"
    assert "1 named target" in trimtab("check", "-c", example).stdout
    assert trimtab("test", ROOT / "examples/teams/checkout_test.toml").returncode == 0
    (tmp_path / "load.csv").write_text("time,requests\n0,900\n15,900\n30,900\n")
    replayed = trimtab("replay", "-c", example, "--csv", tmp_path / "load.csv", "--format=csv")
    assert ",9," in replayed.stdout, replayed.stderr
    (tmp_path / "bad.yaml").write_text(example.read_text().replace("perReplica", "perReplika"))
    assert re.search(
        r"bad.yaml:\d+:\d+: .*`perReplika`.*`perReplica`",
        trimtab("check", "-c", tmp_path / "bad.yaml").stderr,
    )
    (tmp_path / "terms.toml").write_text(
        header("http://localhost", more="[kubernetes]\n[autoscalers]\nmax = 5")
    )
    assert "above the 5" in trimtab("check", "-c", tmp_path / "terms.toml", "-c", example).stderr


@pytest.mark.unsanitized
def test_the_chart_has_the_definition_that_the_program_prints():
    written = (ROOT / "deploy/helm/trimtab/autoscaler-definition.yaml").read_text()
    assert yaml.safe_load(written) == yaml.safe_load(trimtab("manifests", "--for", "crd").stdout)
