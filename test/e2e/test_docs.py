"""Holds the README, the manual and the examples to the binary."""

import re
import shlex
import time

import pytest
import yaml
from rig.process import ROOT, output
from scripted import vector
from settings import dead_url, header, member, target, trimtab

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# Those that need a cluster are tried with one.
EXAMPLES = sorted(
    path
    for path in (ROOT / "examples").rglob("*.toml")
    if not path.stem.endswith("_test") and path.parent.name != "kubernetes"
)


def blocks(language, pages=PAGES):
    return [
        block for page in pages for block in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)
    ]


def section(page, heading):
    return re.search(rf"^## {re.escape(heading)}\n(.*?)(?=^## |\Z)", (ROOT / page).read_text(), re.S | re.M)[
        1
    ]


def first_column(text):
    cells = re.findall(r"^\| (`.*?`) \|", text, re.M)
    return [name for cell in cells for name in re.findall(r"`(.*?)`", cell)]


def names_in(source, enum):
    values = re.search(rf"ENUM_CLASS\(\s*{enum},\s*[\w:]+,(.*?)\)", (ROOT / source).read_text(), re.S)[1]
    return re.findall(r"\w+", values)


def check(tmp_path, text, *flags):
    (tmp_path / "trimtab.toml").write_text(text)
    return trimtab("check", "--config", tmp_path / "trimtab.toml", *flags)


@pytest.mark.unsanitized
def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
            linked = page.parent / path if path else page
            assert linked.exists(), (page, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
                assert anchor in [
                    re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
                ], anchor
    assert all(f"({page.relative_to(ROOT)})" in PAGES[0].read_text() for page in PAGES[1:])


def test_every_configuration_in_the_manual_is_valid(tmp_path):
    configurations = [block for block in blocks("toml") if "[[case]]" not in block]
    assert configurations
    for block in configurations:
        assert check(tmp_path, block).stderr == "", block


def test_every_autoscaler_in_the_manual_is_valid(tmp_path):
    autoscalers = [block for block in blocks("yaml") if "kind: Autoscaler" in block]
    assert autoscalers
    for block in autoscalers:
        (tmp_path / "one.yaml").write_text(block)
        assert "1 named target" in trimtab("check", "--config", tmp_path / "one.yaml").stdout, block


def test_the_values_in_the_manual_make_a_valid_configuration(kubernetes_programs, tmp_path):
    """Those of the first page and the guides are installed by test_guides.py."""
    values = blocks("yaml", [ROOT / "docs/install.md"])
    (tmp_path / "values.yaml").write_text(next(block for block in values if "config: |" in block))
    chart = ["helm", "template", ROOT / "deploy/helm/trimtab", f"--values={tmp_path}/values.yaml"]
    files = yaml.safe_load(output([*chart, "--show-only=templates/configmap.yaml"]))["data"]
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert "1 named target" in trimtab("check", "--config", tmp_path).stdout


def test_the_rule_test_in_the_manual_passes_on_the_readme(tmp_path):
    (tmp_path / "trimtab.toml").write_text(blocks("toml")[0])
    (tmp_path / "a_test.toml").write_text(next(block for block in blocks("toml") if "[[case]]" in block))
    assert trimtab("test", tmp_path / "a_test.toml").stdout.endswith("\n1 passed, 0 failed\n")


def test_flags_of_replay_are_those_of_the_binary():
    offered = set(re.findall(r"--[a-z-]+", trimtab("replay", "--help").stdout)) - {"--help", "--config"}
    assert {name for name in first_column((ROOT / "docs/replay.md").read_text()) if "--" in name} == offered


def test_every_command_in_the_manual_is_understood(tmp_path):
    lines = "".join(blocks("sh")) + "\n".join(first_column((ROOT / "docs/commands.md").read_text()))
    commands = re.findall(r"^\s*(?:build/)?trimtab ([^#|\n]*)", lines, re.M)
    for command in commands:
        if command.startswith(("status", "explain")) and "--at" not in command:
            command += f" --url {dead_url()}"
        if command.startswith(("import", "freeze", "thaw")):
            command = command.partition(">")[0] + f" --kubeconfig {tmp_path}/absent"
        words = [
            re.sub(r"^(PATH|.*\.toml)$", str(tmp_path / "absent"), word) for word in shlex.split(command)
        ]
        assert trimtab(*words).returncode != 2, command
    offered = re.findall(r"^  (\w+)  ", trimtab("--help").stdout, re.M)
    assert set(offered) == {command.split()[0] for command in commands} - {"--help", "--version"}


def test_keys_are_those_of_the_binary(tmp_path):
    tables = {
        "Top level": "",
        "`[[target]]`": "[[target]]\n",
        "`[[target.signal]]`": "[[target]]\n[[target.signal]]\n",
        "`[[target.guard]]`": "[[target]]\n[[target.guard]]\n",
        "`[[target.schedule]]`": "[[target]]\n[[target.schedule]]\n",
        "`[[pool]]`": "[[pool]]\n",
        "`[[pool.variant]]`": "[[pool]]\n[[pool.variant]]\n",
        "`[[budget]]`": "[[budget]]\n",
        "`[[remote_write]]`": "[[remote_write]]\n",
        "`[[record]]`": "[[record]]\n",
        "A query": "[[target]]\n[target.current]\n",
    }
    documented = {"target", "signal", "guard", "schedule", "record", "pool", "variant", "remote_write"}
    for heading, prefix in tables.items():
        for key in first_column(section("docs/configuration.md", heading)):
            assert (
                f"`{key.split('.')[-1]}` must be" in check(tmp_path, f"{prefix}{key} = 1979-05-27").stderr
            ), key
            documented.update(key.split("."))
    documented.update(re.findall(r"`(\w+)`", section("docs/teams.md", "The spec")))
    readers = (file for file in (ROOT / "config").rglob("*.cpp") if file.parent.name != "import")
    source = "".join(file.read_text() for file in readers)
    getters = (
        r"(?:text|path|flag|choices|integer|number|number_above|range|duration|parsed|tables?|choice<[\w:]+>)"
    )
    assert set(re.findall(rf'\.{getters}\(\s*"(\w+)"', source)) <= documented


def test_faults_and_reasons_are_those_of_the_binary():
    assert first_column(section("docs/decisions.md", "Reasons")) == names_in(
        "rules/target/reason.h", "Reason"
    )
    assert first_column(section("docs/kubernetes.md", "Writing")) == names_in(
        "rules/write/write_status.h", "WriteState"
    )
    faults_and_verdicts = first_column(section("docs/breaker.md", "Faults"))
    assert faults_and_verdicts[:-4] == names_in("core/fault.h", "FaultKind")


def test_series_and_routes_are_those_of_the_binary(daemon, scripted):
    scripted.replies = {"max(replicas)": vector(1), "sum(load)": vector(100)}
    scripted.replies |= {"rollout": vector(0), "depth": vector(1)}
    keys = 'rollout = "rollout"\nready = "max(replicas)"\n'
    keys += f'breaker = {{ action = "webhook", url = "{dead_url()}" }}'
    record = '[[record]]\nname = "depth"\nquery = "depth"'
    daemon.start(
        header(scripted.url)
        + target("web", more=keys)
        + "fallback.value = 1\n"
        + record
        + target("beside", more='shadow = true\nforecast.startup = "1m"')
        + f'[[remote_write]]\nurl = "{dead_url()}"'
    )
    daemon.wait_for_target("default/web", current=1)
    scripted.replies |= {"max(replicas)": vector(2), "sum(load)": vector("NaN"), "depth": vector("NaN")}
    daemon.wait_for_log("the webhook failed")
    decision = daemon.wait_for_target("default/web", current=2, breaker="open")

    names = first_column((ROOT / "docs/metrics.md").read_text())
    served = re.findall(r"^# TYPE (?!depth )(\w+)", daemon.get("/metrics").text, re.M)
    files = [ROOT / "core/names.h", *(ROOT / "exporter").rglob("*.cpp")]
    source = "".join(file.read_text() for file in files)
    kinds = "external|write|annotation|watch|events|pool|unobtainable|budget|replica_capacity|fleet"
    kinds += "|pinned|frozen|status"
    only_with_a_cluster = set(
        re.findall(
            rf'"(trimtab_(?:{kinds})\w+)"',
            source,
        )
    )
    assert {name for name in names if name.startswith(("trimtab_", "process_"))} == set(
        served
    ) | only_with_a_cluster | {"trimtab_autoscalers"}
    listed = first_column(section("docs/metrics.md", "Routes"))
    assert {name for name in listed if not name.startswith("/")} == set(decision)
    for route in [name for name in listed if name.startswith("/")]:
        assert daemon.get(route.replace("NAMESPACE/NAME", "default/web")).status == 200, route


def test_examples_decide_on_a_real_prometheus(prometheus, exporter, tmp_path):
    start = time.time()
    exporter.update(
        {
            "kube_deployment_spec_replicas" + member("checkout"): 5,
            "kube_deployment_spec_replicas" + member("search"): 5,
            "kube_deployment_status_replicas_ready" + member("checkout"): 5,
            "kube_deployment_status_replicas_ready" + member("search"): 5,
            "http_requests_total" + member("checkout"): lambda: (time.time() - start) * 9e6,
            "http_requests_total" + member("search"): lambda: (time.time() - start) * 9e6,
            'kube_statefulset_replicas{namespace="jobs",statefulset="mailer"}': 1,
            'kube_statefulset_status_replicas{namespace="jobs",statefulset="mailer"}': 1,
            'kube_statefulset_status_replicas_updated{namespace="jobs",statefulset="mailer"}': 1,
            'kube_statefulset_status_replicas_ready{namespace="jobs",statefulset="mailer"}': 1,
            'rabbitmq_queue_messages_acked_total{queue="mail"}': lambda: (time.time() - start) * 3,
            'rabbitmq_queue_messages{queue="mail"}': 2400,
            'node_systemd_units{state="active"}': 80,
        }
    )
    prometheus.wait_for("rate(http_requests_total[1m] offset 1s)")
    checkout = "shop/checkout: wanted \\d+; up from 5 to 50"
    expected = {
        "service.toml": [checkout],
        "worker.toml": ["default/worker: up from 0 to 5"],
        "trimtab.toml": [checkout],
        "fleet.toml": [checkout, "shop/search: wanted \\d+; up from 5 to 20"],
        "queue-worker.toml": ["jobs/mailer: up from 1 to 5", 'queue_depth: 1 series\n  {queue="mail"}  2400'],
    }
    assert {example.name for example in EXAMPLES} == set(expected)
    for example in EXAMPLES:
        result = check(
            tmp_path, example.read_text().replace("http://localhost:9090", prometheus.url), "--live"
        )
        assert result.returncode == 0, result.stdout + result.stderr
        assert all(re.search(line, result.stdout) for line in expected[example.name]), result.stdout
        assert trimtab("manifests", "--config", tmp_path / "trimtab.toml", "--for", "hpa").returncode == 0


@pytest.mark.unsanitized
def test_licence():
    assert "Apache License\n                           Version 2.0" in (ROOT / "LICENSE").read_text()
