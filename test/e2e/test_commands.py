"""The command line."""

import json
import re

import pytest
import yaml
from settings import dead_url, fleet, header, member, target, trimtab


@pytest.fixture
def write(tmp_path):
    def write(text):
        (tmp_path / "trimtab.toml").write_text(text)
        return tmp_path / "trimtab.toml"

    return write


def test_help_and_version():
    assert re.fullmatch(r"trimtab \d+\.\d+\.\d+\n", trimtab("--version").stdout)
    for arguments, word in [(["--help"], "manifests"), (["check", "--help"], "--live")]:
        result = trimtab(*arguments)
        assert result.returncode == 0 and word in result.stdout


@pytest.mark.parametrize(
    "line",
    [
        "",
        "frobnicate",
        "run",
        "check --config x --lvie",
        "manifests --config x",
        "manifests -c x --for y",
        "explain",
        "explain a/b/c",
        "status --format xml",
        "status --url localhost",
    ],
)
def test_bad_command_line(line):
    result = trimtab(*line.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr


@pytest.mark.parametrize("command", ["check", "run", "manifests --for hpa"])
def test_bad_file(write, command):
    file = write('prometheus.url = "localhost"\nintervall = "1s"\n')
    result = trimtab(*command.split(), "--config", file)
    assert (result.returncode, result.stdout) == (1, "")
    assert f"{file}:1:18: `url`: the URL must start with http://" in result.stderr
    assert f"{file}:2:1: unknown key `intervall`; the nearest valid key is `interval`" in result.stderr


def test_what_is_not_a_configuration(tmp_path):
    (tmp_path / "empty").mkdir()
    with (tmp_path / "huge").open("w") as huge:
        huge.truncate(1 << 32)
    for path, cause in [
        (tmp_path / "none", "No such file or directory"),
        (tmp_path / "empty", "the folder has no *.toml file"),
        (tmp_path / "huge", "larger than 16 MiB"),
        ("/dev/zero", "not a regular file"),
    ]:
        result = trimtab("check", "--config", path)
        assert (result.returncode, result.stderr) == (1, f"{path}: {cause}\n")


def test_run_names_what_the_external_api_lacks(write, tmp_path):
    external = (
        '[kubernetes]\n[external_metrics]\nlisten = "127.0.0.1:0"\ncert_file = "a.crt"\nkey_file = "a.key"'
    )
    file = write(header(dead_url(), more='server.listen = "127.0.0.1:0"\n' + external))
    assert f"{tmp_path}/a.crt: No such file" in trimtab("run", "--config", file).stderr


def test_check_asks_nobody(write, scripted):
    result = trimtab("check", "--config", write(header(scripted.url) + target("a") + target("b") + fleet()))
    assert result.returncode == 0
    assert result.stdout.endswith("is valid: 2 named targets and 1 fleet, on 4 requests every 500ms\n")
    assert scripted.requests == []


def test_check_live(write, prometheus):
    top = header(prometheus.url, "15s")
    good = trimtab("check", "--live", "--config", write(top + target("web", "4", "vector(950)")))
    assert good.returncode == 0
    assert "default/web: up from 4 to 10, because load is 950, at 100 per replica\n" in good.stdout

    bad = trimtab("check", "--live", "--config", write(top + target("web", "4", "0/0") + fleet("up")))
    assert bad.returncode == 1
    assert re.search(r"\n  load +faulty +nan: the value is NaN\n", bad.stdout)
    assert 'none with the labels "deployment" and "namespace"' in bad.stderr


def test_manifests_of_a_fleet_and_of_odd_names(write, prometheus, exporter):
    exporter.update({"replicas" + member("123"): 1, "replicas" + member("no"): 1})
    prometheus.wait_for("replicas")
    named = target("no", more='namespace = "shop"\nmin = 3\nworkload = "StatefulSet/db"')
    result = trimtab(
        "manifests", "--for", "hpa", "--config", write(header(prometheus.url, "15s") + fleet() + named)
    )
    specs = [document["spec"] for document in yaml.safe_load_all(result.stdout)]
    assert [(spec["scaleTargetRef"], spec["minReplicas"]) for spec in specs] == [
        ({"apiVersion": "apps/v1", "kind": "Deployment", "name": "123"}, 1),
        ({"apiVersion": "apps/v1", "kind": "StatefulSet", "name": "db"}, 3),
    ]
    assert specs[1]["metrics"][0]["external"]["metric"]["selector"] == {"matchLabels": {"target": "no"}}
    assert specs[1]["behavior"]["scaleDown"]["stabilizationWindowSeconds"] == 60


@pytest.mark.parametrize(
    "other, cause",
    [
        (fleet(), "unreachable"),
        (target("x" * 64), "at most 63"),
        (target("b", more='workload = "Deployment/web"'), "share the Deployment default/web"),
        (target("B", more='workload = "StatefulSet/web"'), "share the HPA default/web"),
    ],
    ids=["fleet", "name", "workload", "hpa"],
)
def test_manifests_prints_all_or_nothing(write, other, cause):
    result = trimtab(
        "manifests", "--for", "hpa", "--config", write(header(dead_url()) + target("web") + other)
    )
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr


def test_manifests_for_keda_have_names_that_it_takes(write):
    def printed(targets):
        return trimtab("manifests", "--for", "keda", "--config", write(header(dead_url()) + targets))

    result = printed("".join(target("1" * length) for length in (54, 55, 63)))
    hpas = [
        each["spec"]["advanced"]["horizontalPodAutoscalerConfig"]
        for each in yaml.safe_load_all(result.stdout)
    ]
    assert [hpa.get("name") for hpa in hpas] == [None, "1" * 55, "1" * 63]
    result = printed(target("Web", more=f'workload = "Deployment/{"x" * 64}"'))
    assert (result.returncode, result.stdout) == (1, "")
    assert "too long for a ScaledObject" in result.stderr


def test_status_and_explain(daemon, prometheus):
    daemon.start(header(prometheus.url, "1h") + target("web", "4", "550") + target("a b", "4", "0/0"))
    url = ("--url", f"http://127.0.0.1:{daemon.port}")
    assert re.search(r"\ndefault/web +4 +6 +closed +up from 4 to 6", trimtab("status", *url).stdout)
    assert len(json.loads(trimtab("status", *url, "--format", "json").stdout)["targets"]) == 2
    explained = trimtab("explain", "default/a b", *url).stdout
    assert explained.startswith("default/a b: kept 4, because the breaker is open")
    assert re.search(r"\n  load +faulty +nan: the value is NaN\n", explained)
    assert json.loads(trimtab("explain", "web", *url, "--format", "json").stdout)["desired"] == 6

    for arguments, cause in [
        (["explain", "shop/web", *url], "there is no target shop/web"),
        (["status", "--url", dead_url()], "cannot reach Trimtab"),
        (["status", "--url", prometheus.url], "does not answer as Trimtab does"),
    ]:
        result = trimtab(*arguments)
        assert (result.returncode, result.stdout) == (1, "") and cause in result.stderr
