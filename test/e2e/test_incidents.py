"""Pins and freezes, on the real control plane."""

import time
from datetime import datetime, timezone

import pytest
from settings import trimtab


def in_seconds(seconds):
    return datetime.fromtimestamp(int(time.time()) + seconds, timezone.utc)


def explained(daemon, space):
    return trimtab("explain", f"{space.name}/web", f"--url=http://127.0.0.1:{daemon.port}").stdout


def test_a_pin_beats_a_schedule_ends_at_its_time_and_comes_down_through_the_window(
    team, space, daemon, exporter
):
    space.create()
    exporter["load"] = 200
    daemon.start(team.settings())
    team.apply(schedules=[{"min": 5, "max": 6}], scaleDown={"window": "4s"})
    space.wait_for(daemon, 5)
    team.kubectl("annotate", "autoscaler/web", "trimtab/pin=3")
    space.wait_for(daemon, 3, reason="pinned")

    team.apply(schedules=[{"min": 5}], scaleDown={"window": "4s"})
    team.kubectl("annotate", "--overwrite", "autoscaler/web", "trimtab/pin=40")
    space.wait_for(daemon, 40, reason="pinned")
    assert daemon.metric(space.series("pinned_replicas")) == 40
    assert "trimtab/pin holds it at 40" in explained(daemon, space)
    assert "holds it at 40 until that is removed" in daemon.get(f"/?namespace={space.name}&name=web").text
    assert f"{space.name}/web" in daemon.get("/?state=pinned").text
    space.wait_for_event("Pinned", "40")

    end = in_seconds(3)
    team.kubectl("annotate", "autoscaler/web", f"trimtab/pin-until={end.isoformat()}")

    def has_come_down():
        decision = daemon.target(f"{space.name}/web")
        late = (datetime.fromisoformat(decision["time"]) - end).total_seconds()
        assert (decision["reason"] == "pinned") == (late < 0), decision
        # The window starts with the last cycle of the pin.
        assert decision["desired"] == 40 or late >= 2, decision
        return decision["current"] == 5

    daemon.process.wait_for("the end of the pin", has_come_down)
    assert daemon.metric(space.series("pinned_replicas")) is None
    assert "The pin at 40 has ended" in explained(daemon, space)
    space.wait_for_event("Unpinned", "")


@pytest.fixture
def operator(cluster):
    """Runs a command with the administrator's kubeconfig. The Lease is shared, so it is thawed in the end."""

    def command(*arguments):
        result = trimtab(*arguments, f"--kubeconfig={cluster.kubeconfig}")
        assert result.returncode == 0, result.stderr
        return result.stdout

    yield command
    command("thaw")


def test_a_freeze_outlasts_a_restart_and_a_change_of_leader(space, operator, daemon, second_daemon, exporter):
    space.create()
    exporter["load"] = 800
    settings = space.header() + space.target()
    path = f"{space.name}/web"
    daemon.start(settings)
    space.wait_for(daemon, 8)
    second_daemon.start(settings)
    assert "nothing scales down until" in operator("freeze", "--for=1h")
    for each in (daemon, second_daemon):
        end = each.process.wait_for(
            "the freeze", lambda each=each: each.metric(space.series("frozen_until_timestamp_seconds"))
        )
        assert end == pytest.approx(time.time() + 3600, abs=300)
    space.wait_for_event("Frozen", "until")
    exporter["load"] = 1200
    space.wait_for(daemon, 12)
    generation = space.generation()
    exporter["load"] = 200
    daemon.wait_for_target(path, recommended=2, desired=12, reason="frozen")
    assert "a freeze blocks scale-downs" in explained(daemon, space)
    assert "A freeze blocks scale-downs until" in daemon.get(f"/?namespace={space.name}&name=web").text
    for notice in (
        "Note: This instance is a standby.",
        "Note: A freeze blocks scale-downs in all namespaces",
    ):
        assert notice in trimtab("status", f"--url=http://127.0.0.1:{second_daemon.port}").stderr

    daemon.process.child.terminate()
    daemon.process.child.wait()
    second_daemon.process.wait_for("the Lease", lambda: second_daemon.metric("trimtab_leader"))
    second_daemon.wait_cycles(3)
    second_daemon.process.child.terminate()
    second_daemon.process.child.wait()
    daemon.start()
    daemon.wait_for_target(path, recommended=2, desired=12, reason="frozen")
    daemon.process.wait_for("the Lease", lambda: daemon.metric("trimtab_leader"))
    daemon.wait_cycles(3)
    assert space.generation() == generation

    assert "nothing is frozen" in operator("thaw")
    space.wait_for(daemon, 2)
    space.wait_for_event("Thawed", "")


def test_a_freeze_of_one_namespace_ends_by_itself(space, operator, daemon, exporter):
    space.create()
    exporter["load"] = 800
    daemon.start(space.header() + space.target())
    space.wait_for(daemon, 8)
    operator("freeze", "--for=1h", "--namespace=elsewhere")
    unheard = trimtab(
        "freeze", "--for=1h", "--lease-namespace=kube-system", f"--kubeconfig={space.cluster.kubeconfig}"
    )
    assert (unheard.returncode, unheard.stdout) == (1, "")
    operator("freeze", "--for=1h", "--namespace", space.name, "--lease-namespace=trimtab")
    daemon.process.wait_for("the freeze", lambda: daemon.target(f"{space.name}/web")["frozen_until"])
    exporter["load"] = 300
    daemon.wait_for_target(f"{space.name}/web", reason="frozen")
    assert "in elsewhere" in operator("freeze", "--for=2s", "--namespace", space.name, "-c", daemon.config)
    space.wait_for(daemon, 3, frozen_until=None)


@pytest.mark.parametrize(
    "flags", [[], ["--for=0s"], ["--for=31d"], ["--for=soon"], ["--for=1h", "-n", "a/b"]]
)
def test_a_freeze_always_has_an_end(flags, tmp_path):
    assert trimtab("freeze", *flags, f"--kubeconfig={tmp_path}/absent").returncode == 2
