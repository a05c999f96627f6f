"""The package, the unit, and what the daemon tells systemd."""

import os
import re
import signal
import socket

import pytest
from rig.process import ROOT, output, run
from scripted import vector
from settings import follow_load_and_hold_on_bad_data, header, target, trimtab


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    output(["cpack", "--config", ROOT / "build/CPackConfig.cmake", "-B", folder])
    return next(folder.glob("*.deb"))


@pytest.mark.unsanitized
def test_the_package_installs_and_runs_the_main_job(package, daemon, prometheus, exporter, tmp_path):
    assert "Inst trimtab" in output(["apt-get", "install", "--simulate", "--reinstall", package])
    depends = output(["dpkg-deb", "--field", package, "Depends"])
    assert all(name in depends for name in ("libcurl4", "libssl3", "libcctz", "tzdata", "ca-certificates"))
    root = tmp_path / "root"
    output(["dpkg-deb", "--extract", package, root])
    daemon.binary = root / "usr/bin/trimtab"
    assert "is valid" in output([daemon.binary, "check", "--config", root / "etc/trimtab"])
    example = re.sub(r"(?m)^# (?=[\[a-z])", "", (root / "etc/trimtab/trimtab.toml").read_text())
    (tmp_path / "example.toml").write_text(example)
    assert "1 named target" in output([daemon.binary, "check", "--config", tmp_path / "example.toml"])
    assert (root / "usr/lib/systemd/system/trimtab.service").read_text() == (
        ROOT / "systemd/trimtab.service"
    ).read_text()
    assert next(root.rglob("apply-desired.sh")).stat().st_mode & 0o111
    manual = run(["man", "--warnings", root / "usr/share/man/man1/trimtab.1.gz"])
    assert manual.stderr == ""
    assert all(
        re.search(rf"^ +{command}\b", manual.stdout, re.M)
        for command in re.findall(r"^  (\w+)  ", trimtab("--help").stdout, re.M)
    )
    daemon.start(header(prometheus.url) + target("web"))
    follow_load_and_hold_on_bad_data(daemon, exporter)


@pytest.mark.unsanitized
def test_an_installed_unit_is_sound_and_tight(tmp_path):
    install = ["cmake", "--install", ROOT / "build", "--prefix", tmp_path]
    output(install)
    (tmp_path / "etc/trimtab/trimtab.toml").write_text("mine")
    output(install)
    assert (tmp_path / "etc/trimtab/trimtab.toml").read_text() == "mine"
    unit = tmp_path / "lib/systemd/system/trimtab.service"
    assert f"ExecStart={tmp_path}/bin/trimtab run --config {tmp_path}/etc/trimtab\n" in unit.read_text()
    verified = run(["systemd-analyze", "verify", "--man=no", unit])
    assert (verified.returncode, verified.stdout + verified.stderr) == (0, "")
    assert run(["systemd-analyze", "security", "--offline=true", "--threshold=20", unit]).returncode == 0


@pytest.mark.parametrize("abstract", [False, True])
def test_notify_messages_and_the_watchdog(daemon, scripted, tmp_path, abstract):
    def hear(text):
        heard = []
        while not (heard and text in heard[-1]):
            heard.append(listener.recv(4096).decode())
        return heard

    address = f"@trimtab-{daemon.port}" if abstract else str(tmp_path / "n")
    scripted.replies = {"max(replicas)": vector(2), "sum(load)": vector(200)}
    daemon.variables = {"NOTIFY_SOCKET": address, "WATCHDOG_USEC": "600000"}
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(address.replace("@", "\0"))
        listener.settimeout(60)
        daemon.start(header(scripted.url) + target("web"))
        assert hear("STATUS=1 target, 0 with bad data")[0] == "READY=1"
        hear("WATCHDOG=1")
        scripted.replies["sum(load)"] = vector("NaN")
        hear("STATUS=1 target, 1 with bad data")

        daemon.configure("max = ")
        assert re.fullmatch(r"RELOADING=1\nMONOTONIC_USEC=\d+", hear("RELOADING")[-1])
        assert hear("the last configuration was refused")[0] == "READY=1"
        daemon.process.child.send_signal(signal.SIGTERM)
        hear("STOPPING=1")
        assert daemon.process.child.wait() == 0


def test_the_example_applies_the_count_to_a_template_unit(daemon, scripted, tmp_path):
    def apply(name):
        (tmp_path / "calls").write_text("")
        url = f"http://127.0.0.1:{daemon.port}/api/v1/targets/default/{name}/desired"
        script = ROOT / "examples/systemd/apply-desired.sh"
        status = run(["env", f"PATH={tmp_path}:{os.environ['PATH']}", script, "worker", url]).returncode
        return (
            status,
            (tmp_path / "calls")
            .read_text()
            .replace("--no-block worker@", "")
            .replace(".service", "")
            .split("\n")[:-1],
        )

    listing = "".join(f"worker@{index}.service loaded active running Worker\n" for index in (1, 3, 10, "own"))
    (tmp_path / "systemctl").write_text(
        f'#!/bin/sh\n[ $1 = list-units ] && echo "{listing}" || echo "$*" >>{tmp_path}/calls\n'
    )
    (tmp_path / "systemctl").chmod(0o755)
    scripted.replies = {"max(replicas)": vector(2), "sum(load)": vector(200), "gone": vector()}
    daemon.start(header(scripted.url) + target("web") + target("unknown", current="gone"))
    assert apply("web") == (0, ["start 1", "start 2", "stop 3", "stop 10"])
    assert apply("unknown") == (22, [])
