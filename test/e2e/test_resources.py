"""`resource`, on a real Prometheus and control plane."""

import re

import pytest
from cadvisor import Cadvisor
from rig.process import wait_for
from rig.prometheus import Prometheus

CPU_TARGET = """
    [[target]]
    workload = "Deployment/web"
    namespace = "{}"
    max = 50
    write = true
    signal = [{{ name = "cpu", resource = "cpu", utilization = 0.5 }}]
"""


def template(image):
    container = {"name": "main", "image": image, "resources": {"requests": {"cpu": "500m"}}}
    return {"template": {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [container]}}}


@pytest.fixture
def cadvisor(space, tmp_path):
    exporter = Cadvisor(space.cluster, space.name, cores=0.95, starting_cores=2)
    space.prometheus = Prometheus(tmp_path / "prometheus", {"cadvisor": exporter.server.port}, "1s")
    yield exporter
    space.prometheus.kill()
    exporter.server.stop()


def wait_until_settled(space, replicas):
    def has_settled():
        deployment = space.read()
        counts = [deployment["status"].get(key) for key in ("replicas", "readyReplicas", "updatedReplicas")]
        is_seen = deployment["status"].get("observedGeneration") == deployment["metadata"]["generation"]
        return is_seen and counts == [replicas] * 3

    wait_for(f"{replicas} ready and updated pods", has_settled, timeout=120)


def test_cpu_goes_through_a_doubling_and_a_rollout(space, kubelet, cadvisor, daemon):
    space.create(replicas=4, spec=template("one"))
    wait_until_settled(space, 4)
    space.prometheus.wait_for(
        'count(irate(container_cpu_usage_seconds_total{container="main"}[5m]) < 0.25) == 4'
    )
    kubelet.startup = 3
    daemon.start(space.header("2s") + CPU_TARGET.format(space.name))
    daemon.wait_for_target(f"{space.name}/web", desired=4, recommended=4, breaker="closed")

    cadvisor.cores *= 2
    wait_until_settled(space, 8)
    space.patch("Deployment", "web", {"spec": template("two")})
    wait_until_settled(space, 8)
    daemon.wait_cycles(5)
    daemon.wait_for_target(f"{space.name}/web", current=8, desired=8, recommended=8, breaker="closed")
    assert max(map(int, re.findall(r"up from \d+ to (\d+)", daemon.process.log()))) == 8


def test_the_missing_right_is_named_and_other_targets_go_on(space, exporter, daemon):
    space.kubectl("create", "serviceaccount", "blind")
    space.kubectl("create", "role", "blind", "--verb=list,watch", "--resource=deployments")
    space.kubectl("create", "rolebinding", "blind", "--role=blind", f"--serviceaccount={space.name}:blind")
    token = space.kubectl("create", "token", "blind").strip()
    space.cluster.write_kubeconfig(space.kubeconfig, {"token": token})
    for name in ("web", "other"):
        space.create(name=name, replicas=2)
    exporter["load"] = 500
    on_cpu = CPU_TARGET.format(space.name).replace("write = true", "")
    daemon.start(space.header() + on_cpu + space.target('workload = "Deployment/other"', more=""))

    daemon.wait_for_target(f"{space.name}/other", desired=5, breaker="closed")
    held = daemon.wait_for_target(f"{space.name}/web", desired=2, breaker="open")
    assert f"lacks the rights to list and watch pods in the namespace {space.name}" in held["explanation"]
