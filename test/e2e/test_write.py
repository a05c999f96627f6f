"""Counts written to the real API server, and what happens when something else writes them too."""

import json
import re
from contextlib import contextmanager

import pytest
from rig.process import ROOT, wait_for
from rig.provider import API
from settings import fault, trimtab
from space import workload

READS = 'trimtab_external_metrics_requests_total{code="200"}'
# With this, whatever happens after the first cycle is the watch's doing.
NO_CYCLES = "1h"


def start_steady(space, daemon, replicas, interval="500ms", top="", **keys):
    daemon.start(space.header(interval, top) + space.target(load=f"vector({replicas * 100})", **keys))
    space.wait_for(daemon, replicas)


def start_on_load(space, daemon, exporter, replicas, top="", **keys):
    space.create(replicas=replicas)
    exporter["load"] = replicas * 100
    space.prometheus.wait_for("load offset 1s")
    daemon.start(space.header(more=top) + space.target(**keys))
    daemon.wait_for_target(f"{space.name}/web", current=replicas, desired=replicas, breaker="closed")


def add_own_hpa(space, daemon, provider):
    provider.register()
    space.kubectl("apply", "-f", "-", stdin=trimtab("manifests", "-c", daemon.config, "--for", "hpa").stdout)
    daemon.wait_for_increase(READS, 2)


def helm_upgrade(space, folder, replicas):
    (folder / "chart/templates").mkdir(parents=True, exist_ok=True)
    (folder / "chart/Chart.yaml").write_text("apiVersion: v2\nname: web\nversion: 1.0.0")
    (folder / "chart/templates/web.yaml").write_text(json.dumps(workload("Deployment", "web", replicas)))
    space.cluster.helm("upgrade", "--install", "web", folder / "chart", f"--namespace={space.name}")


def test_exact_counts(space, daemon, exporter):
    start_on_load(space, daemon, exporter, 20)
    exporter["load"] = 2200
    space.wait_for(daemon, 22)
    space.wait_for_event("Scaled", "Scaled from 20 to 22: load is 2200")
    assert space.generation() == 2
    wait_for("the counter", lambda: daemon.metric(space.series("writes_total")) == 1)
    assert daemon.metric(space.series("replica_changes_total", direction="up", cause="decision")) == 1

    exporter["load"] = "NaN"
    space.wait_for_event("BreakerOpen", "load: nan")
    exporter["load"] = 2200
    space.wait_for_event("BreakerClosed", "kept 22")
    assert space.generation() == 2


def test_zero_and_back(space, daemon, exporter):
    start_on_load(space, daemon, exporter, 2, more='write = true\nmin = 0\nidle_after = "2s"')
    exporter["load"] = 0
    space.wait_for(daemon, 0)
    logged = len(daemon.process.log())
    exporter["load"] = 700
    space.wait_for(daemon, 7)
    assert "up from 0 to 7, because load is 700" in daemon.process.log()[logged:].splitlines()[0]
    assert "drift" not in daemon.process.log()


def test_drift_is_repaired_between_cycles(space, daemon, tmp_path):
    helm_upgrade(space, tmp_path, 1)
    start_steady(space, daemon, 15, NO_CYCLES, more="write = true\nscale_up.replicas = 14")
    drifts = space.series("replica_changes_total", direction="down", cause="drift")

    space.kubectl("scale", "deployment/web", "--replicas=1")
    wait_for("the drift", lambda: daemon.metric(drifts) == 1)
    space.wait_for(daemon, 15)
    helm_upgrade(space, tmp_path, 1)
    wait_for("the drift", lambda: daemon.metric(drifts) == 2)
    space.wait_for(daemon, 15)
    space.wait_for_event("Drifted", 'from 15 to 1 by "helm"')

    logged = daemon.process.log()
    space.kubectl("set", "image", "deployment/web", "main=two")
    space.kubectl("set", "env", "deployment/web", "COLOUR=blue")
    space.annotate({"trimtab/paused": "true"})
    daemon.wait_for_log("paused")
    assert len(daemon.process.log().removeprefix(logged).splitlines()) == 1
    assert daemon.metric(space.series("writes_total")) == 3


def test_without_write_the_hpa_repairs_drift(space, daemon, provider, tmp_path):
    helm_upgrade(space, tmp_path, 15)
    start_steady(space, daemon, 15, top=provider.port_settings(), more="scale_up.replicas = 1")
    add_own_hpa(space, daemon, provider)
    space.kubectl("scale", "deployment/web", "--replicas=1")
    daemon.wait_for_log("replicas 1 -> 15")
    helm_upgrade(space, tmp_path, 1)
    daemon.wait_for_log("replicas 1 -> 15", times=2)
    assert set(re.findall(r"(?:up from 1 to|kept) (\d+)", daemon.process.log())) == {"15"}
    assert space.replicas() == 15
    assert (
        space.cluster.get(f"/apis/coordination.k8s.io/v1/namespaces/trimtab/leases/{space.name}").status
        == 404
    )


def test_an_operators_raise_stands_for_a_window_or_a_pause(space, daemon, provider):
    space.create(replicas=15)
    start_steady(space, daemon, 15, top=provider.port_settings(), window="4s")
    provider.register()
    path = f"{space.name}/web"
    daemon.wait_cycles(9)
    space.kubectl("scale", "deployment/web", "--replicas=40")
    daemon.wait_for_log("kept 40, because the scale-down window holds 40")
    space.wait_for(daemon, 15)

    space.patch(
        "Deployment",
        "web",
        {"metadata": {"annotations": {"trimtab/paused": "true"}}, "spec": {"replicas": 60}},
    )
    daemon.wait_for_target(path, current=60, desired=60, reason="paused")
    daemon.wait_cycles(12)
    assert (space.replicas(), daemon.metric(space.series("desired_replicas"))) == (60, 60)
    assert daemon.get(f"/api/v1/targets/{path}/desired").status == 503
    read = space.cluster.get(
        f"{API}/namespaces/{space.name}/trimtab_desired_replicas?labelSelector=target=web"
    )
    assert (read.status, "trimtab/paused" in read.text) == (503, True)
    space.annotate({"trimtab/paused": "2020-01-01T00:00:00+01:00"})
    space.wait_for(daemon, 15)


@contextmanager
def without_rights(space, *resources):
    for kind, name in (("clusterrole", "trimtab-workloads"), ("role", "trimtab-lease")):
        role = json.loads(space.cluster.kubectl("get", kind, name, "--namespace=trimtab", "--output=json"))
        role["rules"] = [rule for rule in role["rules"] if not set(resources) & set(rule["resources"])]
        space.cluster.kubectl("replace", "-f", "-", stdin=json.dumps(role))
    try:
        yield
    finally:
        space.cluster.kubectl("apply", "-f", ROOT / "examples/kubernetes/rbac.yaml")


LIMITED = {"more": 'write = true\nscale_up = { replicas = 4, period = "1h" }', "window": "1h"}


def fail_for_a_while(space, daemon, exporter, reason):
    """Four more replicas are allowed in an hour, and thirty more are wanted."""
    exporter["load"] = 4000
    daemon.wait_for_increase(space.series("write_errors_total", reason=reason), 4)
    assert daemon.target(f"{space.name}/web")["desired"] == 14
    assert space.replicas() == 10


def test_forbidden_writes_use_no_budget(space, daemon, exporter):
    start_on_load(space, daemon, exporter, 10, **LIMITED)
    with without_rights(space, "deployments/scale"):
        fail_for_a_while(space, daemon, exporter, "forbidden")
        error = 'cannot patch resource "deployments/scale"'
        assert (
            error in trimtab("explain", f"{space.name}/web", f"--url=http://127.0.0.1:{daemon.port}").stdout
        )
        assert daemon.process.log().count(error) == 1
        space.wait_for_event("WriteFailed", error)
    space.wait_for(daemon, 14)
    daemon.wait_cycles(3)
    assert space.generation() == 2


def test_a_rise_that_was_never_written_holds_no_window(space, daemon, exporter):
    start_on_load(space, daemon, exporter, 10, window="1h")
    with without_rights(space, "deployments/scale", "leases"):
        exporter["load"] = 4000
        assert "cannot get resource" in space.wait_for_write_state(daemon, "no_lease")["explanation"]
        exporter["load"] = 1200
        daemon.wait_for_target(f"{space.name}/web", current=10, desired=12)
    space.wait_for(daemon, 12)
    assert space.generation() == 2


def test_conflicts_are_reread_and_use_no_budget(space, relay, daemon, exporter):
    start_on_load(space, daemon, exporter, 10, **LIMITED)
    left = [10**6]

    def get_there_first(method, path):
        if method == "PATCH" and left[0] > 0:
            left[0] -= 1
            space.patch("Deployment", "web", {"metadata": {"labels": {"touched": str(left[0])}}})

    relay.intercept = get_there_first
    fail_for_a_while(space, daemon, exporter, "conflict")
    assert "the object has been modified" in daemon.process.log()
    assert daemon.metric(space.series("write_conflicts_total")) >= 20
    left[0] = 2
    space.wait_for(daemon, 14)
    daemon.wait_cycles(3)
    assert space.generation() == 2


@pytest.mark.parametrize(
    "change, replicas",
    [({"metadata": {"annotations": {"trimtab/paused": "true"}}}, 10), ({"spec": {"replicas": 40}}, 40)],
)
def test_a_write_never_undoes_what_came_just_before_it(space, relay, daemon, exporter, change, replicas):
    start_on_load(space, daemon, exporter, 10, window="1h")
    relay.intercept = (
        lambda method, path: space.patch("Deployment", "web", change) if method == "PATCH" else None
    )
    exporter["load"] = 1200
    wait_for("the conflict", lambda: daemon.metric(space.series("write_conflicts_total")) == 1)
    space.wait_for(daemon, replicas)
    assert len(relay.paths("PATCH")) == 1


def test_a_throttled_write_is_tried_again(space, relay, daemon):
    space.create(replicas=10)
    answers = [(429, "Too many requests", {"Retry-After": "1"})]
    relay.intercept = lambda method, path: answers.pop() if method == "PATCH" and answers else None
    start_steady(space, daemon, 12, NO_CYCLES)
    daemon.process.wait_for("the write to count", lambda: daemon.metric(space.series("writes_total")) == 1)
    # The Deployment's controller may have written its status in the second that passed.
    assert len(relay.paths("PATCH")) == 2 + daemon.metric(space.series("write_conflicts_total"))


def test_a_workload_under_another_hpa_is_not_written(space, daemon, exporter):
    start_on_load(space, daemon, exporter, 10)
    space.kubectl("autoscale", "deployment/web", "--name=by-cpu", "--max=20")
    space.wait_for_event("ScaledByOtherHPA", "by-cpu")
    exporter["load"] = 1500
    daemon.wait_for_increase(space.series("writes_withheld_total", reason="other_hpa"), 3)
    assert space.replicas() == 10
    space.kubectl("delete", "hpa/by-cpu")
    space.wait_for(daemon, 15)


def test_beside_its_own_hpa(space, daemon, provider, exporter, kubelet):
    start_on_load(
        space,
        daemon,
        exporter,
        18,
        top=provider.port_settings(),
        more='write = true\nmin = 0\nidle_after = "1s"',
    )
    add_own_hpa(space, daemon, provider)
    exporter["load"] = 1900
    space.wait_for(daemon, 19)
    exporter["load"] = 2000
    space.wait_for(daemon, 20)
    space.kubectl("rollout", "status", "deployment/web", "--timeout=60s")
    daemon.wait_for_increase(READS, 2)
    space.wait_for(daemon, 20)
    # An HPA that looks before the new pod exists takes the step back, which draws one more write.
    taken_back = daemon.process.log().count('drift, by "kube-controller-manager"')
    writes = daemon.metric(space.series("writes_total"))
    assert 2 <= writes <= 2 + taken_back

    kubelet.stuck = {"two"}
    space.patch(
        "Deployment", "web", {"spec": {"strategy": {"rollingUpdate": {"maxSurge": 2, "maxUnavailable": 0}}}}
    )
    space.kubectl("set", "image", "deployment/web", "main=two")
    daemon.wait_for_increase(space.series("writes_withheld_total", reason="own_hpa"), 6)
    daemon.wait_for_increase(READS, 4)
    assert daemon.metric(space.series("writes_total")) == writes
    assert daemon.target(f"{space.name}/web")["desired"] == 20

    exporter["load"] = 0
    space.wait_for(daemon, 0)
    exporter["load"] = 300
    daemon.wait_for_log("replicas 0 -> 3")


def test_a_controller_that_keeps_zeroing_draws_three_writes(space, daemon, exporter):
    start_on_load(space, daemon, exporter, 5, more="write = true\nmin = 0")

    def zero_until_it_gives_up():
        if space.replicas() > 0:
            space.patch("Deployment", "web", {"spec": {"replicas": 0}}, manager="reaper")
        return (daemon.metric(space.series("writes_withheld_total", reason="contested")) or 0) >= 6

    daemon.process.wait_for("it to back off", zero_until_it_gives_up)
    assert daemon.metric(space.series("writes_total")) == 3
    assert daemon.metric(space.series("writes_overwritten_total")) == 3
    assert daemon.target(f"{space.name}/web")["write"] == {"state": "contested", "detail": "reaper"}
    assert daemon.process.log().count('the field manager "reaper" keeps overwriting') == 1
    space.wait_for_event("Contested", "reaper")


def test_a_workload_that_was_scaled_to_zero_stays_parked(space, daemon, exporter):
    start_on_load(space, daemon, exporter, 5)
    space.kubectl("scale", "deployment/web", "--replicas=0")
    daemon.wait_for_increase(space.series("writes_withheld_total", reason="parked"), 3)
    assert space.replicas() == 0
    space.kubectl("scale", "deployment/web", "--replicas=1")
    space.wait_for(daemon, 5)


def test_nothing_is_written_while_hpas_cannot_be_seen(space, daemon):
    space.create(replicas=10)
    with without_rights(space, "horizontalpodautoscalers"):
        daemon.start(space.header() + space.target(load="vector(1200)"))
        target = space.wait_for_write_state(daemon, "unknown")
        assert 'cannot list resource "horizontalpodautoscalers"' in target["explanation"]
        assert (fault(target, "current"), space.replicas()) == (None, 10)
    space.wait_for(daemon, 12)
