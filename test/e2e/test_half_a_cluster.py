"""A store that is not this cluster's alone, an instance that is blind, and an API server that hangs."""

import pytest
from rig.prometheus import Prometheus
from settings import fault
from space import workload


def lease_of(space):
    return f"/apis/coordination.k8s.io/v1/namespaces/trimtab/leases/{space.name}"


def test_a_start_beside_an_empty_store_does_not_go_to_zero(space, daemon, tmp_path):
    space.create(replicas=10)
    space.prometheus = Prometheus(tmp_path / "empty", {})
    try:
        daemon.start(
            space.header() + space.target(more="write = true\nmin = 0", window="5m") + "on_empty = 0"
        )
        daemon.wait_for_target(f"{space.name}/web", recommended=0, desired=10, reason="starting")
        daemon.wait_cycles(3)
        assert space.generation() == 1
    finally:
        space.prometheus.kill()


@pytest.mark.parametrize("selector", ["", """prometheus.selector = 'cluster="ours"'"""])
def test_another_clusters_counts_are_not_taken_for_its_own_past(space, daemon, exporter, selector):
    space.create(replicas=4)
    theirs = space.series("current_replicas", cluster="theirs")
    for count in (20, 40):
        exporter.update({"load": 400, theirs: count})
        space.prometheus.wait_for(f"{theirs} offset 1s == {count}")
    daemon.start(space.header(more=selector) + space.target(window="1m"))
    daemon.wait_cycles(3)
    assert (daemon.target(f"{space.name}/web")["desired"], space.generation()) == (4, 1)


def test_a_blind_holder_hands_the_lease_over_but_not_to_another_blind_one(
    space, daemon, second_daemon, exporter, link_to
):
    space.create(replicas=4)
    exporter["load"] = 400
    links = [link_to(space.prometheus.port) for _ in range(2)]
    for each, link in zip((daemon, second_daemon), links):
        each.start(space.header().replace(f":{space.prometheus.port}", f":{link.port}") + space.target())
    theirs = {"labels": {"team": "platform"}, "annotations": {"note": "kept"}}
    space.send("PATCH", lease_of(space), {"metadata": theirs})

    links[0].make("silent")
    exporter["load"] = 1200
    space.wait_for(second_daemon, 12)
    assert "handing the Lease over" in daemon.process.log()

    links[1].make("cut")
    renewals = set()

    def has_been_renewed_blind_four_times():
        lease = space.send("GET", lease_of(space))
        if "trimtab/lost-sources" in lease["metadata"]["annotations"]:
            renewals.add(lease["spec"]["renewTime"])
        return len(renewals) >= 4 and lease

    lease = daemon.process.wait_for("four renewals", has_been_renewed_blind_four_times)
    assert lease["spec"]["leaseTransitions"] == 1
    assert (lease["metadata"]["labels"], lease["metadata"]["annotations"]["note"]) == (
        theirs["labels"],
        "kept",
    )


def test_a_webhook_that_hangs_in_one_namespace_holds_up_no_other(space, daemon, exporter, link_to):
    blocked = f"{space.name}-blocked"
    space.cluster.kubectl("create", "namespace", blocked)
    for index in range(40):
        space.send(
            "POST", f"/apis/apps/v1/namespaces/{blocked}/deployments", workload("Deployment", f"w{index}", 1)
        )
    space.create(replicas=1)
    (webhook := link_to(space.cluster.port)).make("silent")
    space.cluster.call_webhook(blocked, webhook.port)
    exporter.update({"load": 100, "blocked_load": 100})
    others = space.target('workloads.kind = "Deployment"', load="blocked_load").replace(space.name, blocked)
    daemon.start(space.header() + space.target() + others)
    try:
        exporter["blocked_load"] = 200
        daemon.process.wait_for("the writes to hang", lambda: len(webhook.open) >= 8)
        exporter["load"] = 300
        space.wait_for(daemon, 3)
        assert "write failed" not in daemon.process.log(), "it was written only after others had timed out"

        def all_have_failed():
            states = [each["write"]["state"] for each in daemon.targets().values()]
            return states.count("failed") == 40

        daemon.process.wait_for("the failures", all_have_failed)
        exporter["load"] = 400
        space.wait_for(daemon, 4)
    finally:
        space.cluster.kubectl("delete", "validatingwebhookconfiguration", blocked)
        space.cluster.kubectl("delete", "deployment", "--all", f"--namespace={blocked}", "--wait=false")


def test_a_watch_that_goes_silent_is_noticed(space, daemon, exporter, link_to, token):
    space.create(replicas=4)
    exporter["load"] = 400
    link = link_to(space.cluster.port)
    space.cluster.write_kubeconfig(space.kubeconfig, {"token": token}, f"https://127.0.0.1:{link.port}")
    daemon.start(space.header() + space.target(more=""))
    daemon.wait_for_target(f"{space.name}/web", current=4, reason="signal", breaker="closed")
    link.make("silent")
    space.kubectl("scale", "deployment/web", "--replicas=7")
    lost = daemon.wait_for_target(f"{space.name}/web", breaker="open")
    assert fault(lost, "current") == "unreachable" and "within 40s" in lost["explanation"]
    link.make("cut")
    link.make("sound")
    daemon.wait_for_target(f"{space.name}/web", current=7)
