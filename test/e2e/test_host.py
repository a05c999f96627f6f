"""A machine that misbehaves: its resolver, its clock, its limits, and whatever takes the log."""

import os
import resource
import select
import signal
import time

import pytest
from rig import web
from rig.daemon import BINARY
from rig.process import wait_for
from scripted import vector
from settings import fault, fleet, header, scripted_fleet, target

FAULTY_HOST = str(BINARY.parent / "test/libfaulty_host.so")


def test_a_hanging_lookup_holds_up_no_other_target_and_no_stop(daemon, scripted):
    scripted.replies = {"max(replicas)": vector(4), "sum(load)": vector(400)}
    daemon.variables["LD_PRELOAD"] = FAULTY_HOST
    far = '[source.far]\nurl = "http://prometheus.invalid"\ntimeout = "200ms"\n'
    daemon.start(header(scripted.url) + far + target("near") + target("far") + 'source = "far"')
    held = daemon.wait_for_target("default/far", current=4, desired=4, breaker="open")
    assert fault(held) == "unreachable"
    scripted.replies["sum(load)"] = vector(700)
    daemon.wait_for_target("default/near", desired=7, breaker="closed")
    assert daemon.get("/healthz").status == 200


@pytest.mark.parametrize("seconds,word", [(-3600, "behind"), (3600, "ahead of")])
def test_a_step_of_the_wall_clock_moves_no_count(daemon, scripted, seconds, word):
    def load(handler):
        """An hour ago it was higher, and of the future nothing is known."""
        offset = float(handler.form["time"]) - time.time()
        handler.reply(
            vector(900) if offset < -600 else vector() if offset > 600 else vector(400), "application/json"
        )

    scripted.replies = {"max(replicas)": vector(4), "sum(load)": load}
    daemon.variables["LD_PRELOAD"] = FAULTY_HOST
    daemon.start(header(scripted.url) + target("web") + "on_empty = 0\njump = false")
    daemon.wait_for_target("default/web", desired=4, breaker="closed")
    (offset := daemon.folder / "offset").touch()
    os.utime(offset, (seconds, seconds))
    offset.rename(daemon.folder / "clock_offset")
    daemon.wait_for_target("default/web", desired=4, breaker="open")
    daemon.wait_for_log(f"this machine's clock is more than 10s {word}")
    (daemon.folder / "clock_offset").unlink()
    daemon.wait_for_target("default/web", desired=4, breaker="closed")
    assert "up from" not in daemon.process.log() and "down from" not in daemon.process.log()


def test_a_log_that_is_not_read_stalls_nothing(daemon, scripted):
    os.mkfifo(daemon.folder / "pipe")
    reader = os.open(daemon.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    daemon.wrapper = ["sh", "-c", 'exec "$@" 2>pipe', "sh"]
    # Each cycle has a long line for each target.
    loads = [scripted_fleet(500, load, "x" * 240) for load in (400, 800)]
    scripted.replies = {
        "replicas": scripted_fleet(500, 4, "x" * 240),
        "load": lambda handler: handler.reply(loads.reverse() or loads[0], "application/json"),
    }
    daemon.start(header(scripted.url) + fleet())
    dropped = "trimtab_log_lines_dropped_total"
    daemon.wait_for_increase(dropped, 1)
    daemon.wait_cycles(3)
    assert daemon.get("/healthz").status == 200

    text = bytearray()

    def has_caught_up():
        while select.select([reader], [], [], 0)[0] and (piece := os.read(reader, 1 << 16)):
            text.extend(piece)
        daemon.process.child.send_signal(signal.SIGHUP)
        return b"reloaded" in text

    wait_for("a new line", has_caught_up)
    assert all(line[:2] == b"20" and line.count(b"Z ") == 1 for line in text.splitlines()[:-1])
    daemon.wait_for_increase(dropped, 1)
    daemon.process.child.terminate()
    assert daemon.process.child.wait(timeout=30) == 0
    os.close(reader)


def test_running_out_of_descriptors_is_survived(daemon, scripted):
    def once(value):
        def reply(handler):
            handler.close_connection = True
            handler.reply(vector(value), "application/json")

        return reply

    scripted.replies = {"max(replicas)": once(4), "sum(load)": once(400)}
    daemon.start(header(scripted.url) + target("web"))
    process = daemon.process.child
    limits = resource.prlimit(process.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(process.pid, resource.RLIMIT_NOFILE, (3, limits[1]))
    waiting = web.Connection(daemon.port)
    waiting.http.request("GET", "/api/v1/targets/default/web/desired")
    daemon.wait_for_log("-> open")
    process.send_signal(signal.SIGHUP)
    daemon.wait_for_log("the last good configuration is still in use")
    resource.prlimit(process.pid, resource.RLIMIT_NOFILE, limits)
    assert waiting.http.getresponse().read() == b'{"desired": 4}\n'
    daemon.wait_for_target("default/web", desired=4, breaker="closed")


def test_after_a_pause_it_makes_up_no_cycles_and_lets_nothing_fall(daemon, scripted):
    scripted.replies = {"max(replicas)": vector(8), "sum(load)": vector(800)}
    daemon.start(header(scripted.url) + target("web", window="4s"))
    daemon.wait_cycles(10)
    daemon.process.child.send_signal(signal.SIGSTOP)
    stopped = time.time()
    scripted.replies["sum(load)"] = vector(400)
    wait_for("the window to pass", lambda: time.time() > stopped + 5)
    daemon.process.child.send_signal(signal.SIGCONT)
    daemon.wait_for_target("default/web", desired=4)
    times = [float(request["time"]) for request in scripted.requests if request["query"] == "sum(load)"]
    assert not [each for each in times if stopped + 1 < each < stopped + 4.5]
    assert len(times) == len(set(times))
    assert times[-1] >= stopped + 8
