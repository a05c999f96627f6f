"""Managed Prometheus services: their credentials, and proxies on the way."""

import base64
import json
import time

import pytest
from cloud import CLIENT_SECRET, Cloud
from forward_proxy import ForwardProxy
from rig.process import wait_for
from settings import header, target, trimtab

WITH_IRSA = ["irsa", "role-on-irsa", "google-node", "google-key", "azure-pod", "azure-secret"]
WITH_IRSA += ["oauth2-basic", "oauth2-body"]
WITH_AGENT = ["agent", "role-on-agent"]


@pytest.fixture
def cloud(front, exporter, prometheus, tmp_path):
    exporter.update({"replicas": 4, "load": 400})
    prometheus.wait_for("load")
    (tmp_path / "cloud").mkdir()
    cloud = Cloud(tmp_path / "cloud", lifetime=8)
    front.intercept = cloud.gate
    yield cloud
    cloud.server.stop()


@pytest.fixture
def proxy():
    proxy = ForwardProxy()
    yield proxy
    proxy.server.stop()


def source_and_target(kind, cloud, front, more=""):
    return f"""
        [source.{kind}]
        url = "{front.url}/{kind}"
        params = {{ z = "a b/c", a = ["2", "1"] }}
        {cloud.keys(kind)}
        {more}
        [[target]]
        name = "{kind}"
        max = 20
        scale_down.window = "0s"
        current = {{ query = "max(replicas)", source = "{kind}" }}
        signal = [{{ name = "load", query = "sum(load)", source = "{kind}", per_replica = 100 }}]
    """


def start(daemon, cloud, front, kinds, interval, more=""):
    daemon.variables |= cloud.variables("agent" if "agent" in kinds else "irsa")
    daemon.start(
        header(front.url, interval, 'log.level = "debug"')
        + "".join(source_and_target(kind, cloud, front, more) for kind in kinds)
    )
    wait_for_all(daemon, kinds, desired=4, breaker="closed")


def wait_for_all(daemon, kinds, **expected):
    return {kind: daemon.wait_for_target(f"default/{kind}", **expected) for kind in kinds}


def faults(daemon):
    return {series: count for series, count in daemon.metrics().items() if "faults_total" in series}


def assert_no_secret_shows(daemon):
    assert "hush" not in daemon.process.log() + daemon.get("/api/v1/targets").text


def test_no_cycle_is_faulty_through_three_lifetimes_and_a_rotation(cloud, front, daemon, second_daemon):
    start(daemon, cloud, front, ["static", *WITH_IRSA], "4s")
    start(second_daemon, cloud, front, WITH_AGENT, "4s")
    began, before = time.time(), (faults(daemon), faults(second_daemon))

    rotated = cloud.rotate_identity()
    readers = ("irsa", "agent", "azure-pod")
    wait_for("the new token", lambda: all(rotated in cloud.identities_shown[kind] for kind in readers))
    cloud.identities = {rotated}
    wait_for("three lifetimes", lambda: time.time() > began + 3 * cloud.lifetime)
    wait_for("four grants", lambda: all(len(cloud.admitted[kind]) >= 4 for kind in WITH_IRSA + WITH_AGENT))

    assert (faults(daemon), faults(second_daemon)) == before
    assert cloud.admitted["static"]
    assert_no_secret_shows(daemon)


def test_counts_hold_while_the_token_service_is_down(cloud, front, exporter, daemon, second_daemon):
    cloud.lifetime = 4
    everyone = {daemon: WITH_IRSA, second_daemon: WITH_AGENT}
    for each, kinds in everyone.items():
        start(each, cloud, front, kinds, "1s")
    cloud.is_down = True
    wait_for(
        "the last to expire", lambda: sum(grant.expires > time.time() for grant in cloud.grants.values()) == 1
    )
    exporter["load"] = 300
    for each, kinds in everyone.items():
        for kind in kinds:
            named = f"the token service {cloud.host}: HTTP 503"
            each.process.wait_for(named, lambda: named in each.target(f"default/{kind}")["explanation"])
        wait_for_all(each, kinds, desired=4, breaker="open")
    cloud.is_down = False
    for each, kinds in everyone.items():
        wait_for_all(each, kinds, desired=3, breaker="closed")
        assert_no_secret_shows(each)


def test_revoked_credentials_are_replaced_within_the_cycle(cloud, front, daemon):
    cloud.lifetime = 3600
    start(daemon, cloud, front, WITH_IRSA, "4s")
    daemon.wait_cycles(2)
    before = faults(daemon)
    assert {len(cloud.admitted[kind]) for kind in WITH_IRSA} == {1}
    cloud.revoke_all()
    wait_for("new credentials", lambda: all(len(cloud.admitted[kind]) >= 2 for kind in WITH_IRSA))
    daemon.wait_cycles(1)
    assert faults(daemon) == before


def test_a_refusal_is_told_without_the_secret(cloud, front, daemon):
    cloud.identities = set()
    (cloud.folder / "client").write_text(CLIENT_SECRET + " of last year")
    kinds = {"irsa": "AccessDenied", "azure-pod": "invalid_client", "oauth2-basic": "the secret is wrong"}
    daemon.variables |= cloud.variables()
    daemon.start(header(front.url) + "".join(source_and_target(kind, cloud, front) for kind in kinds))
    for kind, cause in kinds.items():
        daemon.process.wait_for(cause, lambda: cause in json.dumps(daemon.target(f"default/{kind}")))
    assert "<secret>" in json.dumps(daemon.target("default/azure-pod"))
    assert_no_secret_shows(daemon)


@pytest.mark.parametrize(
    "keys, cause",
    [
        ("sigv4 = {}", "prometheus: sigv4: set `region`, or AWS_REGION"),
        ('sigv4.region = "us-east-1"', "prometheus: sigv4: there are no AWS credentials"),
        ("azuread = {}", "prometheus: azuread: AZURE_FEDERATED_TOKEN_FILE is unset"),
        ('google_iam.credentials_file = "trimtab.toml"', "trimtab.toml: it is not the JSON key of a service"),
    ],
)
def test_a_start_is_refused_if_the_credentials_are_not_set_up(daemon, scripted, keys, cause):
    daemon.configure(header(scripted.url, more=f"prometheus.{keys}") + target("web"))
    assert trimtab("check", "-c", daemon.config).returncode == 0
    refused = trimtab("run", "-c", daemon.config)
    assert refused.returncode == 1 and cause in refused.stderr


def test_queries_and_token_calls_go_through_the_proxy(cloud, front, proxy, daemon):
    start(daemon, cloud, front, ["irsa", "oauth2-basic"], "1s", f'proxy_url = "{proxy.url}"')
    assert proxy.ports == {front.server.port, cloud.server.port}


def test_a_service_of_the_node_is_not_asked_through_the_proxy(cloud, front, proxy, daemon):
    daemon.variables = {"HTTP_PROXY": proxy.url.replace("http://", "scaler:p%40ss@")}
    start(daemon, cloud, front, ["agent", "google-node"], "1s", "proxy_from_environment = true")
    assert proxy.ports == {front.server.port}
    assert proxy.logins == {"Basic " + base64.b64encode(b"scaler:p@ss").decode()}


@pytest.mark.parametrize(
    "keys, variables",
    [
        ("", {}),
        ('proxy_url = "{url}"\nno_proxy = "*.example.com, 127.0.0.0/8"', {}),
        ("proxy_from_environment = true", {"NO_PROXY": "127.0.0.1"}),
    ],
    ids=["unasked", "no_proxy", "NO_PROXY"],
)
def test_the_proxy_is_left_out(cloud, front, proxy, daemon, keys, variables):
    daemon.variables = {"HTTP_PROXY": proxy.url, "http_proxy": proxy.url} | variables
    start(daemon, cloud, front, ["oauth2-basic"], "1s", keys.format(url=proxy.url))
    assert not proxy.ports


def test_a_kubeconfig_with_a_proxy_and_a_server_name(space, proxy, daemon):
    """The certificate is for the address alone."""
    kubeconfig = json.loads(space.kubeconfig.read_text())
    kubeconfig["clusters"][0]["cluster"] |= {
        "server": f"https://localhost:{space.cluster.port}",
        "proxy-url": proxy.url,
        "tls-server-name": "127.0.0.1",
    }
    space.kubeconfig.write_text(json.dumps(kubeconfig))
    space.create(replicas=1)
    daemon.start(space.header() + space.target(load="vector(300)"))
    space.wait_for(daemon, 3)
    assert proxy.ports == {space.cluster.port}
