"""Changing the configuration of a running daemon, and ending it."""

import os
import signal
import socket

import pytest
from rig import web
from rig.process import free_port
from scripted import vector
from settings import header, target, trimtab

RELOAD_SUCCESSFUL = "trimtab_config_last_reload_successful"


def test_state_is_kept_series_go_and_a_bad_file_changes_nothing(daemon, scripted):
    scripted.replies = {"max(replicas)": vector(3), "sum(load)": vector(900), "bad": vector("NaN")}
    top = header(scripted.url)
    kept = target("kept", window="1h") + target("broken", load="bad")
    daemon.start(top + kept + target("removed"))
    scripted.replies["sum(load)"] = vector(100)
    daemon.wait_for_target("default/kept", desired=9, recommended=1)
    daemon.wait_for_target("default/broken", breaker="open")

    daemon.configure(top + target("added") + kept)
    daemon.process.wait_for(
        "the reload", lambda: list(daemon.targets()) == ["default/added", "default/broken", "default/kept"]
    )
    assert daemon.target("default/kept")["desired"] == 9
    assert daemon.target("default/broken")["breaker"] == "open"
    assert "removed" not in daemon.get("/metrics").text

    daemon.configure(top + target("other", more="mni = 3"))
    daemon.wait_for_log("the last good configuration is still in use")
    assert "trimtab.toml:11:9: unknown key `mni`; the nearest valid key is `min`" in daemon.process.log()
    daemon.config.unlink()
    daemon.wait_for_log("No such file or directory")
    daemon.wait_cycles(2)
    assert daemon.metric(RELOAD_SUCCESSFUL) == 0
    assert [each["desired"] for each in daemon.targets().values()] == [1, 3, 9]

    daemon.configure(top + kept.replace("max = 20", "max = 6"))
    daemon.wait_for_target("default/kept", desired=6, reason="max_replicas")
    assert daemon.metric(RELOAD_SUCCESSFUL) == 1


def test_sighup_reloads_without_waiting_for_the_interval(daemon, prometheus):
    daemon.start(header(prometheus.url, "1h") + target("web", "1", "300"))
    daemon.process.child.send_signal(signal.SIGHUP)
    daemon.wait_for_log("reloaded")
    daemon.process.wait_for("a further cycle", lambda: daemon.metric("trimtab_cycles_total") >= 2)
    assert daemon.target("default/web")["desired"] == 3


@pytest.mark.parametrize("given", ["mount", "mount/trimtab.toml"])
def test_config_map_swap(daemon, prometheus, tmp_path, given):
    mount = tmp_path / "mount"

    def swap_in(version, load):
        """As the kubelet does it; the size and the time of the file stay the same."""
        (mount / version).mkdir(parents=True)
        file = mount / version / "trimtab.toml"
        file.write_text(daemon.with_address(header(prometheus.url) + target("web", "1", load)))
        os.utime(file, (0, 0))
        (mount / "..data_tmp").symlink_to(version)
        (mount / "..data_tmp").rename(mount / "..data")

    swap_in("..one", "300")
    (mount / "trimtab.toml").symlink_to("..data/trimtab.toml")
    daemon.config = tmp_path / given
    daemon.start()
    daemon.wait_for_target("default/web", desired=3)
    swap_in("..two", "700")
    daemon.wait_for_target("default/web", desired=7)


def test_files_come_and_go_in_a_folder(daemon, prometheus, tmp_path):
    daemon.config = tmp_path / "conf.d"
    daemon.config.mkdir()
    (daemon.config / "main.toml").write_text(daemon.with_address(header(prometheus.url)))
    (daemon.config / ".#main.toml").symlink_to("an editor's lock")
    (daemon.config / "notes.txt").write_text("not TOML")
    daemon.start()
    (daemon.config / "web.toml").write_text(target("web", "1", "300"))
    daemon.wait_for_target("default/web", desired=3)
    (daemon.config / "web.toml").unlink()
    daemon.process.wait_for("the target to go", lambda: not daemon.targets())


def test_port_moves_unless_the_new_one_is_taken(daemon, prometheus):
    settings = header(prometheus.url)
    daemon.start(settings)
    old_port = daemon.port
    with socket.create_server(("127.0.0.1", free_port())) as squatter:
        daemon.port = squatter.getsockname()[1]
        daemon.configure(settings + target("web", "1", "300"))
        daemon.wait_for_log("Address already in use")
        assert web.get(old_port, "/api/v1/targets").json() == {"targets": []}
        assert trimtab("run", "--config", daemon.config).returncode == 1
    daemon.process.child.send_signal(signal.SIGHUP)
    daemon.wait_for_target("default/web", desired=3)
    with pytest.raises(ConnectionRefusedError):
        web.get(old_port, "/healthz")


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT])
def test_ends_without_waiting_for_queries_or_clients(daemon, scripted, ending):
    scripted.replies = {"max(replicas)": scripted.hang, "sum(load)": scripted.hang}
    daemon.configure(header(scripted.url, "1h", 'prometheus.timeout = "1h"') + target("web"))
    daemon.launch()
    daemon.process.wait_for("both queries", lambda: len(scripted.requests) == 2)
    client = web.Connection(daemon.port)
    assert client.request("/healthz").status == 200
    daemon.process.child.send_signal(ending)
    assert daemon.process.child.wait(timeout=30) == 0
    assert daemon.process.log().endswith(f"stopping on {ending.name}\n")
