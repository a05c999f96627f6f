"""Faults that take a real Prometheus to show, fallbacks and the webhook."""

import json
import time

import pytest
from rig import web
from scripted import vector
from settings import dead_url, fault, header, target


class Webhook:
    """`answer` is a body, or a function of the request's handler."""

    def __init__(self):
        self.answer = "{}"
        self.heard = []
        hook = self

        class Post(web.Handler):
            def do_POST(self):
                hook.heard.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                hook.answer(self) if callable(hook.answer) else self.reply(hook.answer, "application/json")

        self.server = web.Server(Post)
        self.keys = (
            f'breaker = {{ action = "webhook", url = "http://127.0.0.1:{self.server.port}/hook?key=secret" }}'
        )


@pytest.fixture
def webhook():
    hook = Webhook()
    yield hook
    hook.server.stop()


def test_a_sample_that_stopped_is_stale(daemon, own_prometheus, own_exporter):
    prometheus, exporter = own_prometheus, own_exporter
    # Samples with their own timestamps get no stale marker, so the last one goes on looking current.
    exporter["backlog"] = lambda: f"400 {time.time() * 1000:.0f}"
    keys = 'timestamp = "max(timestamp(backlog))"\nmax_age = "3s"'
    daemon.start(header(prometheus.url) + target("web", "4", "max(backlog)") + keys)
    daemon.wait_for_target("default/web", breaker="closed", desired=4)
    exporter["backlog"] = None
    assert fault(daemon.wait_for_target("default/web", breaker="open", desired=4)) == "stale"
    assert prometheus.query("backlog")


def test_lost_pods_and_a_version_state(daemon, prometheus, exporter):
    pods = [f'load{{pod="{index}"}}' for index in range(10)]
    exporter.update({pod: 100 for pod in pods} | {'version{status="Current"}': 1})
    prometheus.wait_for("load offset 1s")
    guard = '[[target.guard]]\nname = "scraped"\nquery = "count(load) / 10"\nbelow = 0.9'
    state = 'state = { query = "version", label = "status" }\nwhen.drained.max = 0'
    daemon.start(
        header(prometheus.url)
        + target("pods", "10", "load", more=state)
        + "per_pod = true"
        + target("sum", "10")
        + guard
    )
    exporter.update({pod: None for pod in pods[:6]})
    daemon.wait_for_target("default/pods", desired=10, reason="missing_pods", state="Current")
    assert fault(daemon.wait_for_target("default/sum", desired=10, breaker="open"), "scraped") == "guard"
    assert "down from" not in daemon.process.log()
    exporter.update({'version{status="Current"}': None, 'version{status="Drained"}': 1})
    daemon.wait_for_target("default/pods", desired=0, state="Drained")


def test_another_source_stands_in(daemon, prometheus):
    top = header(dead_url(), more=f'source.spare.url = "{prometheus.url}"')
    rule = target("web", "4", "700").replace("current = '4'", 'current = { query = "4", source = "spare" }')
    daemon.start(top + rule + 'fallback.source = "spare"')
    decision = daemon.wait_for_target("default/web", desired=7, breaker="closed")
    assert "degraded (load: unreachable" in decision["explanation"]
    assert (
        daemon.metric('trimtab_signal_degraded{target="web",target_namespace="default",signal="load"}') == 1
    )


def test_a_hanging_fallback_delays_no_healthy_signal(daemon, scripted):
    scripted.replies = {"max(replicas)": vector(4), "sum(load)": vector(700), "spare": scripted.hang}
    daemon.configure(
        header(scripted.url, "1h", 'prometheus.timeout = "1h"') + target("web") + 'fallback = "spare"'
    )
    daemon.launch()
    daemon.wait_for_target("default/web", desired=7)
    assert daemon.metric("trimtab_cycles_total") == 0


def test_webhook_is_told_and_obeyed(daemon, scripted, webhook):
    scripted.replies = {"max(replicas)": vector(4), "sum(load)": vector("NaN")}
    webhook.answer = '{"replicas": 99}'
    daemon.start(header(scripted.url) + target("web", more=webhook.keys))
    daemon.wait_for_target("default/web", desired=20, reason="max_replicas")
    webhook.answer = '{"replicas": 6}'
    daemon.wait_for_target("default/web", desired=6, reason="breaker_webhook")
    for answer in (
        '{"replicas": -1}',
        lambda handler: handler.reply('{"replicas": 1}', "application/json", 500),
    ):
        webhook.answer = answer
        daemon.wait_for_increase('trimtab_webhook_requests_total{result="error"}', 2)
        daemon.wait_for_target("default/web", desired=6, reason="breaker_hold")
    scripted.replies["sum(load)"] = vector(400)
    daemon.process.wait_for("the closing", lambda: webhook.heard[-1]["event"] == "closed")

    events = [each["event"] for each in webhook.heard]
    assert events == ["opened"] + ["open"] * (len(events) - 2) + ["closed"]
    assert fault(webhook.heard[0]["target"]) == "nan"
    assert "secret" not in daemon.process.log()


def test_a_slow_webhook_delays_no_cycle(daemon, scripted, webhook):
    scripted.replies = {"max(replicas)": vector(4), "sum(load)": vector("NaN")}
    webhook.answer = scripted.hang
    daemon.start(header(scripted.url, "100ms") + target("web", more=webhook.keys))
    daemon.process.wait_for("the first call", lambda: webhook.heard)
    daemon.wait_cycles(10)
    assert len(webhook.heard) == 1
    assert daemon.target("default/web")["desired"] == 4
