"""What a new process knows."""

import time

import pytest
from rig.daemon import Daemon
from scripted import vector
from settings import fleet, header, target


@pytest.fixture
def twin(tmp_path):
    (tmp_path / "twin").mkdir()
    twin = Daemon(tmp_path / "twin")
    yield twin
    twin.process.kill()


def test_killed_in_a_window_it_agrees_with_its_twin(daemon, twin, own_prometheus, own_exporter):
    prometheus, exporter = own_prometheus, own_exporter
    exporter.update({"replicas": 10, "load": 1000})
    prometheus.wait_for("load offset 2s")
    # With the offset, no scrape is still being stored for the time that a cycle asks about.
    settings = header(prometheus.url, "1s") + target("web", "replicas offset 1s", "load offset 1s", "30s")
    twin.start(settings)
    daemon.start(settings)
    twin.wait_cycles(2)
    exporter["load"] = 400
    twin.wait_for_target("default/web", recommended=4)
    twin.wait_cycles(8)
    daemon.process.kill()
    daemon.start()

    def same_cycle():
        ours, theirs = daemon.target("default/web"), twin.target("default/web")
        return ours["time"] == theirs["time"] and (ours, theirs)

    ours, theirs = daemon.process.wait_for("a cycle of both", same_cycle)
    assert (ours["desired"], ours["reason"]) == (10, "scale_down_window")
    assert ours == theirs
    window_ends = ours["steps"][1]["until"]

    def fallen():
        ours, theirs = daemon.process.wait_for("a cycle of both", same_cycle)
        assert ours["desired"] == theirs["desired"] == (10 if ours["time"] < window_ends else 4)
        return ours["desired"] == 4

    daemon.process.wait_for("the window's end", fallen)


def test_restarted_while_prometheus_is_down_it_lowers_nothing(daemon, own_prometheus, own_exporter):
    prometheus, exporter = own_prometheus, own_exporter
    exporter.update({"replicas": 10, "load": 1000})
    prometheus.wait_for("load offset 1s")
    daemon.start(header(prometheus.url) + target("web", window="1h"))
    daemon.wait_for_target("default/web", desired=10)
    prometheus.kill()
    daemon.process.kill()
    exporter["load"] = 400
    daemon.start()
    daemon.wait_for_target("default/web", breaker="open", desired=None)
    assert daemon.get("/api/v1/targets/default/web/desired").status == 503
    prometheus.start()
    daemon.wait_for_target("default/web", breaker="closed", recommended=4, desired=10)
    assert "down from" not in daemon.process.log()


def test_history_fills_a_window_longer_than_one_piece(daemon, prometheus):
    fell_at = time.time() - 200 * 60
    load = f"400 + 600 * (time() < bool {fell_at})"
    windows = {"short": "150m", "long": "250m"}
    rules = "".join(target(name, "10", load, window) for name, window in windows.items())
    daemon.start(header(prometheus.url, "1m") + rules + target("day", "10", load, "60h"))
    decided = {path: (each["desired"], each["reason"]) for path, each in daemon.targets().items()}
    assert decided == {
        "default/short": (4, "signal"),
        "default/long": (10, "scale_down_window"),
        "default/day": (10, "scale_down_window"),
    }


def test_a_large_fleet_is_read_in_bounded_pieces(daemon, scripted):
    members = [({"namespace": "shop", "deployment": f"app{index}"}, 1) for index in range(5000)]
    scripted.replies = {"replicas": vector(*members), "load": vector(*members)}
    daemon.start(header(scripted.url, "1m") + fleet(window="30m"))
    pieces = [
        (float(each["start"]), float(each["end"]))
        for each in scripted.range_requests
        if each["query"] == "load"
    ]
    steps = [step for start, end in pieces for step in range(int(start), int(end) + 1, 60)]
    present = int(float(scripted.requests[0]["time"]))
    assert steps == list(range(present - 61 * 60, present, 60))
    assert max((end - start) / 60 + 1 for start, end in pieces) * len(members) <= 50_000


@pytest.mark.parametrize("trouble", ["refused", "hangs"])
def test_without_history_it_decides_but_nothing_falls(daemon, scripted, trouble):
    scripted.replies = {"max(replicas)": vector(10), "sum(load)": vector(400)}
    scripted.history["sum(load)"] = scripted.hang if trouble == "hangs" else "<html>"
    daemon.start(header(scripted.url, "1s") + target("web", window="1h"))
    daemon.wait_for_target("default/web", desired=10, reason="starting", breaker="closed")
    assert "starting without history" in daemon.process.log()
