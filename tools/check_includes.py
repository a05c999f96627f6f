"""Holds each folder's includes to the table in docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

PURE_FOLDERS = {"breaker", "rules"}
# What would let the decision code do I/O, log, read a clock or start a thread.
IMPURE = re.compile(
    r"#\s*include\s*[<\"](core/io/|boost/(asio|beast)|curl/|spdlog/|sys/|unistd\.h"
    r"|(cstdio|ctime|filesystem|fstream|iostream|random|thread)>)|_clock::now"
)
INCLUDE = re.compile(r'#\s*include\s*"([^"/]*)')


def read_table(architecture: str) -> dict[str, set[str]]:
    """For each folder, the folders that it may include."""
    rows = re.findall(r"^\| `(\w+)/` \|.*\|(.*)\|$", architecture, re.MULTILINE)
    folders = {folder for folder, _ in rows}
    return {
        folder: folders if uses.strip() == "all" else {folder, "core", *re.findall(r"\w+", uses)}
        for folder, uses in rows
    }


def violations(root: Path) -> Iterator[str]:
    table = read_table((root / "docs/architecture.md").read_text())
    for module in sorted(root.glob("*/CMakeLists.txt")):
        folder = module.parent.name
        if folder == "test":
            continue
        if folder not in table:
            yield f"{folder}/ is not in the table of docs/architecture.md"
            continue
        for path in sorted([*module.parent.rglob("*.h"), *module.parent.rglob("*.cpp")]):
            for number, line in enumerate(path.read_text().splitlines(), 1):
                place = f"{path.relative_to(root)}:{number}"
                if (include := INCLUDE.search(line)) and include[1] not in table[folder]:
                    yield f"{place}: {folder}/ may not include {include[1]}/"
                if folder in PURE_FOLDERS and IMPURE.search(line):
                    yield f"{place}: {folder}/ does no I/O and reads no clock"


def main() -> int:
    found = list(violations(Path(__file__).resolve().parent.parent))
    for violation in found:
        print(violation, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
