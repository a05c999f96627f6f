"""A release's values, rendered by Helm with today's chart."""

import pytest
from command import documents
from frozen import for_each_file, leaves, missing, read
from rig.process import ROOT, output


@pytest.mark.unsanitized
@for_each_file("chart/*.values.yaml")
def test_values_have_their_effect(kubernetes_programs, file):
    frozen = read(file.with_name(file.name.replace(".values.", ".objects.")))
    chart = ROOT / "deploy/helm/trimtab"
    text = output(["helm", "template", "scaler", chart, "--namespace=own", f"--values={file}"])
    objects = {f"{each['kind']}/{each['metadata']['name']}": each for each in documents(text)}
    assert missing(frozen["present"], objects) == []
    assert {each["kind"] for each in objects.values()} & set(frozen.get("absent", [])) == set()


@pytest.mark.unsanitized
@for_each_file("chart/defaults.values.yaml")
def test_the_files_change_every_value(file):
    changed = [leaf for each in file.parent.glob("*.values.yaml") for leaf in leaves(read(each))]
    for key, default in leaves(read(file)):
        assert any(f"{other}.".startswith(f"{key}.") and value != default for other, value in changed), key
