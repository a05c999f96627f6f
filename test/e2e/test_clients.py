"""Clients that are slow, idle or half there, and replies that come in pieces."""

import json
import re
import socket
from contextlib import ExitStack, closing, suppress

import pytest
from rig import pki, web
from rig.process import output
from rig.prometheus import Prometheus
from rig.provider import API
from scripted import vector
from settings import dead_url, fleet, header, scripted_fleet, target, trimtab

DESCRIPTORS = 128
FLEET = 10_000
GET = b"GET %s HTTP/1.1\r\nHost: localhost\r\n\r\n"


@pytest.fixture
def crowd(daemon):
    """Opens more connections than the daemon may have descriptors, which say something and never read."""
    daemon.wrapper = ["prlimit", f"--nofile={DESCRIPTORS}"]
    with ExitStack() as sockets:

        def gather(port, saying):
            for _ in range(DESCRIPTORS + 20):
                client = sockets.enter_context(socket.socket())
                client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
                client.connect(("127.0.0.1", port))
                with suppress(ConnectionError):
                    client.sendall(saying)

        yield gather


def start_with_a_large_fleet(daemon, scripted):
    scripted.replies = {"replicas": scripted_fleet(FLEET, 4), "load": scripted_fleet(FLEET, 400)}
    daemon.start(header(scripted.url, "1h") + fleet())


def count_gauges(text):
    return text.count("\ntrimtab_signal_value{")


def test_a_crowd_starves_neither_a_scrape_nor_the_queries(daemon, scripted, crowd):
    start_with_a_large_fleet(daemon, scripted)
    with closing(web.Connection(daemon.port)) as regular:
        assert regular.request("/healthz").status == 200
        for saying in (b"", b"GET /metrics HT"):
            crowd(daemon.port, saying)
            assert count_gauges(regular.request("/metrics").text) == FLEET
    for path in (b"/healthz", b"/api/v1/targets"):
        crowd(daemon.port, GET % path)
        assert count_gauges(daemon.get("/metrics").text) == FLEET
    assert daemon.process.descriptors() < DESCRIPTORS / 2


def test_a_scrape_that_is_under_way_outlasts_clients_that_never_read(daemon, scripted):
    start_with_a_large_fleet(daemon, scripted)
    with ExitStack() as stack:
        connections = [stack.enter_context(closing(web.Connection(daemon.port))).http for _ in range(100)]
        replies = []
        for connection in connections:
            connection.request("GET", "/metrics")
            replies.append(connection.getresponse())
        assert count_gauges(replies[0].read().decode()) == FLEET


def test_a_crowd_on_both_ports_does_not_starve_the_hpa(daemon, scripted, crowd, cluster, provider):
    scripted.replies = {"max(replicas)": vector(4), "sum(load)": vector(400)}
    daemon.start(provider.settings() + header(scripted.url) + target("web"))
    provider.register()
    start_of_a_handshake = b"\x16\x03\x01\x02\x00\x01"
    for port, saying in [(provider.port, b""), (provider.port, start_of_a_handshake), (daemon.port, b"")]:
        crowd(port, saying)
    scripted.replies["sum(load)"] = vector(700)
    daemon.wait_for_target("default/web", desired=7, breaker="closed")
    read = cluster.get(f"{API}/namespaces/default/trimtab_desired_replicas?labelSelector=target%3Dweb")
    assert read.json()["items"][0]["value"] == "7"
    assert daemon.process.descriptors() < DESCRIPTORS / 2


def test_a_long_reply_over_tls_waits_for_its_reader(daemon, scripted, cluster, provider):
    """It is more than the kernel holds."""
    queues = {f"{index:0200}" for index in range(30_000)}
    scripted.replies = {"depth": vector(*(({"queue": queue}, 1) for queue in queues))}
    record = '[[record]]\nname = "depth"\nnamespace = "jobs"\nquery = "depth"'
    daemon.start(provider.settings() + header(scripted.url, "1h") + record)
    daemon.wait_for_log("trusting the front proxy")
    tls = pki.client_context(provider.authority, cluster.proxy)
    admin = {"X-Remote-User": "admin", "X-Remote-Group": "system:masters"}
    with closing(web.Connection(provider.port, tls)) as slow, closing(
        web.Connection(provider.port, tls)
    ) as other:
        slow.http.request("GET", f"{API}/namespaces/jobs/depth", headers=admin)
        for _ in range(500):
            assert other.request(API, admin).status == 200
        assert {
            item["metricLabels"]["queue"] for item in json.load(slow.http.getresponse())["items"]
        } == queues
        assert slow.request(API, admin).status == 200


def test_requests_that_are_sent_together_are_answered_in_order(daemon):
    daemon.start(header(dead_url()))
    with socket.create_connection(("127.0.0.1", daemon.port), timeout=30) as client:
        client.sendall((GET % b"/healthz" + GET % b"/nothing") * 500)
        client.shutdown(socket.SHUT_WR)
        with client.makefile("rb") as replies:
            assert re.findall(rb"HTTP/1.1 (\d+)", replies.read()) == [b"200", b"404"] * 500


def test_a_long_reply_is_whole_for_every_kind_of_client(daemon, scripted):
    start_with_a_large_fleet(daemon, scripted)
    with closing(web.Connection(daemon.port)) as connection:
        assert connection.request("/metrics", method="HEAD").text == ""
        assert count_gauges(connection.request("/metrics").text) == FLEET
        assert len(connection.request("/api/v1/targets").json()["targets"]) == FLEET
    old = output(["curl", "--fail", "--http1.0", f"http://127.0.0.1:{daemon.port}/api/v1/targets"])
    assert len(json.loads(old)["targets"]) == FLEET
    assert len(trimtab("status", "--url", f"http://127.0.0.1:{daemon.port}").stdout.splitlines()) == FLEET + 1
    prometheus = Prometheus(daemon.folder / "prometheus", {"trimtab": daemon.port}, "5s")
    try:
        prometheus.wait_for(f"count(trimtab_signal_value) == {FLEET}")
    finally:
        prometheus.kill()
