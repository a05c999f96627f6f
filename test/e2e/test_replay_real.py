"""`trimtab replay` against the things that it stands for: the daemon, and the HPA controller."""

import csv
import itertools
import json
import time

from rig.process import Process, wait_for
from scripted import success
from settings import dead_url, fleet, header, load_rows, member, replay, target, trimtab

READS = 'trimtab_external_metrics_requests_total{code="200"}'


def test_a_replay_decides_as_the_daemon_did(daemon, own_prometheus, own_exporter):
    for name in ("busy", "calm"):
        own_exporter.update({"replicas" + member(name): 4, "load" + member(name): 400})
    own_prometheus.wait_for("load offset 3s")
    # With the offset, no sample can arrive after the daemon has asked for its time.
    settings = fleet("replicas offset 2s", "load offset 2s", window="4s")
    daemon.start(header(own_prometheus.url, interval="1s") + settings)
    daemon.wait_for_target("shop/busy", desired=4, reason="signal")
    live = {}

    def watch(**expected):
        targets = daemon.targets()
        for path, each in targets.items():
            live[each["time"], path] = (str(each["desired"]), each["breaker"], each["reason"])
        own_exporter["replicas" + member("busy")] = targets["shop/busy"]["desired"]
        return expected.items() <= targets["shop/busy"].items()

    for load, expected in [
        (400, {"desired": 4}),
        (1000, {"desired": 10, "current": 10}),
        (900, {"reason": "tolerance"}),
        ("NaN", {"breaker": "open"}),
        (300, {"desired": 3, "current": 3}),
        (None, {"breaker": "open"}),
        (300, {"breaker": "closed"}),
        (9000, {"desired": 20, "current": 20}),
    ]:
        own_exporter["load" + member("busy")] = load
        daemon.process.wait_for(str(expected), lambda: watch(**expected))

    period = ["--from", min(live)[0], "--to", max(live)[0]]
    result = trimtab("replay", "-c", daemon.config, *period, "--format=csv")
    replayed = {
        (row["time"], row["target"]): (row["desired"], row["breaker"], row["reason"])
        for row in csv.DictReader(result.stdout.splitlines())
    }
    assert {key: replayed.get(key) for key in live} == live, result.stderr
    assert {breaker for _, breaker, _ in live.values()} == {"closed", "suspect", "open", "recovering"}

    summary = trimtab("replay", "-c", daemon.config, *period, "--target=busy", "--format=json")
    (busy,) = json.loads(summary.stdout)["targets"]
    assert [each["count"] for each in busy["actual"]["replicas"]] == [4, 10, 3, 20]
    assert set(busy["breaker"]["seconds_by_fault"]) == {"nan", "empty", "jump"}


def test_a_long_period_is_read_in_pieces_without_a_seam(own_prometheus, tmp_path):
    sawtooth = target("web", current="vector(5)", load="vector(500 + time() % 1500)") + "jump = false"
    (tmp_path / "a.toml").write_text(header(own_prometheus.url, interval="15s") + sawtooth)
    period = ["--from=2026-01-01", "--to=2026-01-04"]  # More steps than Prometheus gives at once.
    asked = trimtab("replay", "-c", tmp_path / "a.toml", *period, "--start=5", "--format=csv")
    rows = [("time", "load"), *((at, 500 + at % 1500) for at in range(1767225600, 1767484801, 15))]
    assert asked.stdout.count("\n") == len(rows) > 11000
    assert asked.stdout == replay(tmp_path, sawtooth, rows, "--start=5", "--format=csv").stdout


def test_a_period_that_cannot_be_read_is_an_error_and_not_an_outage(scripted, tmp_path):
    scripted.history["sum(load)"] = success("matrix", [], isPartial=True)
    for url, cause in [(dead_url(), "unreachable"), (scripted.url, "partial")]:
        (tmp_path / "a.toml").write_text(header(url, interval="15s") + target("web"))
        result = trimtab("replay", "-c", tmp_path / "a.toml", "--from=2026-01-01", "--to=2026-01-02")
        assert (result.returncode, result.stdout) == (1, "")
        assert f"cannot read 2026-01-01T00:00:00Z from Prometheus: {cause}" in result.stderr


def test_a_fallback_that_prometheus_refuses_is_an_error(prometheus, tmp_path):
    settings = target("web", current="vector(1)") + 'fallback = "sum((spare"'
    (tmp_path / "a.toml").write_text(header(prometheus.url, interval="15s") + settings)
    result = trimtab("replay", "-c", tmp_path / "a.toml", "--from=now-1h")
    assert result.returncode == 1 and "parse error" in result.stderr


def stock_hpa():
    metric = {"metric": {"name": "load"}, "target": {"type": "AverageValue", "averageValue": "100"}}
    spec = {
        "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"},
        "maxReplicas": 30,
        "metrics": [{"type": "External", "external": metric}],
    }
    kind = {"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler"}
    return json.dumps({**kind, "metadata": {"name": "web"}, "spec": spec})


def test_the_model_counts_as_the_real_hpa(cluster, namespace, provider, daemon, prometheus, exporter):
    """The rig's controller runs 15 times as fast: a read a second, and a window of 20 s."""
    limit, dead_band = [(2000, 6)], [(2200, 3), (2401, 3), (2250, 22)]
    dip, falls = [(500, 4), (2500, 2)], [(1200, 4), (600, 22)]
    steps = limit + dead_band + dip + falls
    rows = load_rows([load for load, reads in steps for _ in range(reads)])
    settings = target("web").replace("max = 20", "max = 30")
    modelled = json.loads(replay(daemon.folder, settings, rows, "--start=1", "--format=json").stdout)
    counts = [1] + [each["count"] for each in modelled["targets"][0]["hpa"]["replicas"]]
    assert counts == [1, 4, 8, 16, 20, 25, 12, 6]

    cluster.create_deployment(namespace, "web", 1)
    arguments = ["get", "deployment/web", f"-n={namespace}", "--watch", r'-o=jsonpath={.spec.replicas}{"\n"}']
    watch = Process(cluster.kubectl_command(*arguments), daemon.folder / "watch.log")
    try:
        watch.wait_for("the first count", watch.log)
        record = f'[[record]]\nname = "load"\nnamespace = "{namespace}"\nquery = "sum(load)"\njump = false'
        daemon.start(header(prometheus.url, more=provider.settings()) + record)
        provider.register()
        cluster.kubectl("apply", f"--namespace={namespace}", "-f", "-", stdin=stock_hpa())
        # The API server's discovery counts among the reads, so they alone do not tell that a rise is over.
        rises = {2000: 20, 2401: 25}
        for load, reads in steps:
            last_step_began = time.monotonic()
            exporter["load"] = load
            wait_for(f"a load of {load}", lambda: daemon.metric("load") == load)
            daemon.wait_for_increase(READS, 1 if (load, reads) == steps[-1] else reads)
            if load in rises:
                watch.wait_for(f"{rises[load]} replicas", lambda: watch.log().endswith(f"\n{rises[load]}\n"))
        watch.wait_for("the last count", lambda: watch.log().endswith("\n6\n"))
    finally:
        watch.kill()
    assert [int(count) for count, _ in itertools.groupby(watch.log().split())] == counts
    assert time.monotonic() - last_step_began > 18, "the window was shorter than the model's"
