"""`trimtab explain --at`, against what the running daemon said in the same cycle."""

import json
from datetime import datetime

import pytest
from rig.process import wait_for
from rig.prometheus import Prometheus
from settings import dead_url, fleet, header, member, rule, target, trimtab

# With the offset, no sample arrives after the daemon has asked for its time. The range bridges a lost scrape.
REPLICAS, LOAD = (f"last_over_time({name}[1m] offset 2s)" for name in ("replicas", "load"))
DIFFERS = "This reconstruction differs from what Trimtab published"


@pytest.fixture
def recorder(own_exporter, daemon, second_daemon, tmp_path):
    """A Prometheus that scrapes the daemons too."""
    jobs = {"load": own_exporter.server.port, "first": daemon.port, "second": second_daemon.port}
    server = Prometheus(tmp_path / "prometheus", jobs, "1s")
    yield server
    server.kill()


def explain(config, path, time, *flags):
    return trimtab("explain", "--at", time, "--config", config, path, *flags)


def explained(config, path, time, *flags):
    result = explain(config, path, time, "--format=json", *flags)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def was_recorded(recorder, decision, instances):
    """Around its cycle, Prometheus had the decision from the daemon, and gauges from so many instances."""
    own = f'target_namespace="{decision["namespace"]}",target="{decision["name"]}"'
    state = ("closed", "suspect", "open", "recovering").index(decision["breaker"])
    cycle = datetime.fromisoformat(decision["time"]).timestamp()
    recorder.wait_for(f'timestamp(up{{job="first"}}) > {cycle + 2}')
    return all(
        recorder.query(condition)
        for time in (cycle - 1, cycle, cycle + 0.999)
        for condition in [
            f"count(trimtab_breaker_state{{{own}}} @ {time} == {state}) == {instances}",
            f"count(trimtab_current_replicas{{{own}}} @ {time} == {decision['current']}) == {instances}",
            f"trimtab_desired_replicas{{{own}}} @ {time} == {decision['desired']}",
            f'trimtab_decision_info{{{own},reason="{decision["reason"]}"}} @ {time}',
        ]
    )


def recorded_decisions(daemon, recorder, *paths, instances=1, **expected):
    """For each target, one with these members."""

    def recorded():
        daemon.wait_cycles(2)
        decisions = [daemon.wait_for_target(path, **expected) for path in paths]
        return decisions if all(was_recorded(recorder, each, instances) for each in decisions) else None

    for path in paths:
        daemon.wait_for_target(path, **expected)
    return wait_for(f"a recorded cycle with {expected}", recorded, timeout=120)


def essence(decision):
    """Without what depends on the very cycle in which a change was seen, which a busy daemon may miss,
    and without the ready count, which is not recorded."""
    readings = [each for each in decision["readings"] if each["name"] != "ready"]
    members = (
        "time",
        "current",
        "desired",
        "action",
        "reason",
        "breaker",
        "min",
        "max",
        "pin",
        "frozen_until",
    )
    return (
        {key: decision[key] for key in members},
        [(each["step"], each["replicas"], each["reason"]) for each in decision["steps"]],
        [(each["name"], each["verdict"], each["value"], each["fault"]) for each in readings],
    )


def assert_as_the_daemon_said(config, decision, *flags):
    past = explained(config, f"{decision['namespace']}/{decision['name']}", decision["time"], *flags)
    assert essence(past) == essence(decision)
    assert set(past) == {*decision, "published", "assumptions"}
    assert [(each["job"], each["desired"], each["reason"], each["agrees"]) for each in past["published"]] == [
        ("first", decision["desired"], decision["reason"], True)
    ]
    return past


def test_a_scale_up_a_hold_and_an_open_breaker(daemon, recorder, own_exporter):
    own_exporter.update({"replicas" + member("busy"): 4, "load" + member("busy"): 1000})
    recorder.wait_for(LOAD)
    named = target("web", f"max({REPLICAS})", f"sum({LOAD})", window="2m") + "jump = false"
    daemon.start(header(recorder.url, "1s") + named + fleet(REPLICAS, LOAD, window="2m") + "jump = false")
    said = []
    for replicas, load, expected in [
        (4, 1000, {"current": 4, "desired": 10, "action": "up", "reason": "signal"}),
        (10, 300, {"current": 10, "desired": 10, "recommended": 3, "reason": "scale_down_window"}),
        (10, "NaN", {"desired": 10, "breaker": "open", "reason": "breaker_hold"}),
    ]:
        own_exporter.update({"replicas" + member("busy"): replicas, "load" + member("busy"): load})
        said += recorded_decisions(daemon, recorder, "default/web", "shop/busy", **expected)
    live = trimtab("explain", "shop/busy", f"--url=http://127.0.0.1:{daemon.port}").stdout.splitlines()
    daemon.process.kill()

    for decision in said:
        assert_as_the_daemon_said(daemon.config, decision)
    text = explain(daemon.config, "shop/busy", said[-1]["time"]).stdout
    assert text.splitlines()[0] == live[0] and text.splitlines()[2 : len(live)] == live[2:]
    assert f"127.0.0.1:{daemon.port} published 10 (breaker_hold, breaker open)" in text
    assert "The configuration was as it is now." in text


def test_says_which_instance_published_something_else(daemon, second_daemon, recorder):
    settings = header(recorder.url, "1s") + target("web", "vector(4)", "vector(800)")
    daemon.start(settings)
    second_daemon.start(settings.replace("max = 20", "max = 6"))
    time = recorded_decisions(daemon, recorder, "default/web", instances=2, desired=8)[0]["time"]
    published = explained(daemon.config, "web", time)["published"]
    assert [(each["job"], each["desired"], each["reason"], each["agrees"]) for each in published] == [
        ("first", 8, "signal", True),
        ("second", 6, "max_replicas", False),
    ]
    text = explain(daemon.config, "web", time).stdout
    assert text.startswith(DIFFERS) and "but the reconstruction has 8 (signal, breaker closed)" in text


def test_a_pool_and_its_variants(daemon, recorder):
    pool = """
        [[pool]]
        name = "model"
        signal = [{ name = "load", query = "vector(900)", per_replica = 100 }]
        variant = [
            { name = "cheap", max = 5, cost = 1, current = "vector(2)" },
            { name = "dear", max = 20, cost = 3, current = "vector(1)" },
        ]
    """
    daemon.start(header(recorder.url, "1s") + pool)
    (dear,) = recorded_decisions(daemon, recorder, "default/dear", current=1, desired=4)
    assert assert_as_the_daemon_said(daemon.config, dear)["pool"] == "default/model"
    whole = explained(daemon.config, "model", dear["time"])
    assert (whole["desired"], whole["variants"]) == (9, daemon.target("default/model")["variants"])
    assert [(each["desired"], each["agrees"]) for each in whole["published"]] == [(9, True)]


def test_a_watched_workload_has_the_counts_pins_and_pauses_of_the_time(space, daemon, recorder):
    space.prometheus = recorder
    space.create(replicas=4)
    path = f"{space.name}/web"
    settings = space.header("1s") + space.target('workloads.kind = "Deployment"', load="vector(600)")
    daemon.start(settings)
    said = recorded_decisions(daemon, recorder, path, current=6, reason="signal")
    space.annotate({"trimtab/pin": "9"})
    said += recorded_decisions(daemon, recorder, path, current=9, reason="pinned")
    space.annotate({"trimtab/paused": "true"})
    said += recorded_decisions(daemon, recorder, path, current=9, reason="paused")
    daemon.process.kill()

    space.patch("Deployment", "web", {"spec": {"replicas": 30}})
    for decision in said:
        assert_as_the_daemon_said(daemon.config, decision)
    assert space.replicas() == 30

    space.kubectl("delete", "deployment", "web")
    assumed = str(assert_as_the_daemon_said(daemon.config, said[0])["assumptions"])
    assert "lists no such workload" in assumed and f"{path} was a member of the only fleet" in assumed
    space.cluster.write_kubeconfig(space.kubeconfig, {}, dead_url())
    assert "Kubernetes cannot be read" in str(assert_as_the_daemon_said(daemon.config, said[0]))
    refused = explain(daemon.config, f"{space.name}/other", said[0]["time"])
    assert refused.returncode == 1 and "Kubernetes cannot be read" in refused.stderr


def test_an_autoscaler_in_a_freeze(team, space, daemon, recorder, tmp_path):
    space.prometheus = recorder
    space.create(replicas=8)
    daemon.start(team.settings(interval="1s"))
    team.apply(query="vector(800)")
    space.wait_for(daemon, 8)
    scope = [
        f"--namespace={space.name}",
        f"--config={daemon.config}",
        f"--kubeconfig={space.cluster.kubeconfig}",
    ]
    assert trimtab("freeze", "--for=10m", *scope).returncode == 0
    wait_for("the freeze", lambda: daemon.target(f"{space.name}/web")["frozen_until"])
    team.apply(query="vector(200)")
    (frozen,) = recorded_decisions(daemon, recorder, f"{space.name}/web", desired=8, reason="frozen")
    assert trimtab("thaw", *scope).returncode == 0
    space.wait_for(daemon, 2)

    without = explain(daemon.config, f"{space.name}/web", frozen["time"])
    assert without.returncode == 1 and "if it is an Autoscaler, give its YAML" in without.stderr
    (tmp_path / "web.yaml").write_text(team.kubectl("get", "autoscaler", "web", "-o", "yaml"))
    assert_as_the_daemon_said(daemon.config, frozen, "--config", tmp_path / "web.yaml")


def test_readings_that_go_by_pods_need_the_pods_of_the_time(space, kubelet, exporter, tmp_path):
    space.create(replicas=2)
    wait_for("two ready pods", lambda: space.read()["status"].get("readyReplicas") == 2, timeout=120)
    pods = space.kubectl("get", "pods", "-o=jsonpath={.items[*].metadata.name}").split()
    exporter.update({f'busy{{namespace="{space.name}",pod="{pod}"}}': 250 for pod in pods})
    busy = f'last_over_time(busy{{namespace="{space.name}"}}[1m])'
    space.prometheus.wait_for(busy.replace("[1m]", "[1m] offset 3s"))
    by_pod = 'each = { pod = "pod", namespace = "namespace" }\nper_pod = true'
    (tmp_path / "a.toml").write_text(space.header("1s") + space.target(load=busy) + by_pod)
    past = explained(tmp_path / "a.toml", f"{space.name}/web", "now")
    assert [each["value"] for each in past["readings"]] == [2, 500, 2]
    assert f"The count of {space.name}/web was what it is now" in str(past["assumptions"])

    space.kubectl("delete", "pod", pods[0], "--force")
    refused = explain(tmp_path / "a.toml", f"{space.name}/web", past["time"])
    assert refused.returncode == 1 and "of the 2 that it had, only 1" in refused.stderr


def test_takes_the_cycle_at_or_before_the_time(prometheus, tmp_path):
    step_at_three = "vector(400 + 600 * (time() >= bool 1767236400))"
    config = tmp_path / "a.toml"
    config.write_text(
        header(prometheus.url, "15s") + target("web", "vector(4)", step_at_three) + "jump = false"
    )
    for time, flags, cycle, desired in [
        ("2026-01-01T02:59:59.999Z", [], "2026-01-01T02:59:45Z", 4),
        ("1767236400", [], "2026-01-01T03:00:00Z", 10),
        ("2026-01-01 04:00:14", ["--timezone=Europe/Berlin"], "2026-01-01T03:00:00Z", 10),
    ]:
        past = explained(config, "web", time, *flags)
        assert (past["time"], past["desired"], past["published"]) == (cycle, desired, [])
        assert "none of Trimtab's own gauges" in str(past["assumptions"])


def test_fetches_one_member_of_a_fleet_whatever_its_name(front, prometheus, exporter, tmp_path):
    name = 'a"} or $1 \\ é'
    for each, load in [(json.dumps(name, ensure_ascii=False)[1:-1], 700), ("bystander", 100)]:
        exporter.update({"replicas" + member(each): 4, "load" + member(each): load})
    prometheus.wait_for(f'load{member("bystander")} offset 3s')
    replies = []
    front.intercept = lambda handler: replies.append(handler.fetch()[1]) and False
    url = f"http://127.0.0.1:{front.server.port}"
    (tmp_path / "a.toml").write_text(header(url, "1s") + fleet(REPLICAS, "last_over_time(load[1m]) # all"))
    assert explained(tmp_path / "a.toml", f"shop/{name}", "now")["desired"] == 7
    assert any(b"or $1" in reply for reply in replies) and not any(b"bystander" in reply for reply in replies)


def test_follows_another_member_of_a_fleet(own_prometheus, own_exporter, tmp_path):
    own_exporter.update({"replicas" + member("front"): 4, "load" + member("front"): 800})
    own_prometheus.wait_for("load offset 3s")
    at_least = 'at_least = { of = "shop/front", ratio = 2 }'
    follower = rule('name = "back"', "vector(1)", "vector(100)", "0s", at_least)
    (tmp_path / "a.toml").write_text(header(own_prometheus.url, "1s") + fleet(REPLICAS, LOAD) + follower)
    past = explained(tmp_path / "a.toml", "back", "now")
    assert (past["desired"], past["reason"]) == (16, "at_least")


@pytest.mark.parametrize(
    "rules, path, time, status, message",
    [
        (target("web"), "shop/wbe", "now", 1, 'has no target "shop/wbe"; it has default/web'),
        (fleet(), "shop/absent", "now", 1, "no fleet had such a target"),
        (target("web"), "web", "2020-01-01", 1, "before its data begins"),
        (target("web", current="vector(4)"), "web", "2020-01-01", 1, "before its data begins"),
        (target("web"), "web", "2120-01-01", 2, "--at: 2120-01-01T00:00:00Z is in the future"),
        (target("web"), "web", "03:00", 2, "put the date before it"),
        (target("web"), "web", "", 2, "--at"),
        (target("web", load="sum(load) by"), "web", "now", 1, "parse error"),
    ],
    ids=["target", "member", "early", "early signal", "future", "no date", "no time", "query"],
)
def test_what_cannot_be_explained(prometheus, tmp_path, rules, path, time, status, message):
    (tmp_path / "a.toml").write_text(header(prometheus.url, "15s") + rules)
    result = explain(tmp_path / "a.toml", path, time)
    assert (result.returncode, result.stdout) == (status, "") and message in result.stderr, result.stderr


def test_a_prometheus_that_is_down(tmp_path):
    (tmp_path / "a.toml").write_text(header(dead_url()) + target("web"))
    result = explain(tmp_path / "a.toml", "web", "now-8h")
    assert (result.returncode, result.stdout) == (1, "") and "from Prometheus: unreachable" in result.stderr


@pytest.mark.parametrize(
    "flags, message",
    [
        ("--at now", "--at requires --config"),
        ("--config a.toml", "--config requires --at"),
        (f"--at now --config a.toml --url {dead_url()}", "excludes"),
        ("--at now --config a.toml --timezone Mars/Olympus", "--timezone"),
    ],
    ids=["no config", "no time", "url", "zone"],
)
def test_flags_that_do_not_go_together(flags, message):
    result = trimtab("explain", "web", *flags.split())
    assert result.returncode == 2 and message in result.stderr, result.stderr
