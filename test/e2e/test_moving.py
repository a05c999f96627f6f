"""From a real HPA to Trimtab and back, as docs/from-keda.md has it. A second daemon is the adapter."""

import json
import re
import shlex

import pytest
import yaml
from rig.process import ROOT
from settings import header, trimtab

HPA_READS = 'trimtab_external_metrics_requests_total{code="200"}'
ADAPTER = """
rules:
  external:
    - seriesQuery: 'load{namespace!=""}'
      resources: {overrides: {namespace: {resource: namespace}}}
      name: {as: requests}
      metricsQuery: sum(<<.Series>>{<<.LabelMatchers>>}) by (<<.GroupBy>>)
"""


def hpa(namespace, name):
    metric = {"metric": {"name": "requests"}, "target": {"type": "AverageValue", "averageValue": "100"}}
    behavior = {
        "scaleUp": {"policies": [{"type": "Percent", "value": 100, "periodSeconds": 1}]},
        "scaleDown": {"stabilizationWindowSeconds": 2},
    }
    return {
        "apiVersion": "autoscaling/v2",
        "kind": "HorizontalPodAutoscaler",
        "metadata": {"name": name, "namespace": namespace},
        "spec": {
            "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": name},
            "minReplicas": 2,
            "maxReplicas": 20,
            "metrics": [{"type": "External", "external": metric}],
            "behavior": behavior,
        },
    }


class Site:
    def __init__(self, team, daemon, adapter, exporter):
        self.team, self.space, self.daemon, self.adapter, self.exporter = (
            team,
            team.space,
            daemon,
            adapter,
            exporter,
        )

    def offer(self, load):
        """Until both autoscalers have had time to act on it."""
        self.exporter[f'load{{namespace="{self.space.name}"}}'] = load
        served = re.compile(rf'^requests{{.*namespace="{self.space.name}".*}} {load}$', re.M)
        self.adapter.process.wait_for("the load", lambda: served.search(self.adapter.get("/metrics").text))
        self.daemon.wait_cycles(2)

    def let_both_act(self):
        """For longer than their windows."""
        self.adapter.wait_for_increase(HPA_READS, 4)
        self.daemon.wait_cycles(2)


@pytest.fixture
def site(team, provider, daemon, second_daemon, exporter, tmp_path):
    (tmp_path / "adapter.yaml").write_text(ADAPTER)
    records = trimtab("import", "--format=toml", tmp_path / "adapter.yaml").stdout.partition("[[record]]")[2]
    second_daemon.start(
        header(team.space.prometheus.url, more=provider.settings()) + "[[record]]\njump = false" + records
    )
    provider.register()
    daemon.start(team.settings())
    return Site(team, daemon, second_daemon, exporter)


def test_an_imported_hpa_ends_at_the_counts_of_the_real_one(site, team, space, daemon, tmp_path):
    for name in ("real", "ours"):
        space.create(name=name, replicas=4)
    site.offer(400)
    team.kubectl("apply", "-f", "-", stdin=json.dumps(hpa(space.name, "real")))
    (tmp_path / "hpa.yaml").write_text(yaml.safe_dump(hpa(space.name, "ours")))
    team.kubectl(
        "apply", "-f", "-", stdin=trimtab("import", tmp_path / "hpa.yaml", tmp_path / "adapter.yaml").stdout
    )
    team.set_mode("Write", "ours")
    for load, replicas in ((1000, 10), (1080, 10), (1500, 15), (1380, 15), (500, 5), (3000, 20), (50, 2)):
        site.offer(load)
        daemon.process.wait_for(
            f"the HPA at {replicas}", lambda wanted=replicas: space.replicas(name="real") == wanted
        )
        space.wait_for(daemon, replicas, name="ours")
        site.let_both_act()
        assert (space.replicas(name="real"), space.replicas(name="ours")) == (replicas, replicas), load


def steps_of(heading):
    """The guide's commands for an HPA, each as arguments of kubectl."""
    section = (ROOT / "docs/from-keda.md").read_text().partition(f"\n## {heading}\n")[2]
    lines = re.search(r"```sh\n(.*?)```", section, re.S)[1].splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines]


def test_the_guides_cut_over_and_its_way_back_move_no_count(site, team, space, daemon, tmp_path):
    space.create(name="checkout", replicas=10)
    site.offer(1000)
    original = tmp_path / "original.yaml"
    original.write_text(yaml.safe_dump(hpa(space.name, "checkout")))
    team.kubectl("apply", "-f", original)
    imported = trimtab(
        "import", "--cluster", "-n", space.name, f"--kubeconfig={team.kubeconfig}", tmp_path / "adapter.yaml"
    )
    assert imported.returncode == 0, imported.stderr
    team.kubectl("apply", "-f", "-", stdin=imported.stdout)
    site.offer(1060)
    assert "shadow" in team.wait_for_status(daemon, "checkout", desiredReplicas=10, currentReplicas=10)
    assert space.events("BreakerClosed", "checkout") == []

    def follow(heading):
        generation = space.generation(name="checkout")
        for step in steps_of(heading):
            team.kubectl(*(original if word == "original.yaml" else word for word in step))
            daemon.wait_cycles(6)
        return generation

    generation = follow("Cut over")
    team.wait_for_status(daemon, "checkout", Ready="InForce")
    assert (space.generation(name="checkout"), space.read("HorizontalPodAutoscaler", "")["items"]) == (
        generation,
        [],
    )
    site.offer(1500)
    space.wait_for(daemon, 15, name="checkout")

    site.offer(1420)
    generation = follow("Go back")
    site.let_both_act()
    assert space.generation(name="checkout") == generation
    writes = daemon.metric(space.series("writes_total", "checkout"))
    site.offer(600)
    team.wait_for_status(daemon, "checkout", currentReplicas=6)
    assert writes is None and space.events("Scaled", "checkout")[-1].startswith("Scaled from 10 to 15")
