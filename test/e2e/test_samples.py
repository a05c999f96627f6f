"""Replies that are partial, and ranges that hold too few samples."""

import pytest
from scripted import vector
from settings import header, load_rows, replay, target, trimtab

LOST_STORE = ["receive series from 10.0.0.7:10901: connection refused"]


def test_a_partial_total_is_a_lower_bound(daemon, scripted):
    scripted.replies = {"max(replicas)": vector(4), "sum(load)": vector(100, warnings=LOST_STORE)}
    daemon.start(header(scripted.url) + target("web"))
    daemon.wait_for_target("default/web", desired=4, breaker="open")
    scripted.replies["sum(load)"] = vector(900, warnings=LOST_STORE)
    raised = daemon.wait_for_target("default/web", desired=9, breaker="open")
    assert "partial" in raised["explanation"]


@pytest.mark.parametrize(
    "warning,is_fault",
    [
        ("querier: PromQL info: metric might not be a counter", False),
        ("3 more warning annotations omitted", False),
        ("the cold store is asleep", False),
        ('PromQL warning: encountered a mix of histograms and floats for metric name "load"', True),
        (LOST_STORE[0], True),
    ],
)
def test_which_warnings_are_faults(scripted, tmp_path, warning, is_fault):
    scripted.replies = {"max(replicas)": vector(4), "sum(load)": vector(400, warnings=[warning])}
    settings = header(scripted.url, "5s", 'prometheus.ignore_warnings = ["cold store"]') + target("web")
    (tmp_path / "a.toml").write_text(settings)
    result = trimtab("check", "--live", "--config", tmp_path / "a.toml")
    assert (result.returncode, "partial" in result.stdout) == (is_fault, is_fault)


def test_check_warns_of_a_range_that_is_too_short(prometheus, tmp_path):
    def complaints(length, more=""):
        settings = header(prometheus.url, "5s", more) + target("web", "4", f"max(rate(up[{length}]))")
        (tmp_path / "a.toml").write_text(settings)
        return trimtab("check", "--live", "--config", tmp_path / "a.toml").stderr

    prometheus.wait_for("up offset 2s")
    assert "warning: the range of up[400ms] is too short" in complaints("400ms")
    assert "a sample about every 1m" in complaints("1m", 'prometheus.scrape_interval = "1m"')
    assert "warning" not in complaints("2m", 'prometheus.scrape_interval = "1m"')


def test_an_unclosed_bracket_fails_check_but_stops_no_other_target(daemon, scripted):
    scripted.replies = {"max(replicas)": vector(4), "sum(load)": vector(900), "sum(load": vector()}
    daemon.start(header(scripted.url) + target("web") + target("broken", load="sum(load"))
    daemon.wait_for_target("default/web", desired=9)
    daemon.wait_for_log("`query`: the ( is never closed")
    result = trimtab("check", "--config", daemon.config)
    assert result.returncode == 1 and "`query`: the ( is never closed" in result.stderr


def test_a_replay_takes_a_model(tmp_path):
    (tmp_path / "model.toml").write_text('capacity = 100\nsignals.load = "utilization"\n')
    level = (
        target("web")
        .replace("per_replica = 100", "setpoint = 0.5")
        .replace("max = 20", "max = 99\nready = 'r'")
    )
    rows = [("time", "offered"), *load_rows([490] * 40 + [990] * 80)[1:]]
    flags = ["--start=10", f"--model={tmp_path}/model.toml"]
    counts = [
        int(row.split(",")[3])
        for row in replay(tmp_path, level, rows, "--format=csv", *flags).stdout.split()[1:]
    ]
    assert (counts[39], max(counts), counts[-1]) == (10, 20, 20)
    assert "stock HPA" not in replay(tmp_path, level, rows, *flags).stdout
