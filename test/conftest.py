import os
from collections import Counter

import pytest
from browser import Browser
from front import Front
from relay import Relay
from rig.cluster import Cluster, missing_programs
from rig.daemon import Daemon
from rig.kubelet import Kubelet
from rig.link import Link
from rig.prometheus import Exporter, Prometheus
from rig.provider import Provider
from scripted import ScriptedPrometheus
from space import Space, prepare
from team import Team, install_definition


def pytest_collection_modifyitems(items):
    """The files with the most tests on a cluster are the slowest, and go first, so no worker ends late."""
    on_a_cluster = Counter(item.path for item in items if "cluster" in item.fixturenames)
    items.sort(key=lambda item: -on_a_cluster[item.path])


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    report = (yield).get_result()
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"a skip is a failure under CI=true: {report.longrepr[2]}"


@pytest.fixture(scope="session")
def shared_exporter():
    exporter = Exporter()
    yield exporter
    exporter.server.stop()


@pytest.fixture(scope="session")
def prometheus(shared_exporter, tmp_path_factory):
    server = Prometheus(tmp_path_factory.mktemp("prometheus"), {"load": shared_exporter.server.port})
    server.wait_for("up == 1")
    yield server
    server.kill()


@pytest.fixture
def exporter(shared_exporter, prometheus):
    """What `prometheus` scrapes. No series of an earlier test is left in it."""
    prometheus.wait_for('absent({job="load",__name__!~"up|scrape_.*"} offset 1s)')
    yield shared_exporter
    shared_exporter.clear()


@pytest.fixture
def own_exporter():
    exporter = Exporter()
    yield exporter
    exporter.server.stop()


@pytest.fixture
def own_prometheus(own_exporter, tmp_path):
    """For a test that needs a past without other tests in it, or that would leave a mark."""
    server = Prometheus(tmp_path / "prometheus", {"load": own_exporter.server.port})
    yield server
    server.kill()


@pytest.fixture
def front(prometheus):
    front = Front(prometheus)
    yield front
    front.server.stop()


@pytest.fixture
def link_to():
    """Makes links to ports."""
    links = []
    yield lambda port: links.append(Link(port)) or links[-1]
    for link in links:
        link.stop()


@pytest.fixture
def scripted():
    server = ScriptedPrometheus()
    yield server
    server.stop()


def stopping_cleanly(daemon):
    yield daemon
    if hasattr(daemon, "process") and daemon.process.child.returncode is None:
        daemon.process.child.terminate()
        assert daemon.process.child.wait(timeout=30) == 0, daemon.process.log()


@pytest.fixture
def daemon(tmp_path):
    """Not yet started. At the end it has to stop cleanly."""
    yield from stopping_cleanly(Daemon(tmp_path))


@pytest.fixture
def second_daemon(tmp_path):
    (tmp_path / "second").mkdir()
    yield from stopping_cleanly(Daemon(tmp_path / "second"))


@pytest.fixture(scope="module")
def shared_browser(tmp_path_factory):
    with Browser(tmp_path_factory.mktemp("browser")) as browser:
        yield browser


@pytest.fixture
def browser(shared_browser):
    yield shared_browser
    shared_browser.get("about:blank")
    shared_browser.emulate()
    shared_browser.errors()


@pytest.fixture(scope="session")
def kubernetes_programs():
    if missing := missing_programs():
        pytest.skip(
            f"{', '.join(missing)} not in .tools/bin: put micromamba, mamba or conda on PATH "
            "(see https://mamba.readthedocs.io), and ./dev test will install them"
        )


@pytest.fixture(scope="session")
def cluster(kubernetes_programs, tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")).running() as cluster:
        yield cluster


@pytest.fixture
def provider(cluster, daemon):
    provider = Provider(cluster, daemon.folder)
    yield provider
    provider.unregister()


@pytest.fixture
def namespace(cluster, tmp_path):
    name = tmp_path.name.replace("_", "-").lower()
    cluster.kubectl("create", "namespace", name)
    yield name
    cluster.kubectl("delete", "hpa,deployment,statefulset", "--all", f"--namespace={name}", "--wait=false")


@pytest.fixture(scope="session")
def token(cluster):
    return prepare(cluster)


@pytest.fixture
def space(cluster, token, namespace, prometheus, exporter, tmp_path):
    return Space(
        cluster,
        namespace,
        cluster.write_kubeconfig(tmp_path / "own.kubeconfig", {"token": token}),
        prometheus,
    )


@pytest.fixture
def kubelet(cluster, namespace):
    kubelet = Kubelet(cluster, namespace)
    yield kubelet
    kubelet.stop()


@pytest.fixture
def relay(cluster, space):
    """The daemon of `space` goes through it, and has every right."""
    relay = Relay(cluster)
    cluster.write_kubeconfig(space.kubeconfig, {}, relay.url)
    yield relay
    relay.stop()


@pytest.fixture(scope="session")
def definition(cluster):
    install_definition(cluster)


@pytest.fixture
def team(definition, space, tmp_path):
    return Team(space, tmp_path)


@pytest.fixture
def other_team(definition, cluster, space, tmp_path):
    name = f"{space.name}-other"
    cluster.kubectl("create", "namespace", name)
    yield Team(Space(cluster, name, space.kubeconfig, space.prometheus), tmp_path)
    cluster.kubectl("delete", "deployment", "--all", f"--namespace={name}", "--wait=false")
