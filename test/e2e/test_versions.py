"""Bounds by version state, and the examples that need a cluster."""

import time

import pytest
from rig.process import wait_for

BACKLOG = (
    'temporal_cloud_v1_approximate_backlog_count{temporal_task_queue="orders",temporal_worker_build_id="v2"}'
)
LIMIT = 'temporal_cloud_v1_action_limit{temporal_namespace="shop"}'


def version(name, status, **more):
    return {"buildID": name, "status": status, "deployment": {"name": f"orders-{name}"}, **more}


def create_version(space, name, replicas=1):
    labels = {"temporal.io/deployment-name": "orders", "temporal.io/build-id": name}
    space.create(name=f"orders-{name}", replicas=replicas, labels=labels)


def quick_example(space):
    quick = 'write = true\nidle_after = "500ms"\nscale_down.window = "0s"'
    return space.example("temporal.toml").replace("write = true", quick).replace('"1m"', '"500ms"')


def test_the_life_of_a_temporal_version(space, daemon, exporter):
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
    create_version(space, "v2")
    exporter[LIMIT] = 500
    space.prometheus.wait_for(LIMIT)
    daemon.start(quick_example(space))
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


def test_a_stalled_feed_is_no_empty_queue(space, daemon, exporter):
    stalled_at = int((time.time() - 360) * 1000)
    backlog = BACKLOG.replace("v2", "v7")
    exporter[backlog] = f"600 {stalled_at}"
    space.prometheus.wait_for(f"{backlog} offset 5m")
    space.prometheus.wait_for('absent({__name__=~"temporal_cloud_v1_.+"} offset 1s)')
    space.create("WorkerDeployment", "orders")
    space.patch("WorkerDeployment", "orders", {"status": {"currentVersion": version("v7", "Current")}})
    create_version(space, "v7", 12)
    daemon.start(quick_example(space))
    daemon.wait_for_target(f"{space.name}/orders-v7", state="Current")
    daemon.wait_cycles(6)
    assert space.replicas(name="orders-v7") == 12
    assert "stalled" in daemon.target(f"{space.name}/orders-v7")["explanation"]

    exporter.replace({LIMIT: 500})
    space.wait_for(daemon, 1, name="orders-v7")


def test_a_migration_to_the_new_kind_and_the_scaledown_delay(space, daemon, exporter):
    def drained(seconds_ago):
        since = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - seconds_ago))
        return {"status": {"deprecatedVersions": [version("v2", "Drained", drainedSince=since)]}}

    exporter[LIMIT] = 500
    create_version(space, "v2", 2)
    space.create("TemporalWorkerDeployment", "orders")
    current = {"status": {"currentVersion": version("v2", "Current")}}
    space.patch("TemporalWorkerDeployment", "orders", current)
    daemon.start(quick_example(space))
    daemon.wait_for_target(f"{space.name}/orders-v2", state="Current")

    space.create("WorkerDeployment", "orders", spec={"sunset": {"scaledownDelay": "1h"}})
    space.patch("WorkerDeployment", "orders", drained(60))
    daemon.wait_for_target(f"{space.name}/orders-v2", state="Draining", current=1, desired=1)
    space.patch("WorkerDeployment", "orders", drained(3598))
    space.wait_for(daemon, 0, name="orders-v2", state="Drained")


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
    # Such a surge has to outlast its range.
    daemon.start(space.example("deployments.toml").replace("[1m]", "[5s]"))
    space.wait_for(daemon, 50)
    assert list(daemon.targets()) == [f"{space.name}/web"]
