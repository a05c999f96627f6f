"""Remote write, to a real Prometheus and a real VictoriaMetrics."""

import json
import re
import socket
import threading
import time
from urllib.parse import urlencode

import pytest
from cloud import Cloud
from front import Front
from rig import web
from rig.process import Process, free_port, wait_for
from rig.prometheus import Prometheus
from settings import fleet, header, member, target

SENT, REFUSED, DROPPED = "sent", "refused", "dropped"


class VictoriaMetrics:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        command = ["victoria-metrics", f"-httpListenAddr=127.0.0.1:{self.port}"]
        self.process = Process(command, self.folder / "victoria.log")
        self.process.wait_for("it", lambda: web.get(self.port, "/health").status == 200)

    def samples(self, selector):
        web.get(self.port, "/internal/force_flush")
        lines = web.get(self.port, "/api/v1/export?" + urlencode({"match[]": selector})).text.splitlines()
        return dict(
            sorted(
                pair for each in map(json.loads, lines) for pair in zip(each["timestamps"], each["values"])
            )
        )


class Receiver(Prometheus):
    def __init__(self, folder):
        super().__init__(folder, {}, "1s", "--web.enable-remote-write-receiver")

    def samples(self, selector):
        found = self.query(f"{selector}[20m]")
        return {round(when * 1000): float(value) for series in found for when, value in series["values"]}

    def labels(self, promql):
        return [series["metric"] for series in self.query(promql)]


@pytest.fixture
def receiver(tmp_path):
    server = Receiver(tmp_path / "receiver")
    yield server
    server.kill()


@pytest.fixture
def victoria(tmp_path):
    server = VictoriaMetrics(tmp_path)
    yield server
    server.process.kill()


def writing_to(server, more="", prefix=""):
    return f'\n[[remote_write]]\nurl = "{server.url}{prefix}/api/v1/write"\n{more}\n'


def instance(daemon):
    return f"{socket.gethostname()}:{daemon.port}"


def total(daemon, result):
    pattern = re.compile(rf'trimtab_remote_write_samples_total{{.*result="{result}"')
    return sum(count for series, count in daemon.metrics().items() if pattern.match(series))


def stop(process):
    process.child.terminate()
    assert process.child.wait(timeout=120) == 0


def test_every_cycle_of_two_instances_arrives_across_an_outage(
    prometheus, exporter, receiver, victoria, daemon, second_daemon
):
    exporter.update({"replicas": 4, "load": 400})
    prometheus.wait_for("load")
    daemons, servers = (daemon, second_daemon), (receiver, victoria)
    for each in daemons:
        each.start(header(prometheus.url, "1s") + target("web") + writing_to(receiver) + writing_to(victoria))
        each.wait_for_target("default/web", desired=4)
    for server in servers:
        stop(server.process)
    exporter["load"] = 900
    stopped = time.time()
    wait_for("a minute", lambda: time.time() > stopped + 60, timeout=120)
    for server in servers:
        server.start()

    for each in daemons:
        cycles, own = each.metric("trimtab_cycles_total"), f'{{job="trimtab",instance="{instance(each)}"}}'
        for server in servers:
            wanted = set(range(1, int(cycles) + 1))
            wait_for(
                "every cycle", lambda: wanted <= set(server.samples(f"trimtab_cycles_total{own}").values())
            )
            counted = server.samples(f"trimtab_cycles_total{own}")
            assert list(counted.values()) == sorted(counted.values())
            during = {when for when, cycle in counted.items() if stopped * 1000 < when and cycle <= cycles}
            wait_for("their counts", lambda: during <= set(server.samples(f"trimtab_desired_replicas{own}")))
            assert server.samples(f"trimtab_desired_replicas{own}")[max(during)] == 9
            assert max(during) - min(during) > 45_000
        assert (total(each, REFUSED), total(each, DROPPED)) == (0, 0)
        assert "the samples are queued, and will be sent again" in each.process.log()


def test_the_series_are_those_of_a_scrape_and_end_as_they_would(prometheus, exporter, receiver, daemon):
    for name in ("web", "api"):
        exporter.update({"replicas" + member(name): 4, "load" + member(name): 400})
    exporter['depth{Zone="a",queue="\\"é\\n"}'] = 7
    record = '[[record]]\nname = "queue_depth"\nquery = "depth"\n'
    settings = header(prometheus.url) + fleet() + record
    daemon.start(settings + writing_to(receiver, 'labels = { cluster = "prod", job = "scaler" }'))
    receiver.wait_for("count(trimtab_desired_replicas) == 2 and count(queue_depth) == 1")

    added = {"cluster": "prod", "job": "scaler", "instance": instance(daemon)}
    own = {"Zone": "a", "queue": '"é\n', "exported_job": "load"}
    own["exported_instance"] = f"127.0.0.1:{exporter.server.port}"
    assert receiver.labels("queue_depth == 7") == [{"__name__": "queue_depth"} | added | own]
    wait_for(
        "all names",
        lambda: {each["__name__"] for each in receiver.labels('{job="scaler"}')}
        == {series.partition("{")[0] for series in daemon.metrics()},
    )
    assert len(receiver.labels("trimtab_decision_info")) == 2

    exporter["load" + member("web")] = 900
    receiver.wait_for('trimtab_decision_info{target="web",action="up"}')
    assert len(receiver.labels("trimtab_decision_info")) == 2
    daemon.configure(header(prometheus.url) + record + writing_to(receiver, 'labels.cluster = "test"'))
    receiver.wait_for(
        'queue_depth{cluster="test"} unless on () {cluster="prod"} unless on () trimtab_max_replicas'
    )
    assert total(daemon, REFUSED) == 0
    stop(daemon.process)
    receiver.wait_for('absent({instance!=""})')


def test_a_receiver_that_hangs_delays_no_cycle(prometheus, exporter, front, daemon):
    released = threading.Event()
    front.intercept = lambda handler: released.wait()
    exporter.update({"replicas": 4, "load": 400})
    try:
        daemon.start(header(prometheus.url) + target("web") + writing_to(front, 'timeout = "10m"'))
        daemon.wait_for_target("default/web", desired=4)
        exporter["load"] = 900
        daemon.wait_for_target("default/web", desired=9)
        wait_for("the request", lambda: front.arrivals)
        assert (len(front.arrivals), total(daemon, SENT)) == (1, 0)
        stop(daemon.process)
        assert "giving up on" in daemon.process.log()
    finally:
        released.set()


def test_a_prometheus_that_takes_no_writes_says_so(prometheus, daemon):
    daemon.start(header(prometheus.url) + target("web") + writing_to(prometheus))
    daemon.wait_for_log(
        "samples were refused, and are lost: HTTP 404: remote write receiver needs to be enabled"
    )
    assert total(daemon, REFUSED) > 0


def test_writing_to_the_clouds(prometheus, receiver, daemon, tmp_path):
    kinds = ["role-on-irsa", "google-key", "azure-pod"]
    cloud, front = Cloud(tmp_path, 3600, "write"), Front(receiver)
    front.intercept = cloud.gate
    daemon.variables = cloud.variables()
    writes = (writing_to(front, f'{cloud.keys(kind)}\nlabels.kind = "{kind}"', f"/{kind}") for kind in kinds)
    try:
        daemon.start(header(prometheus.url) + target("web") + "".join(writes))
        receiver.wait_for(f"count(trimtab_max_replicas) == {len(kinds)}")
        assert total(daemon, REFUSED) == 0
    finally:
        cloud.server.stop()
        front.server.stop()


def test_a_warm_start_reads_back_what_was_written(space, receiver, daemon):
    space.prometheus = receiver
    space.create(replicas=15)
    # The past ends up to two cycles before a start. Without a selector, it could be another cluster's.
    daemon.start(
        space.header("5s", """prometheus.selector = 'cluster="prod"'""")
        + space.target(more="write = true\nscale_up.replicas = 1", window="10m", load="vector(300)")
        + writing_to(receiver, 'labels.cluster = "prod"')
    )
    receiver.wait_for("trimtab_current_replicas offset 11s == 15")
    stop(daemon.process)
    space.kubectl("scale", "deployment/web", "--replicas=1")
    daemon.start()
    space.wait_for(daemon, 15)
    assert "down from" not in daemon.process.log()
    wait_for("new samples", lambda: total(daemon, SENT) > 0)
    assert total(daemon, REFUSED) == 0
