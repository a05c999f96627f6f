"""Holds the project's own linters to finding what is planted for them."""

import shutil
import sys

import check_includes
import pytest
from rig.process import ROOT, output, run

pytestmark = pytest.mark.unsanitized

PROJECT = f"""
cmake_minimum_required(VERSION 3.25)
project(planted LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include("{ROOT}/cmake/module.cmake")
trimtab_module(planted SOURCES core/clean.cpp core/faulty.cpp net/clean.cpp net/faulty.cpp rules/twin.cpp)
trimtab_module(tests SOURCES test/faulty.cpp)
"""
CLEAN = """#include <climits>

int largest() { return INT_MAX; }
"""
FAULTY = """#include <climits>
#include "core/faulty.h"
namespace other { int unused(); }
using other::unused;
int ratio(int count) {
  if (count == 0) { return INT_MAX / count; }
  return 1;
}
constexpr int spare = 1;
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("planted")
    files = {
        "CMakeLists.txt": PROJECT,
        ".clang-tidy": (ROOT / ".clang-tidy").read_text(),
        "test/.clang-tidy": (ROOT / "test/.clang-tidy").read_text(),
        "core/clean.cpp": CLEAN,
        "core/faulty.cpp": FAULTY,
        "core/faulty.h": "#pragma once\nint BadName();\n",
        "net/clean.cpp": "int smallest() { return 0; }\n",
        "net/faulty.cpp": "\n\nint* nothing() { return 0; }\n",
        "rules/twin.cpp": CLEAN,
        "core/stray.cpp": CLEAN,
        "test/faulty.cpp": FAULTY,
    }
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    output(["cmake", "-S", root, "-B", root / "build", "-G", "Ninja"])
    return root


def tidy(project, *files):
    """The exit status, and each finding's file, line and check."""
    result = run([sys.executable, ROOT / "tools/tidy.py", project / "build", *(project / f for f in files)])
    errors = [line.removeprefix(f"{project}/") for line in result.stdout.splitlines() if ": error: " in line]
    return result.returncode, {
        (*line.split(":")[:2], line.rpartition("[")[2].split(",")[0]) for line in errors
    }


@pytest.mark.parametrize("files", [["core/clean.cpp", "core/faulty.cpp"], ["core/faulty.h"]])
def test_clang_tidy_names_the_place_of_each_finding_in_a_unit(project, files):
    assert tidy(project, *files) == (
        1,
        {
            ("core/faulty.h", "2", "readability-identifier-naming"),
            ("core/faulty.cpp", "4", "misc-unused-using-decls"),
            ("core/faulty.cpp", "6", "clang-analyzer-core.DivideZero"),
            ("core/faulty.cpp", "9", "clang-diagnostic-unused-const-variable"),
        },
    )


@pytest.mark.parametrize("more", [[], ["rules/twin.cpp"]], ids=["joined", "with a name twice"])
def test_clang_tidy_names_the_place_of_a_finding_in_a_library(project, more):
    found = tidy(project, "core/clean.cpp", "net/clean.cpp", "net/faulty.cpp", *more)
    assert found == (1, {("net/faulty.cpp", "3", "modernize-use-nullptr")})


def test_clang_tidy_checks_just_the_files_that_it_is_given(project):
    assert tidy(project, "core/clean.cpp") == (0, set())


def test_clang_tidy_takes_the_settings_of_each_folder(project):
    _, found = tidy(project, "test/faulty.cpp")
    assert ("test/faulty.cpp", "4", "misc-unused-using-decls") in found
    assert not [check for _, _, check in found if check.startswith("clang-analyzer")]


def test_a_source_that_the_build_lacks_does_not_pass_unchecked(project):
    assert tidy(project, "core/stray.cpp") == (1, set())


@pytest.mark.parametrize("file", ["rules/bad.cpp", "rules/target/bad.h"])
@pytest.mark.parametrize(
    "line, complaint",
    [
        ('#include "net/url.h"', "may not include net/"),
        ('#include "cli/console.h"', "may not include cli/"),
        ("#include <fstream>", "no I/O"),
        ('#include "core/io/log.h"', "no I/O"),
        ("steady_clock::now()", "no clock"),
    ],
)
def test_layout_is_enforced(tmp_path, file, line, complaint):
    for folder in ("docs", "rules"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    assert list(check_includes.violations(tmp_path)) == []
    (tmp_path / file).write_text(line)
    assert complaint in next(check_includes.violations(tmp_path))
