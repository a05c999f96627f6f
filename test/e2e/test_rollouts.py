"""Which kinds defer a fall, and for how long."""

import pytest
from rig.process import wait_for

PARALLEL = {"podManagementPolicy": "Parallel"}


def start(space, daemon, exporter, kind, replicas, more="", name="web"):
    exporter["load"] = replicas * 100
    space.prometheus.wait_for("load offset 1s")
    daemon.start(space.header() + space.target(f'workload = "{kind}/{name}"', f"write = true\n{more}"))
    daemon.wait_for_target(f"{space.name}/{name}", current=replicas)


def wait_until_deferred(space, daemon, replicas, name="web"):
    daemon.wait_for_target(f"{space.name}/{name}", current=replicas, desired=replicas, reason="rollout")
    daemon.wait_cycles(3)
    assert daemon.metric(space.series("scale_down_deferred", name)) == 1


def hold_half_way(space, kubelet, kind):
    wait_for("ready pods", lambda: space.read(kind)["status"].get("readyReplicas") == space.replicas(kind))
    kubelet.stuck = {"two"}
    space.kubectl("set", "image", f"{kind}/web", "main=two")
    wait_for("a new pod", lambda: "two" in space.kubectl("get", "pods", "--output=jsonpath={..image}"))


def test_a_stateful_set_rises_but_does_not_fall(space, daemon, exporter, kubelet):
    space.create("StatefulSet", replicas=4, spec=PARALLEL)
    start(space, daemon, exporter, "StatefulSet", 4)
    hold_half_way(space, kubelet, "StatefulSet")
    exporter["load"] = 600
    space.wait_for(daemon, 6, "StatefulSet")
    exporter["load"] = 200
    wait_until_deferred(space, daemon, 6)
    assert space.replicas("StatefulSet") == 6

    kubelet.stuck = set()
    space.wait_for(daemon, 2, "StatefulSet")
    images = space.kubectl("get", "pods", "--output=jsonpath={..spec.containers[*].image}")
    assert set(images.split()) == {"two"}
    assert daemon.metric(space.series("scale_down_deferred")) == 0
    space.wait_for_event("Scaled", "from 6 to 2")
    assert len(space.events("ScaleDownDeferred")) == 1


def test_pods_that_are_updated_but_never_ready_defer_nothing(space, daemon, exporter, kubelet):
    space.create("StatefulSet", spec=PARALLEL)
    hold_half_way(space, kubelet, "StatefulSet")
    start(space, daemon, exporter, "StatefulSet", 1)
    exporter["load"] = 400
    wait_for("updated pods", lambda: space.read("StatefulSet")["status"].get("updatedReplicas") == 4)
    exporter["load"] = 200
    space.wait_for(daemon, 2, "StatefulSet")
    status = space.read("StatefulSet")["status"]
    assert status["currentRevision"] != status["updateRevision"]


def test_a_deferral_ends_when_no_fall_is_wanted_or_after_max_defer(space, daemon, exporter, kubelet):
    space.create("StatefulSet", replicas=4, spec=PARALLEL)
    start(space, daemon, exporter, "StatefulSet", 4)
    hold_half_way(space, kubelet, "StatefulSet")
    exporter["load"] = 200
    wait_until_deferred(space, daemon, 4)
    exporter["load"] = 400
    wait_for("the gauge to clear", lambda: daemon.metric(space.series("scale_down_deferred")) == 0)
    daemon.configure(
        space.header()
        + space.target('workload = "StatefulSet/web"', 'write = true\nscale_down.max_defer = "2s"')
    )
    daemon.wait_for_log("reloaded")
    exporter["load"] = 200
    space.wait_for(daemon, 2, "StatefulSet")
    assert daemon.process.log().count("a rollout defers the scale-down") == 2


@pytest.mark.parametrize("partition", [0, 2])
def test_a_rise_is_no_rollout(space, daemon, exporter, kubelet, partition):
    space.create(
        "StatefulSet", replicas=3, spec={"updateStrategy": {"rollingUpdate": {"partition": partition}}}
    )
    hold_half_way(space, kubelet, "StatefulSet")
    kubelet.stuck = set()
    wait_for(
        "the update", lambda: space.read("StatefulSet")["status"].get("updatedReplicas") == 3 - partition
    )
    wait_for("ready pods", lambda: space.read("StatefulSet")["status"].get("readyReplicas") == 3)
    kubelet.stuck = {"two"}
    start(space, daemon, exporter, "StatefulSet", 3)
    exporter["load"] = 800
    space.wait_for(daemon, 8, "StatefulSet")
    exporter["load"] = 300
    space.wait_for(daemon, 3, "StatefulSet")
    assert "a rollout defers" not in daemon.process.log()


def test_a_deployment_is_held_only_on_request(space, daemon, exporter, kubelet):
    space.create(replicas=8)
    start(space, daemon, exporter, "Deployment", 8)
    hold_half_way(space, kubelet, "Deployment")
    exporter["load"] = 600
    space.wait_for(daemon, 6)
    daemon.configure(space.header() + space.target(more='write = true\nscale_down.during_rollout = "defer"'))
    daemon.wait_for_log("reloaded")
    exporter["load"] = 200
    wait_until_deferred(space, daemon, 6)
    kubelet.stuck = set()
    space.wait_for(daemon, 2)


UPDATING = {
    "replicas": 4,
    "updatedReplicas": 3,
    "conditions": [{"type": "UpdateInProgress", "status": "True"}],
}


@pytest.mark.parametrize(
    "kind, rolling, done",
    [
        ("LeaderWorkerSet", UPDATING, {"updatedReplicas": 4, "readyReplicas": 3}),
        (
            "LeaderWorkerSet",
            UPDATING,
            {
                "conditions": [
                    {"type": "UpdateInProgress", "status": "False"},
                    {"type": "Progressing", "status": "True"},
                ]
            },
        ),
        ("Rollout", {"stableRS": "a", "currentPodHash": "b"}, {"stableRS": "b", "phase": "Progressing"}),
    ],
)
def test_custom_kinds(space, daemon, exporter, kind, rolling, done):
    space.create(kind, replicas=4)
    space.patch(kind, "web", {"status": rolling})
    start(
        space, daemon, exporter, kind, 4, 'scale_down.during_rollout = "defer"' if kind == "Rollout" else ""
    )
    exporter["load"] = 200
    wait_until_deferred(space, daemon, 4)
    space.patch(kind, "web", {"status": done})
    space.wait_for(daemon, 2, kind)


def test_a_role_of_a_group(space, daemon, exporter):
    adapter = "RoleBasedGroupScalingAdapter"

    def roles(decode):
        return {"roles": [{"name": "prefill", "replicas": 3}, {"name": "decode", "replicas": decode}]}

    def report(replicas, ready, updated):
        decode = {"name": "decode", "replicas": replicas, "readyReplicas": ready, "updatedReplicas": updated}
        prefill = {"name": "prefill", "replicas": 3, "readyReplicas": 3, "updatedReplicas": 1}
        space.patch("RoleBasedGroup", "llm", {"status": {"roleStatuses": [prefill, decode]}})

    def wait_for_both(replicas):
        space.wait_for(daemon, replicas, adapter, "llm-decode")
        wait_for(
            "the role",
            lambda: space.read("RoleBasedGroup", "llm")["spec"]["roles"] == roles(replicas)["roles"],
        )

    space.create("RoleBasedGroup", "llm", spec=roles(4))
    space.create(adapter, "llm-decode", 4, {"scaleTargetRef": {"name": "llm", "role": "decode"}})
    report(4, 4, 4)
    start(space, daemon, exporter, adapter, 4, name="llm-decode")

    exporter["load"] = 800
    wait_for_both(8)
    report(8, 4, 4)
    exporter["load"] = 500
    wait_for_both(5)

    report(5, 5, 2)
    exporter["load"] = 700
    wait_for_both(7)
    exporter["load"] = 200
    wait_until_deferred(space, daemon, 7, "llm-decode")

    space.patch("RoleBasedGroup", "llm", {"spec": roles(1)}, manager="argocd")
    daemon.wait_for_log('replicas 7 -> 1 (drift, by "argocd")')
    wait_for_both(7)
    report(7, 7, 7)
    wait_for_both(2)
