"""A release's configurations, rule tests and command lines, which need no server."""

import re
import tomllib
from fnmatch import fnmatchcase
from string import Template

import pytest
import yaml
from command import missing_from_command
from frozen import entries, files, for_each_file, leaves, missing, read, short_name
from settings import dead_url, trimtab

RULE_TESTS = files("**/*_test.toml")
CONFIGURATIONS = [file for file in files("**/*.toml") if file not in RULE_TESTS]


@pytest.mark.parametrize("file", CONFIGURATIONS, ids=short_name)
def test_a_configuration_loads(file):
    result = trimtab("check", "--config", file)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("file", RULE_TESTS, ids=short_name)
def test_a_rule_test_passes(file):
    result = trimtab("test", file)
    assert result.returncode == 0, result.stdout + result.stderr
    assert f"\n{len(tomllib.loads(file.read_text())['case'])} passed, 0 failed\n" in result.stdout


@pytest.mark.unsanitized
@for_each_file("*keys.txt")
def test_the_files_use_every_key(file):
    of_kind = RULE_TESTS if file.name == "rule-test-keys.txt" else CONFIGURATIONS
    documents = [tomllib.loads(each.read_text()) for each in of_kind if file.parent in each.parents]
    used = {text for key, value in leaves(documents) for text in (key, f"{key}={value}")}
    assert [key for key in entries(file) if not any(fnmatchcase(text, key) for text in used)] == []


@for_each_file("commands.yaml")
def test_commands_give_what_they_gave(file, tmp_path):
    text = Template(file.read_text()).substitute(release=file.parent, tmp=tmp_path, dead=dead_url())
    assert [each for case in yaml.safe_load(text) for each in missing_from_command(case)] == []


@for_each_file("flags.yaml")
def test_every_flag_is_in_the_help_and_is_tried(file):
    documents = [
        each for path in file.parent.rglob("*.yaml") for each in yaml.safe_load_all(path.read_text())
    ]
    lines = [f"trimtab {value}" for key, value in leaves(documents) if key.split(".")[-1] == "run"]
    for command, flags in read(file).items():
        offered = re.findall(r"--?[a-z]+", trimtab(*command.split()[1:], "--help").stdout)
        tried = [word for line in lines if line.startswith(command) for word in line.split()]
        assert missing(flags, offered, command) == []
        assert set(flags) - {"-h", "--help"} <= set(tried), command


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    "frozen, more, less",
    [
        ({"a": None}, {"a": None, "b": 2}, {"b": None}),
        ([{"a": 1}], [{"a": 2}, {"a": 1}], [{"a": 2}]),
        ([1], [2, 1], []),
        ("<number>", 1.5, "1.5"),
        (1, 1.0, True),
        ("A B\n", "title\nA  NEW  B\n", "B A\n"),
        ("A\nB\n", "A\nnew\nB\n", "B\nA\n"),
    ],
)
def test_more_may_be_offered_but_not_less(frozen, more, less):
    assert missing(frozen, more) == []
    assert missing(frozen, less) != []
