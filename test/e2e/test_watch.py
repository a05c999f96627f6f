"""Finding workloads, and keeping up with them."""

import json
import re
import sys

import pytest
from rig.process import wait_for
from rig.prometheus import Prometheus
from settings import fault, trimtab

FLEET = 'workloads = { kind = "Deployment", selector = "tier in (web, api)" }'
WEB = {"tier": "web"}


def test_targets_come_and_go_and_are_joined_on_labels(space, daemon, exporter):
    exporter.update({'load{queue="mail"}': 300, 'load{queue="bills"}': 700})
    space.create(name="a", labels=WEB | {"example.com/queue": "mail"})
    space.create(name="b", labels={"example.com/queue": "bills"})
    space.create(name="c", labels=WEB)
    keys = 'write = true\neach.labels = { queue = "example.com/queue" }'
    daemon.start(space.header() + space.target(FLEET, keys, load="load") + "on_empty = 0")
    space.wait_for(daemon, 3, name="a")
    assert set(daemon.targets()) == {f"{space.name}/a", f"{space.name}/c"}
    assert 'no label "example.com/queue"' in daemon.target(f"{space.name}/c")["explanation"]

    space.kubectl("label", "deployment/b", "tier=api")
    space.wait_for(daemon, 7, name="b")
    space.kubectl("label", "deployment/a", "tier-")
    space.kubectl("delete", "deployment/c")
    wait_for("two to go", lambda: list(daemon.targets()) == [f"{space.name}/b"])


def test_a_named_target_takes_its_workload_from_a_fleet(space, daemon):
    space.create(labels=WEB)
    named = space.target('name = "front"\nworkload = "Deployment/web"', load="vector(500)")
    daemon.start(space.header() + space.target(FLEET, load="vector(900)") + named)
    daemon.wait_for_target(f"{space.name}/front", current=5, workload="Deployment/web")
    assert list(daemon.targets()) == [f"{space.name}/front"]
    assert trimtab("manifests", "-c", daemon.config, "--for", "hpa").stdout.count("scaleTargetRef") == 1

    space.kubectl("delete", "deployment/web")
    daemon.wait_for_log("current: empty: the cluster has no such workload")
    space.create(labels=WEB)
    wait_for("its count back", lambda: space.replicas() == 5)


def test_annotations(space, daemon):
    written = {
        "floor": {"trimtab/min": "8"},
        "ceiling": {"trimtab/max": "2"},
        "greedy": {"trimtab/max": "900", "trimtab/per-replica.load": "0.5"},
        "strong": {"trimtab/per-replica.load": "125"},
        "typo": {"trimtab/min": "<b>many"},
    }
    for name, annotations in written.items():
        space.create(name=name, labels=WEB, annotations=annotations)
    daemon.start(space.header() + space.target(FLEET, load="vector(500)"))
    for name, replicas in {"floor": 8, "ceiling": 2, "greedy": 50, "strong": 4, "typo": 5}.items():
        space.wait_for(daemon, replicas, name=name)
    assert [daemon.metric(space.series("annotation_errors", name)) for name in written] == [0, 0, 1, 0, 1]
    space.wait_for_event("InvalidAnnotation", 'trimtab/min: "<b>many" is not a whole number', "typo")
    assert "<b>many" not in daemon.get(f"/?namespace={space.name}&name=typo").text

    space.annotate({"trimtab/min": "eight"}, "floor")
    space.wait_for_event("InvalidAnnotation", "eight", "floor")
    daemon.wait_cycles(2)
    assert space.replicas(name="floor") == 8
    space.annotate({"trimtab/min": None}, "floor")
    assert space.wait_for(daemon, 5, name="floor")["annotation_errors"] == []


def test_any_kind_with_a_scale(space, relay, daemon):
    space.create("Widget", spec={"pool": {"size": 2}}, replicas=99)
    kinds = {
        "Widget.example.com": "web",
        "Gadget.example.com": "absent",
        "WorkerDeployment.temporal.io": "plain",
    }
    daemon.start(
        space.header()
        + "".join(
            space.target(f'workload = "{kind}/{name}"', load="vector(500)") for kind, name in kinds.items()
        )
    )
    space.wait_for(daemon, 5, "Widget")
    assert space.read("Widget")["spec"]["replicas"] == 99
    assert "the cluster has no such kind" in daemon.target(f"{space.name}/absent")["explanation"]
    assert "it has no /scale" in daemon.target(f"{space.name}/plain")["explanation"]


def test_one_stream_for_a_kind_through_pages_and_reloads(space, relay, daemon):
    for index in range(260):
        space.create("Rollout", f"web-{index}", 3)
    fleet = space.target('workloads.kind = "Rollout"', "", load="vector(300)")
    named = [space.target(f'workload = "Rollout/web-{index}"', "", load="vector(300)") for index in range(3)]
    daemon.start(space.header("5s") + fleet + named[0] + named[1])
    wait_for("all of them", lambda: [each["current"] for each in daemon.targets().values()] == [3] * 260)
    daemon.configure(space.header("5s") + fleet + "".join(named))
    daemon.wait_for_log("reloaded")
    daemon.wait_cycles(1)
    assert len(relay.paths("GET", "/rollouts?limit=100")) == 3
    assert len(relay.paths("GET", "continue=")) == 2
    assert len(relay.paths("GET", "watch=true")) == 1


def test_a_lost_watch_is_a_fault_and_is_resumed(space, relay, daemon, exporter):
    def line(kind, **body):
        return json.dumps({"type": kind, "object": body}) + "\n"

    def watches():
        return relay.paths("GET", "deployments?watch=true")

    def lose(answer, message):
        relay.intercept = lambda method, path: answer if "deployments?" in path else None
        relay.end_watches()
        daemon.wait_for_log(message)

    exporter["load"] = 500
    for name in ("web", "doomed"):
        space.create(name=name, replicas=5, labels=WEB)
    daemon.start(space.header() + space.target(FLEET))
    path = f"{space.name}/web"
    daemon.wait_for_target(path, current=5, breaker="closed")

    lose((429, "Slow down", {"Retry-After": "1"}), "cannot watch the kind Deployment: HTTP 429: Slow down")
    daemon.wait_for_target(path, breaker="open")
    exporter["load"] = 100
    space.kubectl("scale", "deployment/web", "--replicas=6")
    space.kubectl("delete", "deployment/doomed")
    target = daemon.wait_for_target(path, recommended=1)
    assert (target["current"], target["desired"], fault(target, "current")) == (5, 5, "unreachable")
    assert len(daemon.targets()) == 2
    assert daemon.metric('trimtab_watch_errors_total{kind="Deployment"}') >= 1
    relay.intercept = lambda method, path: None
    space.wait_for(daemon, 1)
    assert list(daemon.targets()) == [path]
    assert len(relay.paths("GET", "deployments?limit=")) == 1

    space.create(name="missed", labels=WEB)
    daemon.wait_for_target(f"{space.name}/missed", current=1)
    answers = [
        line("ERROR", code=410, message="too old"),
        line("BOOKMARK", metadata={"resourceVersion": "a b"}),
    ]

    def answer(method, path):
        if "deployments?watch" in path and answers:
            space.cluster.send("DELETE", space.path("Deployment", "missed"))
            return 200, answers.pop(), {}

    relay.intercept = answer
    relay.end_watches()
    wait_for("a new list", lambda: list(daemon.targets()) == [path])
    assert any("resourceVersion=a%20b" in each for each in watches())
    assert len(relay.paths("GET", "deployments?limit=")) == 2
    daemon.wait_for_target(path, current=1, breaker="closed")


def test_a_stalled_watch_is_found_out_by_a_write(space, relay, daemon, exporter):
    space.create(replicas=5)
    exporter["load"] = 500
    daemon.start(space.header() + space.target())
    daemon.wait_for_target(f"{space.name}/web", current=5, breaker="closed")
    relay.stall_watches()
    space.kubectl("scale", "deployment/web", "--replicas=1")
    exporter["load"] = 600
    daemon.wait_for_log("the watch has stopped reporting changes")
    space.wait_for(daemon, 6)


PLUGIN = """
import json, os, pathlib, sys
request = json.loads(os.environ["KUBERNETES_EXEC_INFO"])
assert request["spec"]["cluster"]["server"].startswith("https://127.0.0.1") and sys.argv[1] == "$a b"
tokens = pathlib.Path(os.environ["TOKENS"])
first, *rest = tokens.read_text().split() or sys.exit("please log in")
tokens.write_text(" ".join(rest))
print(json.dumps({"apiVersion": request["apiVersion"], "kind": "ExecCredential", "status": {"token": first}}))
"""


def test_an_exec_plugin(space, daemon, token, tmp_path):
    (tmp_path / "login").write_text(f"#!{sys.executable}{PLUGIN}")
    (tmp_path / "login").chmod(0o755)
    (tmp_path / "tokens").write_text("")
    plugin = {
        "apiVersion": "client.authentication.k8s.io/v1",
        "command": "./login",
        "args": ["$a b"],
        "env": [{"name": "TOKENS", "value": str(tmp_path / "tokens")}],
        "provideClusterInfo": True,
    }
    space.cluster.write_kubeconfig(space.kubeconfig, {"exec": plugin})
    space.create()
    daemon.start(space.header() + space.target(load="vector(500)"))
    daemon.wait_for_log("it ended with status 1: please log in")
    (tmp_path / "new").write_text(f"revoked-secret {token} spare")
    (tmp_path / "new").replace(tmp_path / "tokens")
    space.wait_for(daemon, 5)
    assert (tmp_path / "tokens").read_text() == "spare"
    assert token not in daemon.process.log() and "revoked-secret" not in daemon.process.log()


def test_commands_that_look_once(space, daemon, exporter):
    space.create("StatefulSet", replicas=2, labels=WEB, annotations={"trimtab/per-replica.load": "50"})
    exporter["load"] = 400
    space.prometheus.wait_for("load offset 3s")
    daemon.configure(space.header() + space.target(FLEET.replace("Deployment", "StatefulSet")))
    checked = trimtab("check", "-c", daemon.config, "--live")
    assert (checked.returncode, "up from 2 to 8" in checked.stdout) == (0, True), checked
    assert 'kind: "StatefulSet"' in trimtab("manifests", "-c", daemon.config, "--for", "hpa").stdout
    replayed = trimtab("replay", "-c", daemon.config, "--from", "now-30s", "--format", "csv")
    assert replayed.stdout.endswith(f"{space.name}/web,8,8,closed,signal\n"), replayed
    assert space.replicas("StatefulSet") == 2

    space.cluster.write_kubeconfig(space.kubeconfig, {"token": "wrong"})
    for command in (["check", "--live"], ["manifests", "--for", "hpa"], ["replay", "--from", "now-30s"]):
        result = trimtab(*command, "-c", daemon.config)
        assert (result.returncode, "HTTP 401" in result.stderr) == (1, True), result
    space.kubeconfig.unlink()
    assert "No such file" in trimtab("run", "-c", daemon.config).stderr


@pytest.fixture
def scraping_the_daemon(space, daemon):
    space.prometheus = Prometheus(daemon.folder / "prometheus", {"trimtab": daemon.port})
    yield
    space.prometheus.kill()


def test_a_restart_reads_its_own_gauge_back(space, daemon, scraping_the_daemon):
    space.create(replicas=15)
    # The past ends up to two cycles before a start. Without a selector, it could be another cluster's.
    daemon.start(
        space.header("5s", """prometheus.selector = 'job!=""'""")
        + space.target(more="write = true\nscale_up.replicas = 1", window="10m", load="vector(300)")
    )
    space.prometheus.wait_for("trimtab_current_replicas offset 11s == 15")
    # A failed scrape would leave a gap in the gauge, which the daemon fills with the present count.
    space.prometheus.stop_scraping()
    daemon.process.child.terminate()
    daemon.process.child.wait()
    space.kubectl("scale", "deployment/web", "--replicas=1")
    daemon.start()
    space.wait_for(daemon, 15)
    assert not re.search(r"down from", daemon.process.log())
