"""`trimtab test`. The files in test/scenarios show it passing; here it has to fail, and to refuse."""

import pytest
from settings import dead_url, fleet, header, target, trimtab

CASE = '[[case]]\nname = "rises"\nseries.load = "100+100x3 NaN"\n'


def try_rules(folder, text, targets=target("web"), encoding="utf-8"):
    (folder / "a.toml").write_text(header(dead_url(), interval="15s") + targets)
    (folder / "a_test.toml").write_bytes(('config = "a.toml"\n' + text).encode(encoding))
    return trimtab("test", folder / "a_test.toml")


@pytest.mark.parametrize(
    "key, right, wrong, shown",
    [
        ("desired", "4", "5", "desired = 5, got 4"),
        ("current", "4", "3", "current = 3, got 4"),
        ("recommended", "4", "0", "recommended = 0, got 4"),
        ("breaker", '"suspect"', '"open"', "breaker = open, got suspect"),
        ("reason", '"breaker_hold"', '"signal"', "reason = signal, got breaker_hold"),
        ("faults", '["nan"]', "[]", "faults = [], got [nan]"),
    ],
)
def test_a_failure_shows_both_values_and_the_explanation(tmp_path, key, right, wrong, shown):
    cases = [f'{CASE}expect = [{{ at = "1m", {key} = {value} }}]\n' for value in (wrong, right)]
    result = try_rules(tmp_path, "".join(cases))
    assert result.returncode == 1
    assert f"a_test.toml:5:11: at 1m: expected {shown}\n" in result.stdout
    assert "kept 4, because" in result.stdout and "the value is NaN" in result.stdout
    assert result.stdout.startswith("FAIL") and result.stdout.endswith("rises\n1 passed, 1 failed\n")


def test_until_covers_every_cycle(tmp_path):
    result = try_rules(tmp_path, CASE + 'expect = [{ at = "0s", until = "1h", breaker = "closed" }]')
    assert result.stdout.count("expected") == 1 and "at 1m: expected breaker = closed" in result.stdout


def test_a_fleet_is_tried_as_one_target(tmp_path):
    result = try_rules(tmp_path, CASE + 'expect = [{ at = "44s", desired = 3 }]', fleet())
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    text = CASE.replace('"100+100x3 NaN"', '"""\n100\n200\n"""') + 'expect = [{ at = "15s", desired = 2 }]\n'
    result = try_rules(tmp_path, text.replace("\n", "\r\n"), encoding=encoding)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "needs at least one [[case]]"),
        (CASE, "a_test.toml:2:1: a case needs at least one `expect`"),
        (CASE + 'expect = [{ at = "1m" }]', "a_test.toml:5:11: this expects nothing"),
        (CASE + 'expect = [{ at = "1m", desird = 1 }]', "desird"),
        (CASE + 'expect = [{ at = "2m", until = "1m", desired = 1 }]', "`until` must be"),
        (CASE + 'series.lode = "1"', 'the target reads no series "lode"; it reads current, load'),
        (CASE.replace("NaN", "1+2"), '`load`: "1+2" is not a term'),
        (CASE + 'target = "db"', 'no target "db"'),
        ('[[case]]\nname = "a"', "`series.load` is required"),
    ],
)
def test_a_bad_file_is_a_failure_with_its_place(tmp_path, text, message):
    result = try_rules(tmp_path, text)
    assert (result.returncode, result.stdout) == (1, "0 passed, 0 failed, 1 file not read\n")
    assert message in result.stderr
