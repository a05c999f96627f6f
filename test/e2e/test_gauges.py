"""What Prometheus, scripts and people can read from the daemon."""

import json
import socket

from rig import web
from rig.process import run
from rig.prometheus import Prometheus
from scripted import vector
from settings import dead_url, fleet, header, target

WEB = '{target="web",target_namespace="default"}'


def assert_promtool_is_content(daemon):
    checked = run(["promtool", "check", "metrics"], daemon.get("/metrics").text)
    assert (checked.returncode, checked.stdout + checked.stderr) == (0, "")


def test_no_gap_when_steady_or_on_bad_data(daemon, prometheus, exporter, tmp_path):
    exporter.update({"replicas": 4, "load": 600})
    prometheus.wait_for("load offset 1s")
    daemon.start(header(prometheus.url, "200ms", "") + target("web", more='settle = "2s"'))
    daemon.wait_for_target("default/web", desired=6)
    recorder = Prometheus(tmp_path / "recorder", {"trimtab": daemon.port}, scrape_interval="1s")
    try:
        recorder.wait_for("up == 1")
        daemon.wait_cycles(100)
        for bad in ("NaN", None, -1):
            exporter["load"] = bad
            daemon.wait_cycles(15)
        recorder.wait_for("trimtab_breaker_state == 2")
        assert_promtool_is_content(daemon)
        exporter["load"] = 600
        recorder.wait_for("trimtab_breaker_state == 0")
        names = "up|trimtab_desired_replicas|trimtab_current_replicas|trimtab_desired_ratio"
        recorded = {
            each["metric"]["__name__"]: each["values"]
            for each in recorder.query(f'{{__name__=~"{names}"}}[1h]')
        }
    finally:
        recorder.kill()

    scrapes = [time for time, _ in recorded["up"]]
    assert len(scrapes) >= 25
    for name, value in zip(names.split("|"), ("1", "6", "4", "1.5")):
        assert recorded[name][: len(scrapes) - 1] == [[time, value] for time in scrapes[:-1]], name


def test_log_has_changes_and_nothing_steady(daemon, scripted):
    scripted.replies = {"max(replicas)": vector(4), "sum(load)": vector(400)}
    daemon.start(header(scripted.url, "1s", 'log.format = "json"') + target("web"))
    daemon.wait_cycles(3)
    scripted.replies["sum(load)"] = vector(700)
    daemon.wait_for_target("default/web", desired=7)
    scripted.replies["max(replicas)"] = vector(7)
    daemon.wait_for_target("default/web", current=7)
    scripted.replies["sum(load)"] = vector("NaN")
    daemon.wait_for_target("default/web", breaker="open")
    daemon.wait_cycles(2)

    lines = [json.loads(line) for line in daemon.process.log().splitlines()]
    assert [
        (line["level"], line["current"], line["desired"], line["breaker"])
        for line in lines
        if "target" in line
    ] == [
        ("info", 4, 7, "closed"),
        ("info", 7, 7, "closed"),
        ("warn", 7, 7, "suspect"),
        ("warn", 7, 7, "open"),
    ]
    assert lines[2]["msg"] == "default/web: up from 4 to 7, because load is 700, at 100 per replica"
    assert len(lines) == 6


def test_routes(daemon, prometheus):
    daemon.start(header(prometheus.url) + target("web", "4", "550") + target("lost", "absent_series", "100"))
    daemon.wait_for_target("default/web", current=4, desired=6, breaker="closed", reason="signal")
    assert daemon.get("/api/v1/targets/default/web/desired").json() == {"desired": 6}
    assert daemon.get("/api/v1/targets/default/lost/desired").status == 503
    assert daemon.get("/api/v1/targets/default/other/desired").status == 404
    assert list(daemon.targets()) == ["default/lost", "default/web"]
    assert daemon.get("/metrics").content_type == "text/plain; version=0.0.4; charset=utf-8"
    assert daemon.metric("trimtab_desired_ratio" + WEB) == 1.5
    assert daemon.metric("trimtab_desired_replicas" + WEB.replace("web", "lost")) is None
    assert "up from 4 to 6" in daemon.get("/").text

    connection = web.Connection(daemon.port)
    assert connection.request("/metrics", method="HEAD").text == ""
    assert connection.request("/metrics", method="POST").status == 405
    assert connection.request("/healthz?verbose").status == 200


def test_ready_and_healthy_without_prometheus(daemon):
    daemon.start(header(dead_url(), "100ms") + target("web"))
    daemon.wait_for_target("default/web", breaker="open", desired=None, reason="current_unknown")
    assert daemon.get("/healthz").status == 200
    assert daemon.metric('trimtab_query_errors_total{fault="unreachable"}') >= 6
    assert_promtool_is_content(daemon)


def test_odd_names_stay_text(daemon, scripted):
    name = 'a"b\\c\nd/é <b>'
    labels = {"namespace": "shop", "deployment": name}
    scripted.replies = {"replicas": vector((labels, 1)), "load": vector((labels, 200))}
    daemon.start(header(scripted.url) + fleet())
    assert list(daemon.targets()) == ["shop/" + name]
    assert daemon.get("/api/v1/targets/shop/a%22b%5Cc%0Ad%2F%C3%A9%20%3Cb%3E/desired").json() == {
        "desired": 2
    }
    assert (
        daemon.metric('trimtab_desired_replicas{target="a\\"b\\\\c\\nd/é <b>",target_namespace="shop"}') == 2
    )
    assert_promtool_is_content(daemon)
    assert 'shop/a"b\\c\\x0ad/é <b>: up from 1 to 2' in daemon.process.log()


def test_malformed_requests_are_refused_and_idle_clients_block_nobody(daemon):
    daemon.start(header(dead_url()))
    idle = [socket.create_connection(("127.0.0.1", daemon.port)) for _ in range(20)]
    for request, status in [
        (b"nonsense\r\n\r\n", b" 400 "),
        (b"GET / HTTP/1.1\r\nX: " + b"x" * (60 * 1024) + b"\r\n\r\n", b" 431 "),
        (b"GET / HTTP/1.1\r\nContent-Length: 99999999\r\n\r\n", b" 413 "),
        (
            b"GET / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nX: " + b"x" * 70_000 + b"\r\n\r\n",
            b" 413 ",
        ),
    ]:
        with socket.create_connection(("127.0.0.1", daemon.port), timeout=30) as client:
            client.sendall(request)
            assert status in client.recv(100)
    assert daemon.get("/healthz").status == 200
    for client in idle:
        client.close()
