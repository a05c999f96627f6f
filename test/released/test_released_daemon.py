"""What a release's daemon served, on a real Prometheus and the real control plane."""

from contextlib import ExitStack

import pytest
from cluster_scene import ClusterScene
from frozen import for_each_file, read
from gauges import Series
from scene import Scene


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@for_each_file("daemon/*.yaml")
def test_scene(file, stack, daemon):
    Scene(file, daemon, stack).play()


@for_each_file("cluster/*.yaml")
@pytest.mark.usefixtures("token")  # For the definitions of the custom kinds.
def test_cluster_scene(file, cluster, namespace, stack, daemon):
    ClusterScene(file, daemon, stack, cluster, namespace).play()


@pytest.mark.unsanitized
@for_each_file("gauges.yaml")
def test_the_scenes_wait_for_every_gauge_and_label_value(file):
    scenes = [read(each) for folder in ("daemon", "cluster") for each in file.parent.glob(f"{folder}/*.yaml")]
    awaited = [
        Series.parse(line) for scene in scenes for step in scene["steps"] for line in step.get("series", [])
    ]
    for family, entry in read(file).items():
        own = [series for series in awaited if series.family() == family]
        assert own, family
        for label, values in entry.get("values", {}).items():
            assert set(values) <= {series.labels.get(label) for series in own}, family
