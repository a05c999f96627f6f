"""A Prometheus that is slow, refuses, has lost its disk, or is behind a proxy that lies."""

import gzip
import http.client
import socket
import threading
import time
from contextlib import ExitStack, closing
from datetime import datetime

import pytest
from settings import fault, fleet, header, member, scripted_fleet, target


def is_range(handler):
    return "query_range" in handler.path


def test_after_a_wiped_disk_nothing_falls_until_the_range_is_covered(daemon, own_prometheus, own_exporter):
    own_exporter.update({"replicas": 10, "requests_total": lambda: 950 * time.monotonic()})
    rate = "sum(rate(requests_total[12s]))"
    own_prometheus.wait_for(f"{rate} > 500")
    daemon.start(header(own_prometheus.url) + target("web", load=rate, window="2s") + "jump = false")
    daemon.wait_for_target("default/web", recommended=10)
    own_prometheus.wipe()
    own_prometheus.start()
    assert daemon.wait_for_target("default/web", reason="recovery_hold")["recommended"] < 10
    daemon.wait_for_target("default/web", recommended=10, reason="signal")
    assert "down from" not in daemon.process.log()


def test_targets_take_turns_at_a_prometheus_that_answers_half_of_their_queries(
    daemon, front, exporter, prometheus
):
    exporter["load"] = 400
    prometheus.wait_for("load")
    rules = "".join(target(f"t{index}", "4", f"load + 0 * {index}") + "jump = false" for index in range(300))
    daemon.start(header(front.url, "5s") + rules)
    daemon.process.wait_for(
        "closed breakers", lambda: {each["breaker"] for each in daemon.targets().values()} == {"closed"}
    )
    front.limit_to(30)
    daemon.wait_cycles(1)
    exporter["load"] = 900
    read_at = {}

    def all_have_been_read_twice():
        for name, each in daemon.targets().items():
            assert each["breaker"] in ("closed", "suspect"), each
            if fault(each) is None:
                read_at.setdefault(name, set()).add(datetime.fromisoformat(each["time"]).timestamp())
        return len(read_at) == 300 and all(len(times) > 1 for times in read_at.values())

    daemon.process.wait_for("two readings of each", all_have_been_read_twice, timeout=120)
    assert {each["desired"] for each in daemon.targets().values()} == {9}
    assert daemon.metric('trimtab_query_errors_total{fault="skipped"}') > 0
    assert front.most_under_way < 200


def test_max_concurrency_bounds_instant_and_range_queries_together(daemon, front):
    front.intercept = lambda handler: time.sleep(0.02)
    rules = "".join(target(f"t{index}", "4", f"400 + {index}") for index in range(20))
    daemon.start(header(front.url, "1m", "prometheus.max_concurrency = 3") + rules)
    assert all(fault(each) is None for each in daemon.targets().values())
    assert len(front.arrivals) >= 2 * 21 and front.most_under_way <= 3


def test_a_429_pauses_that_source_alone_for_as_long_as_it_asks(daemon, front, prometheus, exporter):
    exporter.update({"replicas": 4, "load": 400})
    rules = (
        target("web")
        + target("other").replace("'max(replicas)'", '{ query = "max(replicas)", source = "direct" }')
        + 'source = "direct"'
    )
    daemon.start(header(front.url, "200ms", f'source.direct.url = "{prometheus.url}"') + rules)
    daemon.wait_for_target("default/web", desired=4)
    refused_at = []
    front.intercept = lambda handler: refused_at.append(time.monotonic()) or handler.answer(
        429, b"", {"Retry-After": 8}
    )
    assert (
        "backing off after HTTP 429" in daemon.wait_for_target("default/web", breaker="open")["explanation"]
    )
    front.intercept = lambda handler: False
    exporter["load"] = 900
    daemon.wait_for_target("default/other", desired=9)
    daemon.wait_for_target("default/web", desired=9, breaker="closed")
    assert len([time for time in front.arrivals if refused_at[0] <= time < refused_at[0] + 8]) <= 2


def test_a_past_that_takes_many_cycles_is_read_in_the_background(daemon, front):
    may_answer = threading.Event()
    front.intercept = lambda handler: is_range(handler) and not may_answer.wait()
    daemon.start(header(front.url, "1s") + target("web", "10", "400", window="20m"))
    daemon.wait_cycles(3)
    assert daemon.target("default/web")["reason"] == "starting"
    may_answer.set()
    daemon.wait_for_target("default/web", desired=4)


def test_a_target_that_joins_a_fleet_later_gets_its_past(daemon, front, exporter, prometheus):
    exporter.update(
        {
            f"{name}{member(app)}": value
            for app in ("a", "b")
            for name, value in (("replicas", 10), ("load", 400))
        }
    )
    prometheus.wait_for(f"load{member('b')} offset 10s")

    def leave_b_out(handler):
        handler.body = handler.body.replace(b"query=replicas", b"query=replicas%7Bdeployment%3D%22a%22%7D")

    front.intercept = leave_b_out
    daemon.start(header(front.url) + fleet(window="8s"))
    assert list(daemon.targets()) == ["shop/a"]
    front.intercept = lambda handler: False
    joined = daemon.wait_for_target("shop/b", current=10)
    fallen = daemon.wait_for_target("shop/b", desired=4)
    waited = datetime.fromisoformat(fallen["time"]) - datetime.fromisoformat(joined["time"])
    assert waited.total_seconds() < 7, "it has waited for a window of its own"


@pytest.mark.parametrize("setting", ['"2m"', "false"])
def test_max_clock_skew_is_the_way_out_of_a_wrong_date(daemon, front, setting):
    front.clock_offset = 60
    daemon.start(header(front.url) + target("web", "4", "400"))
    assert "`prometheus.max_clock_skew`" in daemon.target("default/web")["explanation"]
    daemon.configure(
        header(front.url, more=f"prometheus.max_clock_skew = {setting}") + target("web", "4", "400")
    )
    daemon.wait_for_target("default/web", desired=4, breaker="closed")


def test_queries_come_compressed_only_if_that_is_set(daemon, front):
    daemon.start(header(front.url) + target("web", "4", "400"))
    assert front.encodings == {"identity"}
    daemon.configure(header(front.url, more='prometheus.compression = "gzip"') + target("web", "4", "900"))
    daemon.wait_for_target("default/web", desired=9)
    assert "gzip" in front.encodings


def scrape(daemon, accepted):
    with closing(http.client.HTTPConnection("127.0.0.1", daemon.port)) as connection:
        connection.request("GET", "/metrics", headers={"Accept-Encoding": accepted})
        reply = connection.getresponse()
        return reply.getheader("Content-Encoding"), reply.read()


def test_scrapes_are_compressed_if_that_is_set_and_accepted(daemon, scripted):
    scripted.replies = {"replicas": scripted_fleet(2000, 4), "load": scripted_fleet(2000, 400)}
    daemon.start(header(scripted.url, "1h") + fleet())
    assert scrape(daemon, "gzip")[0] is None
    daemon.configure(header(scripted.url, "1h", 'server.compression = "gzip"') + fleet())
    daemon.process.wait_for("gzip", lambda: scrape(daemon, "br, GZIP;q=0.5")[0] == "gzip")
    encoding, plain = scrape(daemon, "gzip;q=0")
    packed = scrape(daemon, "gzip")[1]
    assert encoding is None and len(packed) < len(plain) / 10
    first = b"# HELP trimtab_desired_replicas"
    assert gzip.decompress(packed).partition(first)[2] == plain.partition(first)[2] != b""


@pytest.mark.unsanitized
def test_scrapes_that_stop_reading_take_at_most_half_as_much_memory_again(daemon, scripted):
    scripted.replies = {"replicas": scripted_fleet(20_000, 4), "load": scripted_fleet(20_000, 400)}
    daemon.start(header(scripted.url, "500ms") + fleet())
    daemon.wait_cycles(3)
    before = daemon.process.megabytes()
    with ExitStack() as readers:
        for _ in range(40):
            reader = readers.enter_context(socket.create_connection(("127.0.0.1", daemon.port)))
            reader.sendall(b"GET /metrics HTTP/1.1\r\n\r\n")
            reader.recv(1)
            asked = len(scripted.requests)
            daemon.process.wait_for("another cycle", lambda: len(scripted.requests) > asked + 1)
        assert daemon.process.megabytes("VmHWM") <= 1.5 * before
        assert daemon.metric("trimtab_targets") == 20_000


def test_a_fleet_that_could_never_be_listed_is_said_to_be_unknown(daemon, prometheus, exporter, link_to):
    exporter.update({f"replicas{member('web')}": 4, f"load{member('web')}": 400})
    (link := link_to(prometheus.port)).make("cut")
    daemon.start(header(f"http://127.0.0.1:{link.port}") + fleet())
    origin = daemon.get("/api/v1/targets").json()["unknown_fleets"][0]["fleet"]
    assert origin.startswith(f"{daemon.config}:")
    for path in ("/", "/api/v1/notices?format=text", "/api/v1/targets/shop/web/desired"):
        assert f"the fleet at {origin} are not known" in daemon.get(path).text
    assert daemon.get("/api/v1/targets/shop/web/desired").status == 503
    assert daemon.metric(f'trimtab_fleet_unknown{{fleet="{origin}"}}') == 1
    link.make("sound")
    daemon.wait_for_target("shop/web", desired=4)
    assert daemon.get("/api/v1/targets/shop/other/desired").status == 404
    assert "trimtab_fleet_unknown" not in daemon.get("/metrics").text


def test_a_file_that_is_empty_for_a_moment_loses_nothing(daemon, scripted, tmp_path):
    scripted.replies = {"replicas": scripted_fleet(1, 10), "load": scripted_fleet(1, 400)}
    daemon.config = tmp_path / "folder"
    daemon.config.mkdir()
    (daemon.config / "main.toml").write_text(daemon.with_address(header(scripted.url)))
    (generated := daemon.config / "generated.toml").write_text(fleet(window="1h"))
    daemon.start()
    generated.write_text("")
    daemon.wait_for_log(f"{generated} is empty")
    daemon.wait_cycles(2)
    assert daemon.metric("trimtab_config_last_reload_successful") == 0
    assert daemon.get("/api/v1/targets/shop/w0/desired").json() == {"desired": 10}
    generated.write_text(fleet(window="1h"))
    daemon.wait_for_log("reloaded")
    daemon.wait_cycles(2)
    assert daemon.metric("trimtab_config_last_reload_successful") == 1
    assert "retired" not in daemon.process.log()
