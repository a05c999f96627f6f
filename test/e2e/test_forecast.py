"""The forecast, on a week of history in a real Prometheus."""

import json
import re
import time

import pytest
from cadvisor import Cadvisor
from rig import web
from rig.process import output, wait_for
from rig.prometheus import Exporter, Prometheus
from settings import header, trimtab

DAY = 24 * 60
# The burst is due in so many minutes. With a start-up of STARTUP, it is in sight for as long as a test takes.
BURST_IN, STARTUP = 12, "20m"


def backfill(folder, values_of):
    """`values_of` gives the series and their values for a minute. Those are counted from now."""
    now = int(time.time()) // 60 * 60
    series = {}
    for minute in range(-8 * DAY, 0):
        for name, value in values_of(minute).items():
            series.setdefault(name, []).append(f"{name} {value} {now + 60 * minute}\n")
    folder.mkdir()
    (folder / "history").write_text("".join(line for lines in series.values() for line in lines) + "# EOF\n")
    blocks = ["promtool", "tsdb", "create-blocks-from", "openmetrics", "--max-block-duration=1000h"]
    output([*blocks, folder / "history", folder / "data"])


def bursty(minute, quiet):
    return 3 * quiet if 0 <= (minute - BURST_IN) % DAY < 30 else quiet


@pytest.fixture
def start_prometheus(tmp_path):
    started = []

    def start(exporter, values_of):
        backfill(tmp_path / "prometheus", values_of)
        started.append((Prometheus(tmp_path / "prometheus", {"app": exporter.server.port}, "1s"), exporter))
        return started[-1][0]

    yield start
    for prometheus, exporter in started:
        prometheus.kill()
        exporter.server.stop()


def wait_for_history(daemon, path):
    def loaded():
        target = daemon.target(path)
        return target if target and target.get("forecast", {}).get("history") == "loaded" else None

    return wait_for("the history", loaded, timeout=120)


def test_a_fleet_is_ready_before_its_daily_burst_and_repeats_no_glitch(start_prometheus, daemon, tmp_path):
    def past(minute):
        glitch = minute == BURST_IN - DAY
        return {
            'past_load{app="bursty"}': bursty(minute, 400),
            'past_load{app="calm"}': 40_000 if glitch else "NaN" if minute % DAY < 200 else 400,
        }

    exporter = Exporter()
    for app in ("bursty", "calm"):
        exporter.update({f'replicas{{app="{app}"}}': 4, f'load{{app="{app}"}}': 400})
    prometheus = start_prometheus(exporter, past)
    prometheus.wait_for("load")
    fleet = f"""
        [[target]]
        each.name = "app"
        current = "replicas"
        max = 50
        forecast.startup = "{STARTUP}"
        [[target.signal]]
        name = "load"
        query = "sum by (app) (load) or sum by (app) (past_load)"
        per_replica = 100
    """
    daemon.start(header(prometheus.url, "2s") + fleet)

    bursting, calm = (wait_for_history(daemon, f"default/{app}") for app in ("bursty", "calm"))
    assert 12 <= bursting["desired"] <= 1.5 * 12 and bursting["reason"] == "forecast"
    assert calm["desired"] == 4
    assert bursting["forecast"]["history_seconds"] > 7 * 86400 > calm["forecast"]["history_seconds"]
    labels = '{target="bursty",target_namespace="default"}'
    assert daemon.metric("trimtab_forecast_load_replicas" + labels) == 4
    # The fit leans to the high side: from 12.7 to 13.2, by how many minutes the test has taken.
    assert 12 <= daemon.metric("trimtab_forecast_peak_replicas" + labels) <= 13.5
    assert daemon.metric("trimtab_forecast_startup_seconds" + labels) == 1200
    explained = trimtab("explain", "bursty", "--url", f"http://127.0.0.1:{daemon.port}").stdout
    assert "has 7.1 days of the last week's load history" in explained

    (tmp_path / "replay.toml").write_text(
        header(prometheus.url, "15s") + fleet.replace('"replicas"', '"past_load / 100"')
    )
    flags = [
        "--config",
        tmp_path / "replay.toml",
        "--target=bursty",
        "--from=now-4m",
        "--to=now-2m",
        "--format=json",
    ]
    assert json.loads(trimtab("replay", *flags).stdout)["targets"][0]["decisions"][-1]["desired"] >= 12


def test_cpu_is_ready_before_its_daily_burst_and_a_restart_moves_no_count(
    start_prometheus, space, kubelet, daemon
):
    def past(minute):
        labels = f'target="web",target_namespace="{space.name}"'
        return {
            f'trimtab_signal_value{{signal="cpu",{labels}}}': bursty(minute, 1.8),
            f"trimtab_forecast_startup_seconds{{{labels}}}": 1200,
        }

    space.prometheus = start_prometheus(
        Cadvisor(space.cluster, space.name, cores=0.9, starting_cores=0), past
    )
    container = {"name": "main", "image": "one", "resources": {"requests": {"cpu": "500m"}}}
    template = {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [container]}}
    space.create(replicas=4, spec={"template": template})
    space.prometheus.wait_for(
        'count(irate(container_cpu_usage_seconds_total{container="main"}[5m]) > 0.2) == 4'
    )
    target = f"""
        [[target]]
        workload = "Deployment/web"
        namespace = "{space.name}"
        max = 12
        write = true
        forecast = true
        signal = [{{ name = "cpu", resource = "cpu", utilization = 0.5 }}]
    """
    daemon.start(space.header("2s") + target)

    forecast = wait_for_history(daemon, f"{space.name}/web")["forecast"]
    assert (forecast["startup_seconds"], forecast["startup_origin"]) == (1200, "measured")
    wait_for("the replicas", lambda: space.read()["status"].get("readyReplicas", 0) >= 11)
    wait_for("all of them", lambda: space.read()["status"]["readyReplicas"] == space.replicas())
    count, generation = space.replicas(), space.generation()

    daemon.process.kill()
    daemon.start(space.header("2s") + target + 'scale_down.window = "0s"')
    wait_for_history(daemon, f"{space.name}/web")
    daemon.wait_cycles(2)
    assert daemon.target(f"{space.name}/web")["desired"] == count
    assert space.generation() == generation


def test_tune_reads_prometheus_once(start_prometheus, tmp_path):
    prometheus = start_prometheus(Exporter(), lambda minute: {"load": bursty(minute * 6, 400), "replicas": 9})
    signal = 'signal = [{ name = "load", query = "load", per_replica = 100 }]'
    target = f'[[target]]\nname = "web"\ncurrent = "replicas"\nmax = 50\n{signal}'
    (tmp_path / "tune.toml").write_text(header(prometheus.url, "1m") + target)
    done = trimtab(
        "tune", "--config", tmp_path / "tune.toml", "--from=now-2d", "--to=now-5m", "--unserved=1%"
    )
    assert done.returncode == 0 and "They meet the goal" in done.stdout
    counters = web.get(prometheus.port, "/metrics").text
    assert int(re.search(r'requests_total{code="200",handler="/api/v1/query_range"} (\d+)', counters)[1]) < 30
