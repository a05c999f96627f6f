"""A reload that edits one of 5,000 targets leaves the others' queries, writes and watches alone."""

import json
import signal
import threading
import time
from contextlib import suppress

import pytest
from rig.process import wait_for

TARGETS = 5000
HELD = ["held-a", "held-b", "held-c"]
WATCHED = [*HELD, "edited"]
LEASES = "/apis/coordination.k8s.io/v1/namespaces/trimtab/leases"


class QueryLog:
    """Prometheus's own."""

    def __init__(self, prometheus):
        self.file = prometheus.folder / "queries.log"
        settings = json.loads((prometheus.folder / "prometheus.yml").read_text())
        settings["global"]["query_log_file"] = str(self.file)
        (prometheus.folder / "prometheus.yml").write_text(json.dumps(settings))
        prometheus.process.child.send_signal(signal.SIGHUP)
        wait_for("the query log", lambda: prometheus.query("vector(1)") and self.queries())

    def queries(self):
        return [json.loads(line)["params"]["query"] for line in self.file.read_text().split("\n")[:-1]]


def interval_with_no_cycle_soon():
    """Cycles start at multiples of the interval."""
    return f"{max(range(1800, 3600), key=lambda seconds: -time.time() % seconds)}s"


def query(index, load=400):
    return f"{load} + 0 * {index}"


def targets(space, edited_load):
    identities = [f'workload = "Deployment/{name}"\nwrite = true' for name in WATCHED]
    identities += [f'name = "t{index}"\ncurrent = "4"' for index in range(len(WATCHED), TARGETS)]
    text = f'[defaults]\nnamespace = "{space.name}"\nmax = 20\nscale_down.window = "0s"\n'
    for index, identity in enumerate(identities):
        promql = query(index, edited_load) if "edited" in identity else query(index)
        signals = f'[{{ name = "load", query = "{promql}", per_replica = 100, jump = false }}]'
        text += f"[[target]]\n{identity}\nsignal = {signals}\n"
    return text


def create_settled_deployments(space):
    """Paused, they make no pods, so no change of their status conflicts with a write."""
    for name in WATCHED:
        space.create(name=name, replicas=2 if name in HELD else 4, spec={"paused": True})
    for name in WATCHED:
        wait_for("its controller", lambda: space.read(name=name)["status"].get("observedGeneration"))


def lists_and_watches(relay):
    return relay.paths("GET", "/deployments?") + relay.paths("GET", "/horizontalpodautoscalers?")


@pytest.fixture
def let_writes_pass(relay):
    """Until it is called, the relay holds the writes to `HELD`."""
    passing = threading.Event()

    def hold(method, path):
        if method == "PATCH" and "/held-" in path:
            passing.wait()

    relay.intercept = hold
    yield passing.set
    passing.set()


@pytest.mark.unsanitized  # A write has 5 s, in which a sanitized build may not have read the file.
def test_a_reload_touches_only_the_edited_target(space, relay, let_writes_pass, own_prometheus, daemon):
    space.prometheus = own_prometheus
    log = QueryLog(own_prometheus)
    create_settled_deployments(space)
    # While another holds the Lease, no write starts, and so none can time out during the long first cycle.
    lease = {"holderIdentity": "another", "leaseDurationSeconds": 3600}
    space.send("POST", LEASES, {"metadata": {"name": space.name}, "spec": lease})
    header = space.header(interval_with_no_cycle_soon())
    daemon.start(header + targets(space, edited_load=400))
    queried, listed = log.queries(), lists_and_watches(relay)
    assert set(queried) >= {query(index) for index in range(TARGETS)}
    assert listed

    edited = daemon.folder / "edited"
    edited.write_text(daemon.with_address(header + targets(space, edited_load=600)))
    space.send("PATCH", f"{LEASES}/{space.name}", {"spec": {"holderIdentity": None}})
    daemon.process.wait_for("the writes", lambda: len(relay.paths("PATCH", "/held-")) == len(HELD))
    edited.replace(daemon.config)
    daemon.process.child.send_signal(signal.SIGHUP)
    daemon.wait_for_target(f"{space.name}/edited", desired=6)
    let_writes_pass()
    space.wait_for(daemon, 6, name="edited")
    for name in HELD:
        space.wait_for(daemon, 4, name=name)

    def written():
        return [daemon.metric(space.series("writes_total", name)) for name in HELD]

    # A cancelled write may reach the workload too, but never counts. The assertion below tells of that.
    with suppress(AssertionError):
        wait_for("the writes to count", lambda: all(written()))
    own = {query(WATCHED.index("edited"), 600)}
    # A warm start of the edited target may read its past counts.
    sent = {each for each in log.queries()[len(queried) :] if "trimtab_current_replicas" not in each}
    once = [1] * len(HELD)
    assert {
        "other queries": len(sent - own),
        "sent writes": [len(relay.paths("PATCH", f"/{name}/")) for name in HELD],
        "ended writes": written(),
        "lists and watches": lists_and_watches(relay),
    } == {"other queries": 0, "sent writes": once, "ended writes": once, "lists and watches": listed}
    assert own <= sent
    assert [space.generation(name=name) - 1 for name in HELD] == once
