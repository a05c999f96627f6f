import re
import subprocess

import pytest
from rig.daemon import BINARY
from rig.process import ROOT, environment


@pytest.mark.unsanitized
@pytest.mark.parametrize("arguments", [[], ["--cluster"]], ids=["alone", "cluster"])
def test_demo(request, arguments):
    if arguments:
        request.getfixturevalue("kubernetes_programs")
    command = ["/usr/bin/python3", ROOT / "tools/demo.py", *arguments]
    variables = environment() | {"TRIMTAB_BINARY": str(BINARY)}
    result = subprocess.run(command, capture_output=True, text=True, env=variables, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr
    counts = [int(count) for count in re.findall(r"  replicas +(\d+)  ", result.stdout)]
    assert list(dict.fromkeys(counts)) == [2, 6, 10, 3]
    for words in ("the value is NaN", "-5 is outside", "no series", "the scale-down window holds 10"):
        assert words in result.stdout
