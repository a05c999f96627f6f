"""Input past each stated limit, under a cap on memory that taking it in would break."""

import itertools
import json
import signal

import pytest
from rig.daemon import BINARY
from rig.process import run
from scripted import success, vector
from settings import dead_url, fleet, header, scripted_fleet, target

pytestmark = pytest.mark.unsanitized
MEBIBYTE = 1 << 20


def capped(mebibytes):
    return ["prlimit", f"--data={mebibytes * MEBIBYTE}"]


def endless(handler):
    handler.send_response(200)
    handler.end_headers()
    handler.close_connection = True
    for _ in range(2000):
        handler.wfile.write(b" " * MEBIBYTE)


def test_a_reply_past_a_limit_is_a_fault(daemon, scripted):
    scripted.replies = {"max(replicas)": vector(4), "sum(load)": vector(400)}
    daemon.wrapper = capped(512)
    daemon.start(header(scripted.url, "1h") + target("web"))
    minimums = itertools.cycle([2, 1])
    for reply, cause in [
        (endless, "larger than 64 MiB"),
        ("[" * 100_000 + "]" * 100_000, "nested more than 64 deep"),
        (success("vector", [{"metric": {}, "value": [1, "1"]}] * 500_001), "more than 500000 series"),
        ("[" + "1," * (30 * MEBIBYTE) + "1]", "not enough memory"),
        (vector(900), "up from 4 to 9"),
    ]:
        scripted.replies["sum(load)"] = reply
        assert daemon.target("default/web")["desired"] == 4
        # An edit has the target decided at once.
        daemon.configure(header(scripted.url, "1h") + target("web", more=f"min = {next(minimums)}"))
        daemon.process.child.send_signal(signal.SIGHUP)
        explained = "/api/v1/targets/default/web?format=text"
        daemon.process.wait_for(cause, lambda: cause in daemon.get(explained).text)


@pytest.mark.parametrize("cap,cause", [(1024, "add up to more than 256 MiB"), (192, "not enough memory")])
def test_many_large_replies_at_once_are_faults(daemon, scripted, cap, cause):
    def large_and_unfinished(handler):
        handler.send_response(200)
        handler.end_headers()
        for _ in range(60):
            handler.wfile.write(b" " * MEBIBYTE)
        scripted.hang(handler)

    scripted.replies = {"max(replicas)": vector(4), "sum(load)": vector(900)}
    scripted.replies |= {f"large{index}": large_and_unfinished for index in range(24)}
    large = "".join(target(f"w{index}", load=f"large{index}") for index in range(24))
    daemon.wrapper = capped(cap)
    daemon.start(header(scripted.url, "1h") + target("web") + large)
    daemon.wait_for_log(cause)
    assert {name: each["desired"] for name, each in daemon.targets().items() if each["desired"] != 4} == {
        "default/web": 9
    }


def test_targets_past_the_limit_are_left_out_and_the_others_go_on(daemon, scripted):
    scripted.replies = {name: scripted_fleet(225_000, 4, name) for name in ("a", "b")} | {"load": vector()}
    daemon.wrapper = capped(1500)
    daemon.start(
        header(scripted.url, "1h", 'prometheus.timeout = "1m"')
        + (fleet("a") + "on_empty = 400")
        + (fleet("b") + "on_empty = 400")
    )
    daemon.wait_for_log("at most 250000 targets, so 200000 more are left out")
    assert daemon.metric("trimtab_targets_refused") == 200_000
    assert daemon.get("/api/v1/targets/shop/a0/desired").json() == {"desired": 4}


def test_a_list_that_never_ends_is_a_fault(daemon, space, relay):
    space.create(replicas=4)
    items = [{"metadata": {"name": f"w{index}", "resourceVersion": "1"}} for index in range(50_000)]
    page = json.dumps(
        {"kind": "List", "metadata": {"resourceVersion": "1", "continue": "on"}, "items": items}
    )
    relay.intercept = lambda method, path: (200, page, {}) if "/deployments?" in path else None
    daemon.wrapper = capped(512)
    daemon.start(space.header() + space.target(more=""))
    daemon.wait_for_log("more than 250000 of them")


def test_a_configuration_past_a_limit_is_refused(tmp_path):
    def problem(path):
        result = run([*capped(128), BINARY, "check", "--config", path])
        assert result.returncode == 1
        return result.stderr

    file = tmp_path / "trimtab.toml"
    with file.open("wb") as sparse:
        sparse.truncate(1 << 32)
    assert "larger than 16 MiB" in problem(file)
    file.write_text("a" + ".a" * MEBIBYTE + " = 1")
    assert "trimtab.toml:1:1: the line is longer than 16384 bytes" in problem(file)
    file.write_text("a = " + "[\n" * MEBIBYTE)
    assert "nested" in problem(file)
    file.write_text(header(dead_url()) + "[[target]]\n" * 50_001)
    assert "at most 50000" in problem(file)
    file.write_text("# a comment\n" * 1_000_000)
    for index in range(50):
        (tmp_path / f"{index}.toml").symlink_to(file)
    assert "add up to more than 16 MiB" in problem(tmp_path)


def test_a_reload_that_there_is_no_memory_for_loses_nothing(daemon):
    daemon.wrapper = capped(128)
    daemon.start(header(dead_url()) + target("web"))
    (huge := daemon.folder / "huge").write_text("a = [\n" + ("1," * 4000 + "\n") * 1500 + "]")
    huge.rename(daemon.config)
    daemon.wait_for_log("not enough memory")
    daemon.wait_cycles(2)
    assert list(daemon.targets()) == ["default/web"]
