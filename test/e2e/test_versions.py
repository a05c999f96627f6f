"""Bounds by version state, and the examples that need a cluster."""

import time

import pytest
from rig.process import wait_for

BACKLOG = (
    'temporal_cloud_v1_approximate_backlog_count{temporal_task_queue="orders",temporal_worker_build_id="v2"}'
)


def test_the_life_of_a_temporal_version(space, daemon, exporter):
    def version(name, status):
        return {
            "buildID": name,
            "status": status,
            "deployment": {"name": f"orders-{name}", "namespace": space.name},
        }

    def report(state, target, current, *deprecated):
        status = {"targetVersion": target, "currentVersion": current, "deprecatedVersions": deprecated}
        space.patch("WorkerDeployment", "orders", {"status": status})
        daemon.wait_for_target(f"{space.name}/orders-v2", state=state)

    def stays_at(replicas):
        space.wait_for(daemon, replicas, name="orders-v2")
        generation = space.generation(name="orders-v2")
        daemon.wait_cycles(5)
        assert space.generation(name="orders-v2") == generation

    def restart():
        daemon.process.child.terminate()
        assert daemon.process.child.wait() == 0
        daemon.start()

    space.create("WorkerDeployment", "orders")
    space.create(
        name="orders-v2", labels={"temporal.io/deployment-name": "orders", "temporal.io/build-id": "v2"}
    )
    quick = 'write = true\nidle_after = "500ms"\nscale_down.window = "0s"'
    daemon.start(space.example("temporal.toml").replace("write = true", quick).replace('"1m"', '"500ms"'))
    stays_at(1)
    report("target", version("v2", "Inactive"), version("v1", "Current"))
    stays_at(1)
    report("Ramping", version("v2", "Ramping"), version("v1", "Current"))
    stays_at(1)
    report("Current", version("v2", "Current"), version("v2", "Current"), version("v1", "Draining"))
    exporter[BACKLOG] = 200
    stays_at(4)
    exporter[BACKLOG] = None
    stays_at(1)
    report("Draining", version("v3", "Current"), version("v3", "Current"), version("v2", "Draining"))
    stays_at(1)

    for restarts in (False, True):
        report("Drained", version("v3", "Current"), version("v3", "Current"), version("v2", "Drained"))
        stays_at(0)
        generation = space.generation(name="orders-v2")
        wait_for("the pods to go", lambda: space.read("Pod", "")["items"] == [])
        exporter[BACKLOG] = 40
        if restarts:
            restart()
        stays_at(0)
        assert (space.generation(name="orders-v2"), space.read("Pod", "")["items"]) == (generation, [])
        exporter[BACKLOG] = None
        report("Current", version("v2", "Current"), version("v2", "Current"), version("v3", "Draining"))
        stays_at(1)


@pytest.mark.parametrize("where", ["label", "annotation"])
def test_a_state_on_the_workload(space, daemon, where):
    def set_state(state, **spec):
        space.patch(
            "Deployment", "web", {"metadata": {f"{where}s": {"example.com/state": state}}, "spec": spec}
        )

    space.create(replicas=0)
    set_state("Live")
    keys = f'write = true\nstate.{where} = "example.com/state"\nwhen = {{ live.min = 3, retired.max = 0 }}'
    daemon.start(space.header("1h") + space.target(more=keys, load="vector(0)"))
    space.wait_for(daemon, 3)
    set_state("retired", replicas=0)
    daemon.wait_for_target(f"{space.name}/web", current=0, desired=0, state="retired")
    assert daemon.metric(space.series("writes_total")) == 1
    set_state("LIVE")
    space.wait_for(daemon, 3)


def test_the_example_of_a_fleet(space, daemon, exporter):
    start = time.time()
    space.create(labels={"autoscale": "requests"})
    space.create(name="other")
    for name in ("web", "other"):
        exporter[f'http_requests_total{{namespace="{space.name}",deployment="{name}",pod="a"}}'] = (
            lambda: (time.time() - start) * 9e6
        )
    daemon.start(space.example("deployments.toml"))
    space.wait_for(daemon, 50)
    assert list(daemon.targets()) == [f"{space.name}/web"]
