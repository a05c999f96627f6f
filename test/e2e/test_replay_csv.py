"""`trimtab replay` over a file."""

import csv
import json
import os
import pty
import re
import subprocess

import pytest
from rig.daemon import BINARY
from settings import fleet, load_rows, replay, target, trimtab


def figures(*arguments):
    result = replay(*arguments, "--format=json")
    assert result.stderr == ""
    return json.loads(result.stdout)["targets"][0]


def scores(contender):
    return contender["replica_hours"], contender["unserved_share"], contender["changes"]


def test_figures_can_be_worked_out_by_hand(tmp_path):
    rows = [("time", "load", "current"), (0, 200, 2), (1800, 600, 2), (2700, 600, 8), (3585, 600, 8)]
    found = figures(tmp_path, target("web"), rows)
    demand = 120 * 2 + 120 * 6
    # Each is short of 4 until a minute after its rise. The HPA rises in two steps.
    assert scores(found["policy"]) == pytest.approx((4, 4 * 4 / demand, 1))
    assert scores(found["hpa"]) == pytest.approx((4 - 2 / 240, (4 * 4 + 2) / demand, 2))
    assert scores(found["actual"]) == pytest.approx((3.5, 64 * 4 / demand, 1))

    roomy = figures(tmp_path, target("web"), rows, "--startup=30s", "--utilization=0.5")
    assert scores(roomy["policy"]) == pytest.approx((4, 2 * 1 / (demand / 2), 1))


def test_bad_data_takes_the_hpa_down_and_not_the_policy(tmp_path):
    rows = load_rows([1000] * 40 + ["NaN"] * 40 + [1000] * 40 + [""] + [1000] * 39)
    found = figures(tmp_path, target("web"), rows)
    assert [each["count"] for each in found["policy"]["replicas"]] == [10]
    assert [each["count"] for each in found["hpa"]["replicas"]] == [10, 1, 4, 8, 10]
    assert found["actual"] is None
    assert found["breaker"] == {
        "not_closed_seconds": (42 + 3) * 15,
        "open_seconds": 40 * 15,
        "seconds_by_fault": {"nan": 42 * 15, "empty": 3 * 15},
    }
    text = replay(tmp_path, target("web"), rows).stdout
    assert re.search(r"policy +6\.67 +0\.00% +0\n", text)
    assert "not closed for 11m15s (empty 45s, nan 10m30s), and open for 10m." in text
    assert "is ready 1m later" in text and "setpoint" not in text


def test_a_rise_counts_once_while_current_is_unreadable(tmp_path):
    rows = [("time", "load", "current"), (0, 1000, 10), (300, 1500, ""), (1800, 1500, "")]
    assert figures(tmp_path, target("web"), rows)["policy"]["changes"] == 1


def test_figures_begin_at_the_first_count_or_the_given_start(tmp_path):
    rows = [("time", "load", "current"), (0, 1000, ""), (1800, 1000, 10), (3585, 1000, 10)]
    late = replay(tmp_path, target("web"), rows).stdout
    assert re.search(r"policy +5\.00", late) and "default/web begin at 1970-01-01T00:30:00Z" in late
    assert "(from before the start)" in late
    given = replay(tmp_path, target("web"), rows, "--start=10").stdout
    assert re.search(r"policy +10\.00", given) and "begin at" not in given and "stayed closed" in given


def test_a_row_for_each_cycle(tmp_path):
    result = replay(tmp_path, target("web"), load_rows([300, 500, "NaN"]), "--format=csv", "--start=2")
    assert result.stdout.splitlines() == [
        "time,target,current,desired,breaker,reason",
        "1970-01-01T00:00:00Z,default/web,2,3,closed,signal",
        "1970-01-01T00:00:15Z,default/web,3,5,closed,signal",
        "1970-01-01T00:00:30Z,default/web,5,5,suspect,breaker_hold",
    ]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", ' =HYPERLINK("x")', "a,=1", "a;=1"])
def test_a_name_cannot_become_a_formula(tmp_path, name):
    result = replay(tmp_path, fleet(), load_rows([100]), "--format=csv", f"--target={name}/web")
    assert list(csv.reader(result.stdout.splitlines()))[1][1].replace("'", "") == f"{name}/web"
    for separator in ",;":
        cells = next(csv.reader(result.stdout.splitlines()[1:], delimiter=separator))
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)


def test_columns_feed_guards_and_facts(tmp_path):
    keys = """
        rollout = "rolling"
        state = { query = "version", label = "status" }
        when.drained.max = 0
        guard = [{ name = "Up", query = "up", below = 1 }, { name = "errors", query = "errors", above = 1 }]
    """
    rows = [
        ("Time", "Load", "UP", "Rollout", "State", "Note"),
        (0, 900, 1, 0, "Current", ""),
        (15, 500, 1, 1, "Current", ""),
        (30, 500, 0, 0, "Current", ""),
        (45, 500, 1, 0, "Drained", ""),
    ]
    result = replay(tmp_path, target("web", more=keys) + 'fallback = "spare"', rows, "--format=csv")
    assert [(row["desired"], row["reason"]) for row in csv.DictReader(result.stdout.splitlines())] == [
        ("9", "signal"),
        ("9", "rollout"),
        ("9", "breaker_hold"),
        ("0", "max_replicas"),
    ]
    assert 'since the file has no column for them: "errors", "load.fallback"' in result.stderr
    assert 'nothing reads: "note"' in result.stderr


def test_a_setpoint_comes_with_its_caveat(tmp_path):
    level = target("web", more='ready = "ready"').replace("per_replica", "setpoint")
    text = replay(tmp_path, level, load_rows([150] * 100)).stdout
    assert "A setpoint signal cannot react to simulated replicas" in text
    at_its_setpoint = figures(tmp_path, level, [("time", "load", "ready"), (0, 100, 10), (3585, 100, 10)])
    assert at_its_setpoint["policy"]["replica_hours"] == pytest.approx(10)


@pytest.mark.parametrize(
    "rows, flags, status, message",
    [
        ([("time", "load"), (0, 1), (15, "many")], [], 1, 'data.csv:3: "many" in the column "load"'),
        ([("time", "a", "b"), (0, 1, 2)], [], 1, 'data.csv:1: for default/web, the signal "load" has no'),
        ([("time", "load"), (0, 1), (2 * 10**9, 1)], [], 1, "a replay has at most 10000000"),
        (load_rows([1]), ["--target=db"], 1, 'no target "db"; it has default/web'),
        (load_rows([1]), ["--report=/proc/none/a.html"], 1, "there is no folder /proc/none"),
        (load_rows([1]), ["--startup=60"], 2, "--startup: "),
        (load_rows([1]), ["--utilization=90"], 2, "0.9 means 90%"),
        (load_rows([1]), ["--timezone=Mars"], 2, "--timezone: "),
        (load_rows([1]), ["--from=now"], 2, "excludes"),
    ],
)
def test_bad_input_is_named(tmp_path, rows, flags, status, message):
    result = replay(tmp_path, target("web"), rows, *flags)
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr


def test_a_report_never_overwrites_its_data(tmp_path):
    result = replay(tmp_path, target("web"), load_rows([1]), "--report", tmp_path / "data.csv")
    assert "would overwrite" in result.stderr
    assert (tmp_path / "data.csv").read_text() == "time,load\n0,1\n"


def test_progress_shows_on_a_terminal_alone(tmp_path):
    assert replay(tmp_path, target("web"), load_rows([1] * 4)).stderr == ""
    arguments = ["replay", "-c", tmp_path / "replay.toml", "--csv", tmp_path / "data.csv"]
    screen, terminal = pty.openpty()
    result = subprocess.run([BINARY, *arguments], stdout=subprocess.PIPE, stderr=terminal, text=True)
    os.write(terminal, b"$")
    shown = b""
    while not shown.endswith(b"$"):
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert re.findall(rb"\r\[[#-]+\] +(\d+)%", shown) == [b"0", b"25", b"50", b"75", b"100"]
    assert result.stdout == trimtab(*arguments).stdout


def test_a_fleet_does_not_take_the_place_of_a_target_with_its_name(tmp_path):
    result = replay(tmp_path, fleet() + target("fleet-1"), load_rows([100]), "--format=csv")
    targets = {row[1] for row in list(csv.reader(result.stdout.splitlines()))[1:]}
    assert targets == {"default/fleet-1", "default/fleet-1-member"}
