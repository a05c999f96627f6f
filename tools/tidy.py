"""Runs clang-tidy on many sources at once, since most of its time goes on their headers.

A unity file only includes its sources, and the analyzer and several checks pass over what is included.
So clang-tidy is given the sources' text, joined into one file. The analyzer gets a folder at a time, since it
follows calls and has a budget for each function that it starts from. The other checks get a whole library.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from pathlib import Path

CLANG_TIDY = "clang-tidy-22"
# At this, readability-duplicate-include forgets the includes of the source before.
SEPARATOR = "#undef TRIMTAB_NEXT_SOURCE"
# By default the analyzer spends its budget inside the standard library, and drops most findings whose path
# leads through it. Of 201 null dereferences that were planted in four folders it found 82; with these
# settings it finds 153, in a quarter of the time.
ANALYZER_FLAGS = ("-Xclang", "-analyzer-config", "-Xclang", "c++-stdlib-inlining=false,max-nodes=40000")


@dataclass
class Unit:
    """What the build compiles in one go."""

    library: str
    flags: tuple[str, ...]
    sources: list[Path]


def sources_of(file: Path) -> list[Path]:
    if file.parent.name != "Unity":
        return [file.resolve()]
    return [Path(path).resolve() for path in re.findall(r'^#include "(.*)"', file.read_text(), re.MULTILINE)]


def read_units(build: Path) -> Iterator[Unit]:
    for entry in json.loads((build / "compile_commands.json").read_text()):
        _compiler, *flags, _o, output, _c, _file = shlex.split(entry["command"])
        yield Unit(output.partition(".dir/")[0], tuple(flags), sources_of(Path(entry["file"])))


def narrowed(unit: Unit, files: set[Path]) -> Unit:
    """A header is checked through the sources in its folder."""
    folders = {file.parent for file in files if file.suffix == ".h"}
    return replace(unit, sources=[each for each in unit.sources if each in files or each.parent in folders])


def by_library(units: list[Unit]) -> list[list[Unit]]:
    libraries = defaultdict(list)
    for unit in units:
        libraries[unit.library, unit.flags].append(unit)
    return list(libraries.values())


def joined(units: list[Unit]) -> Iterator[tuple[str, str]]:
    """Each line, and the place that it came from."""
    for source in (source for unit in units for source in unit.sources):
        for number, line in enumerate([*source.read_text().split("\n"), SEPARATOR], 1):
            yield line, f"{source}:{number}"


def run_as(name: Path, text: str, arguments: list[str]) -> subprocess.CompletedProcess[str]:
    """On a file that only seems to be at `name`, so that the .clang-tidy of that folder applies."""
    with tempfile.TemporaryDirectory() as scratch:
        contents, overlay = Path(scratch, "contents"), Path(scratch, "overlay.json")
        contents.write_text(text)
        file = {"type": "file", "name": str(name), "external-contents": str(contents)}
        overlay.write_text(json.dumps({"version": 0, "use-external-names": False, "roots": [file]}))
        command = [CLANG_TIDY, "--quiet", f"--vfsoverlay={overlay}", str(name), *arguments]
        return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def findings(units: list[Unit], checks: str) -> str:
    """Empty if there are none."""
    lines = list(joined(units))
    name = units[0].sources[0].with_name("joined-sources.cpp")
    # The flags are GCC's, and .clang-tidy says which warnings count.
    arguments = [f"--checks={checks}", "--", *units[0].flags, "-Wno-error"]
    result = run_as(name, "\n".join(line for line, _ in lines), arguments)
    if result.returncode == 0:
        return ""
    text = re.sub(rf"{re.escape(str(name))}:(\d+)", lambda found: lines[int(found[1]) - 1][1], result.stdout)
    # The numbers beside the quoted lines are the joined file's.
    text = re.sub(r"(?m)^ *\d+ \|", "      |", text)
    text = re.sub(r"(?m)^\d+ warnings? generated\.\n", "", text)
    return f"{text}clang-tidy ended with {result.returncode} in {name.parent}\n"


def analyze(unit: Unit) -> str:
    enabled = subprocess.check_output([CLANG_TIDY, "--list-checks", unit.sources[0], "--"], text=True)
    checks = re.findall(r"clang-analyzer-\S+", enabled)
    tuned = replace(unit, flags=unit.flags + ANALYZER_FLAGS)
    return findings([tuned], ",".join(["-*", *checks])) if checks else ""


def check(units: list[Unit]) -> str:
    """Two folders may use one file-local name. Then they do not compile together, and are taken apart."""
    text = findings(units, "-clang-analyzer-*")
    if len(units) == 1 or not (clash := re.search(r".*\[clang-diagnostic-error\]", text)):
        return text
    print(f"note: this makes clang-tidy slower: {clash[0].replace(' error:', '')}", flush=True)
    half = len(units) // 2
    return check(units[:half]) + check(units[half:])


def size(*units: Unit) -> int:
    return sum(source.stat().st_size for unit in units for source in unit.sources)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with compile_commands.json")
    parser.add_argument("files", type=Path, nargs="+", help="sources and headers")
    arguments = parser.parse_args()
    files = {file.resolve() for file in arguments.files}
    units = [part for unit in read_units(arguments.build) if (part := narrowed(unit, files)).sources]
    covered = {path for unit in units for source in unit.sources for path in (source, source.parent)}
    strays = sorted(file for file in files if (file.parent if file.suffix == ".h" else file) not in covered)
    for stray in strays:
        print(f"{stray}: the build does not compile it")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        # The largest go first, so that the cores finish together.
        jobs = [pool.submit(check, each) for each in sorted(by_library(units), key=lambda each: -size(*each))]
        jobs += [pool.submit(analyze, each) for each in sorted(units, key=size, reverse=True)]
        for job in as_completed(jobs):
            print(job.result(), end="", flush=True)
    return 1 if strays or any(job.result() for job in jobs) else 0


if __name__ == "__main__":
    sys.exit(main())
