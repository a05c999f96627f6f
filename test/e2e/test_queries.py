"""How queries are sent, and what becomes of bad replies."""

import signal
import threading
import time
from collections import Counter

from scripted import success, vector
from settings import fault, fleet, header, member, target


def endless(pause):
    def reply(handler):
        handler.close_connection = True
        handler.wfile.write(
            b'HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n{"status":"success","data":['
        )
        for _ in range(2000):
            handler.wfile.write(b"1," * (1 if pause else 1 << 19))
            time.sleep(pause)

    return reply


def dropped(handler):
    handler.close_connection = True
    handler.wfile.write(b'HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\n{"status":"succ')


def redirect(handler):
    handler.wfile.write(b"HTTP/1.1 302 Found\r\nLocation: /login\r\nContent-Length: 0\r\n\r\n")


def test_each_bad_reply_is_a_named_fault_on_its_own_query(daemon, scripted):
    histogram = [{"metric": {}, "histogram": [1, {"count": "1", "sum": "2", "buckets": []}]}]
    cases = {
        "gateway": (lambda h: h.reply("<html>secret</html>", "text/html", 502), "unreachable", "HTTP 502"),
        "login": (lambda h: h.reply("<html>secret</html>", "text/html"), "query_error", "text/html"),
        "redirect": (redirect, "query_error", "HTTP 302"),
        "cut": (vector(900)[:-9], "query_error", "not complete, valid JSON"),
        "dropped": (dropped, "unreachable", "bytes remaining"),
        "matrix": (success("matrix", [{"metric": {}, "values": [[1, "9"]]}]), "query_error", "matrix"),
        "histogram": (success("vector", histogram), "query_error", "native histogram"),
        "partial": (vector(100, warnings=["store 3 is down"]), "partial", "store 3 is down"),
        "hang": (scripted.hang, "unreachable", "no complete response"),
        "trickle": (endless(0.05), "unreachable", "no complete response"),
        "flood": (endless(0), "query_error", "larger than 64 MiB"),
    }
    scripted.replies = {name: reply for name, (reply, _, _) in cases.items()}
    scripted.replies |= {"max(replicas)": vector(5), "good": vector(700)}
    daemon.start(header(scripted.url, "3s") + "".join(target(name, load=name) for name in [*cases, "good"]))

    # On a busy machine a sound query is slow too, and then one that hangs is at first only skipped.
    def all_open():
        targets = daemon.targets()
        return targets if all(targets["default/" + name]["breaker"] == "open" for name in cases) else None

    targets = daemon.process.wait_for("each breaker to open", all_open)
    for name, (_, kind, detail) in cases.items():
        decision = targets["default/" + name]
        assert (fault(decision), fault(decision, "current"), decision["desired"]) == (kind, None, 5), name
        assert detail in decision["explanation"]
    assert (targets["default/good"]["breaker"], targets["default/good"]["desired"]) == ("closed", 7)
    assert 'faults_total{target="good"' not in daemon.get("/metrics").text
    assert "secret" not in daemon.process.log() + str(targets)


def test_faults_of_a_real_prometheus(daemon, prometheus):
    cases = {
        "up[1m]": "query_error",
        "sum(": "query_error",
        '"text"': "query_error",
        "no_such_series": "empty",
        'vector(1) or label_replace(vector(2), "a", "b", "", "")': "ambiguous",
        "0/0": "nan",
        "vector(-1/0)": "infinite",
        "2^63": "out_of_range",
        '1 + absent(up{job="a&b=c%2B+"})': None,
    }
    daemon.start(
        header(prometheus.url, "1m") + "".join(target(str(i), "5", query) for i, query in enumerate(cases))
    )
    assert [fault(each) for each in daemon.targets().values()] == list(cases.values())
    assert "parse error" in daemon.target("default/1")["explanation"]


def test_hanging_query_delays_no_other_target_and_no_reader(daemon, scripted):
    scripted.replies = {"max(replicas)": vector(5), "good": vector(700), "hang": scripted.hang}
    daemon.configure(
        header(scripted.url, "1h", 'prometheus.timeout = "1h"')
        + target("slow", load="hang")
        + target("quick", load="good")
    )
    daemon.launch()
    daemon.wait_for_target("default/quick", desired=7)
    assert daemon.metric("trimtab_cycles_total") == 0
    assert daemon.get("/readyz").status == 503
    assert daemon.get("/api/v1/targets/default/slow/desired").status == 503


def test_concurrency_is_bounded_and_hanging_queries_starve_nobody(daemon, scripted):
    hanging = {f"hang{index}": scripted.hang for index in range(300)}
    scripted.replies = {**hanging, "max(replicas)": vector(5), "good": vector(700)}
    # On a busy machine, the stand-in takes seconds to read them all.
    daemon.start(header(scripted.url, "5s") + "".join(target(name, load=name) for name in [*hanging, "good"]))
    daemon.wait_for_target("default/good", desired=7, breaker="closed")
    labels = 'target="good",target_namespace="default",signal="load",fault="unreachable"'
    faults = f"trimtab_signal_faults_total{{{labels}}}"
    before = daemon.metric(faults)
    daemon.process.child.send_signal(signal.SIGHUP)
    daemon.wait_cycles(3)
    assert daemon.metric(faults) == before
    sent = [each for each in scripted.requests if each["query"] in hanging]
    assert {each["query"] for each in sent} == set(hanging)
    assert 256 in Counter(each["time"] for each in sent).values()


def test_identical_queries_are_sent_once_on_kept_connections(daemon, scripted):
    members = [{"namespace": "shop", "deployment": f"app{index}"} for index in range(1000)]
    both_in_flight = threading.Barrier(2, timeout=30)

    def answer(value):
        body = vector(*[(labels, value) for labels in members])
        return lambda handler: (both_in_flight.wait(), handler.reply(body, "application/json"))

    scripted.replies = {"replicas": answer(2), "load": answer(300)}
    own = 'namespace = "shop"\neach = { name = "deployment" }\nmin = 9'
    daemon.start(
        header(scripted.url + "/prefix/", "1s") + fleet() + target("app7", "replicas", "load", more=own)
    )
    daemon.wait_cycles(3)

    assert Counter(each["desired"] for each in daemon.targets().values()) == {3: 999, 9: 1}
    requests = list(scripted.requests)
    assert set(Counter((each["time"], each["query"]) for each in requests).values()) == {1}
    assert len({each["connection"] for each in requests}) == 2
    assert {each["path"] for each in requests} == {"/prefix/api/v1/query"}
    assert all(float(each["time"]) % 1 == 0 for each in requests)


def test_fleet_loses_no_target_while_current_is_empty(daemon, prometheus, exporter):
    names = ("a", "b", "c")
    exporter.update(
        {"replicas" + member(name): 4 for name in names} | {"load" + member(name): 400 for name in names}
    )
    daemon.start(header(prometheus.url) + fleet())
    daemon.wait_for_target("shop/c", desired=4, breaker="closed")

    exporter.update({"replicas" + member(name): None for name in names})
    daemon.wait_for_target("shop/c", breaker="open")
    exporter["load" + member("a")] = 100
    daemon.wait_cycles(6)
    held = {
        path: (each["current"], each["desired"], fault(each, "current"))
        for path, each in daemon.targets().items()
    }
    assert held == {f"shop/{name}": (4, 4, "empty") for name in names}

    exporter.update({"replicas" + member(name): 4 for name in names})
    daemon.wait_for_target("shop/a", desired=1, breaker="closed")


def test_fleet_gains_and_forgets_targets(daemon, prometheus, exporter):
    exporter.update({"replicas" + member("old"): 1, "load" + member("only-a-signal"): 100})
    daemon.start(header(prometheus.url) + fleet(more='forget_after = "1s"'))
    daemon.wait_for_target("shop/old", current=1)
    exporter.update({"replicas" + member("old"): None, "replicas" + member("new"): 2})
    daemon.process.wait_for("the fleet to change", lambda: list(daemon.targets()) == ["shop/new"])
    assert '"old"' not in daemon.get("/metrics").text
