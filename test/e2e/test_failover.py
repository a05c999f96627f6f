"""Two instances, one Lease, and an API server that goes away."""

import signal

from rig.cluster import Cluster
from rig.process import wait_for
from settings import fault
from space import Space


def start_both(space, leader, standby, exporter):
    space.create(replicas=10)
    exporter["load"] = 1000
    space.prometheus.wait_for("load offset 1s")
    for daemon in (leader, standby):
        daemon.start(space.header() + space.target())
    assert [daemon.metric("trimtab_leader") for daemon in (leader, standby)] == [1, 0]
    exporter["load"] = 1200
    for daemon in (leader, standby):
        space.wait_for(daemon, 12)


def test_the_other_instance_writes_when_the_leader_is_killed(space, daemon, second_daemon, exporter):
    start_both(space, daemon, second_daemon, exporter)
    space.wait_for_event("Scaled", "from 10 to 12")
    assert second_daemon.metric(space.series("writes_total")) == 0
    daemon.process.kill()

    def leads_after_answering():
        assert second_daemon.get(f"/api/v1/targets/{space.name}/web/desired").json() == {"desired": 12}
        return second_daemon.metric("trimtab_leader") == 1

    second_daemon.process.wait_for("the Lease", leads_after_answering)
    second_daemon.wait_cycles(3)
    assert space.generation() == 2
    exporter["load"] = 1300
    space.wait_for(second_daemon, 13)
    space.wait_for_event("Scaled", "from 12 to 13")
    assert len(space.events("Scaled")) == 2


def test_a_leader_that_was_stopped_does_not_write_on_a_lost_lease(space, daemon, second_daemon, exporter):
    start_both(space, daemon, second_daemon, exporter)
    daemon.process.child.send_signal(signal.SIGSTOP)
    try:
        exporter["load"] = 1500
        space.wait_for_write_state(second_daemon, "standby")
        space.wait_for(second_daemon, 15)
        space.kubectl("scale", "deployment/web", "--replicas=2")
        second_daemon.wait_for_log("replicas 2 -> 15")
    finally:
        daemon.process.child.send_signal(signal.SIGCONT)
    daemon.wait_for_log("standing by")
    space.wait_for(daemon, 15)
    assert daemon.metric(space.series("writes_total")) == 1


def test_a_leader_that_was_stopped_takes_its_successors_write_for_no_drift(
    space, daemon, second_daemon, exporter
):
    start_both(space, daemon, second_daemon, exporter)
    daemon.process.child.send_signal(signal.SIGSTOP)
    try:
        exporter["load"] = 800
        space.wait_for(second_daemon, 8)
    finally:
        daemon.process.child.send_signal(signal.SIGCONT)
    space.wait_for(daemon, 8)
    assert "drift" not in daemon.process.log_file.read_text()


def test_a_leader_that_ends_frees_the_lease(space, daemon):
    lease = f"/apis/coordination.k8s.io/v1/namespaces/trimtab/leases/{space.name}"
    daemon.start(space.header() + space.target())
    wait_for("the Lease", lambda: daemon.metric("trimtab_leader") == 1)
    daemon.process.child.terminate()
    assert daemon.process.child.wait() == 0
    assert space.cluster.get(lease).json()["spec"]["holderIdentity"] == ""


def test_a_restart_of_the_api_server_loses_no_target(
    kubernetes_programs, daemon, prometheus, exporter, tmp_path
):
    with Cluster(tmp_path / "cluster").running() as cluster:
        cluster.kubectl("create", "namespace", "trimtab")
        space = Space(cluster, "default", cluster.kubeconfig, prometheus)
        names = ("a", "b", "c")
        for name in names:
            space.create(name=name, replicas=4)
        exporter["load"] = 400
        daemon.start(space.header() + space.target('workloads.kind = "Deployment"'))
        daemon.wait_for_target("default/c", current=4, breaker="closed")

        cluster.api_server.kill()
        assert fault(daemon.wait_for_target("default/c", breaker="open"), "current") == "unreachable"
        assert [daemon.metric(space.series("desired_replicas", name)) for name in names] == [4, 4, 4]
        cluster.start_api_server()
        daemon.wait_for_target("default/c", breaker="closed")
        assert [space.generation(name=name) for name in names] == [1, 1, 1]
        exporter["load"] = 600
        for name in names:
            space.wait_for(daemon, 6, name=name)
        assert "retired" not in daemon.process.log()
