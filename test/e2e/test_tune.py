"""`trimtab tune`, and what a replay says of a forecast and of an HPA at the same cost."""

import json
import math
import random
import re
import tomllib

import pytest
import yaml
from settings import dead_url, header, load_rows, replay, trimtab

DAY = 5760
TARGET = """
[[target]]
name = "web"
current = "replicas"
max = {max}
{more}
[[target.signal]]
name = "load"
query = "load"
per_replica = {per_replica}
"""


def web(more="", per_replica=100, max=200):
    return TARGET.format(more=more, per_replica=per_replica, max=max)


def loads(days, seed=1):
    """A daily wave with a burst every four hours. It changes once a minute."""
    noise = random.Random(seed)
    for minute in range(round(days * 1440)):
        load = (2000 + 800 * math.sin(minute * math.tau / 1440)) * (2 if minute % 240 < 10 else 1)
        yield from [round(load * noise.uniform(0.95, 1.05))] * 4


def tune(folder, targets, values, *flags):
    (folder / "tune.toml").write_text(header(dead_url(), interval="15s") + targets)
    (folder / "load.csv").write_text("".join(f"{time},{load}\n" for time, load in load_rows(values)))
    return trimtab("tune", "--config", folder / "tune.toml", "--csv", folder / "load.csv", *flags)


def figures(folder, targets, values, *flags):
    done = replay(folder, targets, load_rows(values), "--format=json", *flags)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["targets"][0]


def row(text, name):
    hours, unserved = re.search(rf"{name} +([\d.]+) +<?([\d.]+)%", text).groups()
    return float(hours), float(unserved)


def test_no_decision_depends_on_a_later_row(tmp_path):
    def decisions(values):
        return replay(tmp_path, web("forecast = true"), load_rows(values), "--format=csv").stdout.splitlines()

    values = list(loads(2.5))
    whole = decisions(values)
    assert sum(line.endswith(",forecast") for line in whole) > 100
    for end in (1, 1000, DAY + 959, 2 * DAY + 2):
        assert decisions(values[:end]) == whole[: end + 1]
    other = decisions(values[: 2 * DAY] + [9000] * 100)
    assert other[: 2 * DAY + 1] == whole[: 2 * DAY + 1] and other[-1] != whole[len(other) - 1]


def test_a_forecast_beats_an_hpa_of_the_same_cost(tmp_path):
    found = figures(tmp_path, web('forecast.startup = "3m"'), loads(4), "--startup=3m", "--warm-up=2d")
    own, hpa = found["policy"], found["hpa_at_same_cost"]
    assert own["replicas"][0]["time"] == "1970-01-03T00:00:00Z"
    assert hpa["replica_hours"] == pytest.approx(own["replica_hours"], rel=0.01)
    assert hpa["target_factor"] < 1 and own["unserved_share"] < 0.1 * hpa["unserved_share"]


def test_a_replay_gives_the_minutes_and_the_worst_episode(tmp_path):
    values = [400] * 8 + [500] * 8 + [1000] * 8
    done = replay(tmp_path, web(), load_rows(values))
    assert "Minutes with unserved demand: 2.0 under the policy, 2.0 under the stock HPA" in done.stdout
    assert (
        "began at 1970-01-01T00:04:00Z, and left up to 50.00% of the demand unserved for 1m." in done.stdout
    )
    assert figures(tmp_path, web(), values)["policy"]["worst_episode"][
        "unserved_replica_hours"
    ] == pytest.approx(5 / 60)


def test_a_signal_that_is_no_demand_is_not_scored(tmp_path):
    rows = [("time", "load", "ahead"), (0, 400, 4), (15, 400, 10), (30, 400, 10)]
    ahead = '[[target.signal]]\nname = "ahead"\nquery = "ahead"\nper_replica = 1\n'
    for keys, is_short in [("", True), ("demand = false", False)]:
        found = json.loads(replay(tmp_path, web() + ahead + keys, rows, "--format=json").stdout)["targets"][0]
        assert (found["policy"]["unserved_share"] > 0) == is_short
        assert found["decisions"][-1]["desired"] == 10


@pytest.mark.parametrize(
    "per_replica, keys, rows, counts, note",
    [
        (0.1, "", [("Time", "cpu"), (0, "40.0%"), (15, "52.5 %")], [4, 6], "40% is read as 0.4"),
        (10, "", [("Time", "cpu"), (0, "40.0%"), (15, "52.5%")], [4, 6], "40% is read as 40"),
        (10, "per_pod = true", [("Time", "a", "b"), (0, "", 40), (15, 35, 45)], [4, 8], "each of 2 columns"),
        (
            10,
            'reduce = "max"',
            [("Time", "a", "b"), (0, "NaN", 40), (15, 35, 45)],
            [4, 5],
            "each of 2 columns",
        ),
    ],
)
def test_an_export_with_percentages_or_a_column_for_each_pod(tmp_path, per_replica, keys, rows, counts, note):
    done = replay(tmp_path, web(per_replica=per_replica) + keys, rows, "--format=csv")
    assert [int(line.split(",")[3]) for line in done.stdout.splitlines()[1:]] == counts
    assert note in done.stderr


def test_several_columns_for_a_plain_total_are_refused_with_the_remedy(tmp_path):
    done = replay(tmp_path, web(), [("Time", "a", "b"), (0, 30, 40)])
    assert done.returncode == 1 and "the signal needs `per_pod` or `reduce`" in done.stderr


def test_the_settings_that_tune_prints_do_what_it_says(tmp_path):
    values = list(loads(2))
    done = tune(tmp_path, web(), values, "--unserved=0.1%", "--report", tmp_path / "report.html")
    assert done.returncode == 0, done.stderr
    assert "shorter than a week" in done.stdout
    hours, unserved = row(done.stdout, "these settings")
    assert unserved < 0.2 < row(done.stdout, "today's settings")[1]
    assert row(done.stdout, "HPA at the same cost")[0] == pytest.approx(hours, rel=0.01)
    assert (tmp_path / "report.html").read_text().count("<circle") > 20

    pasted = f'[[target]]\nname = "web"\ncurrent = "replicas"\nmax = 200\n{done.stdout}query = "load"\n'
    utilization = tomllib.loads(pasted)["target"][0]["signal"][0]["per_replica"] / 100
    later = figures(tmp_path, pasted, values, f"--utilization={utilization}", "--warm-up=36h")["policy"]
    assert later["replica_hours"] == pytest.approx(hours, abs=0.01)
    assert 100 * later["unserved_share"] == pytest.approx(unserved, abs=0.01)
    assert ("They meet the goal" in done.stdout) == (later["unserved_share"] <= 0.001)


def test_the_later_part_has_no_say_and_the_yaml_fits_an_autoscaler(tmp_path):
    values = list(loads(0.5))
    same, surging = (
        tune(tmp_path, web(), values[:2400] + ending, "--unserved=1%", "--format=yaml").stdout
        for ending in (values[2400:], [3000] * 240 + [18000] * 240)
    )
    spec = yaml.safe_load(same)
    assert spec == yaml.safe_load(surging) and "They miss the goal" in surging
    spec["signals"][0]["query"] = "load"
    spec |= {"scaleTargetRef": {"name": "web"}, "maxReplicas": 200}
    autoscaler = {
        "apiVersion": "trimtab.dev/v1alpha1",
        "kind": "Autoscaler",
        "metadata": {"name": "web"},
        "spec": spec,
    }
    (tmp_path / "web.yaml").write_text(yaml.safe_dump(autoscaler))
    checked = trimtab("check", "--config", tmp_path / "web.yaml")
    assert checked.returncode == 0, checked.stderr


@pytest.mark.parametrize(
    "targets, days, goal, status, words",
    [
        (web(max=5), 0.3, "1%", 1, "the goal cannot be met"),
        (web(), 0.1, "1%", 1, "the history is too short"),
        (web(), 0.3, "0.1", 2, "is not a percentage"),
        (web() + web().replace("web", "api"), 0.3, "1%", 1, "choose it with --target"),
        (web() + "demand = false", 0.3, "1%", 1, "no signal with `per_replica`"),
    ],
    ids=["unmet", "short", "share", "two", "no demand"],
)
def test_tune_says_what_it_cannot_do(tmp_path, targets, days, goal, status, words):
    done = tune(tmp_path, targets, loads(days), f"--unserved={goal}")
    assert done.returncode == status and words in done.stderr
