"""Finds the releases' files, and compares what they hold with what is offered today."""

from pathlib import Path

import pytest
import yaml


def version_of(release):
    return [int(part) for part in release.name.split(".")]


RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"), key=version_of)
ANY_OF_TYPE = {"<string>": (str,), "<number>": (int, float)}


def files(pattern):
    found = [path for release in RELEASES for path in sorted(release.glob(pattern))]
    assert found, f"no release has {pattern}"
    return found


def short_name(path):
    return str(path.relative_to(Path(__file__).parent))


def release_of(path):
    return next(release for release in RELEASES if release in path.parents)


def for_each_file(pattern):
    return pytest.mark.parametrize("file", files(pattern), ids=short_name)


def read(file):
    return yaml.safe_load(file.read_text())


def entries(file):
    """The lines of a list, without its comments."""
    return [line for line in file.read_text().splitlines() if line and not line.startswith("#")]


def has_words(line, words):
    rest = iter(line.split())
    return all(word in rest for word in words.split())


def missing_lines(frozen, text, path):
    rest = iter(text.splitlines())
    for words in frozen.splitlines():
        if not any(has_words(line, words) for line in rest):
            return [f"{path}: no line has {words!r} in\n{text}"]
    return []


def missing_members(frozen, today, path):
    gone = [f"{path}.{key} is gone" for key in frozen if key not in today]
    return gone + [
        each for key in frozen if key in today for each in missing(frozen[key], today[key], f"{path}.{key}")
    ]


def missing_item(frozen, items, path):
    differences = (missing(frozen, item, f"{path}[{index}]") for index, item in enumerate(items))
    closest = min(differences, key=len, default=["it is empty"])
    return closest and [f"{path} has no item like {frozen!r}", *closest]


def missing(frozen, today, path=""):
    """What `frozen` has and `today` lacks. Today may have more members, items, lines and columns."""
    if isinstance(frozen, dict) and isinstance(today, dict):
        return missing_members(frozen, today, path)
    if isinstance(frozen, list) and isinstance(today, list):
        return [each for item in frozen for each in missing_item(item, today, path)]
    if isinstance(frozen, str) and isinstance(today, str) and frozen.endswith("\n"):
        return missing_lines(frozen, today, path)
    if isinstance(frozen, str) and type(today) in ANY_OF_TYPE.get(frozen, ()):
        return []
    is_same = frozen == today and isinstance(frozen, bool) == isinstance(today, bool)
    return [] if is_same else [f"{path} is {today!r}, and was {frozen!r}"]


def leaves(value, path=()):
    """Each value with its dotted key. The items of a list share the list's key."""
    if isinstance(value, dict) and value:
        for key, member in value.items():
            yield from leaves(member, (*path, str(key)))
    elif isinstance(value, list) and value:
        for item in value:
            yield from leaves(item, path)
    else:
        yield ".".join(path), value
