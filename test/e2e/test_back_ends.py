"""Other servers than a plain Prometheus, several URLs, and credentials."""

import json
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from rig import pki, web
from rig.process import Process, free_port
from rig.prometheus import Prometheus
from scripted import ScriptedPrometheus, vector
from settings import dead_url, fault, follow_load_and_hold_on_bad_data, header, target, trimtab

# Of "first secret" and "second secret", at bcrypt's lowest cost.
HASHES = [
    "$2b$04$3LezVbNzA0ojZgtH.BrbK.EQzssiNvbeekEaaHMHvL9wTOm2iCexO",
    "$2b$04$cYOAMUd2N9bWz95IQ95gFe7mp8Gi0cGLxBsW7ZwWNSs6V.QW0RXcK",
]


def test_victoria_metrics(daemon, own_exporter, tmp_path):
    scrape = {"job_name": "load", "static_configs": [{"targets": [f"127.0.0.1:{own_exporter.server.port}"]}]}
    (tmp_path / "scrape.yml").write_text(
        json.dumps({"global": {"scrape_interval": "1s"}, "scrape_configs": [scrape]})
    )
    port = free_port()
    flags = [
        f"-httpListenAddr=127.0.0.1:{port}",
        "-promscrape.config=scrape.yml",
        "-http.pathPrefix=/select/0",
        "-search.latencyOffset=1s",
    ]
    server = Process(["victoria-metrics", *flags], tmp_path / "victoria.log")
    try:
        server.wait_for("it", lambda: web.get(port, "/select/0/health").status == 200)
        daemon.start(
            header(f"http://127.0.0.1:{port}/select/0/", "1s", "prometheus.params.nocache = 1")
            + target("web")
            + 'timestamp = "max(timestamp(load))"\nmax_age = "4s"'
        )
        follow_load_and_hold_on_bad_data(daemon, own_exporter, bad=-5)
        own_exporter["load"] = "NaN"
        assert fault(daemon.wait_for_target("default/web", breaker="open", desired=3)) == "stale"
        replayed = trimtab("replay", "-c", daemon.config, "--from=now-1m", "--format=csv")
        assert ",9,closed,signal" in replayed.stdout, replayed
    finally:
        server.kill()


class Guarded:
    """A Prometheus behind TLS, whose certificate is for a name that does not resolve."""

    def __init__(self, folder, exporter):
        self.folder = folder
        self.authority = pki.issue(folder / "ca", "/CN=ca")
        self.identity = pki.issue(
            folder / "server", "/CN=server", self.authority, "subjectAltName=DNS:metrics.invalid"
        )
        self.demand()
        self.server = Prometheus(
            folder / "prometheus",
            {"load": exporter.server.port},
            "500ms",
            f"--web.config.file={folder}/web.yml",
        )
        self.url = self.server.url.replace("http:", "https:")

    def demand(self, users=None, **tls):
        own = {"cert_file": str(self.identity.cert), "key_file": str(self.identity.key)}
        replace(
            self.folder / "web.yml",
            json.dumps({"tls_server_config": own | tls, "basic_auth_users": users or {}}),
        )

    def settings(self, more):
        trust = 'prometheus.tls.ca_file = "ca.crt"\nprometheus.tls.server_name = "metrics.invalid"\n'
        return header(self.url, more=trust + more) + target("web")


def replace(path, text):
    path.with_suffix(".new").write_text(text)
    path.with_suffix(".new").replace(path)


@pytest.fixture
def guarded(own_exporter, tmp_path):
    guarded = Guarded(tmp_path, own_exporter)
    yield guarded
    guarded.server.kill()


def test_basic_auth_over_tls_and_its_rotation(guarded, daemon, own_exporter, tmp_path):
    guarded.demand({"scaler": HASHES[0]})
    (tmp_path / "password").write_bytes(b"\xef\xbb\xbffirst secret\r\n")
    settings = guarded.settings(
        'log.level = "debug"\nprometheus.basic_auth = { username = "scaler", password_file = "password" }'
    )
    daemon.start(settings)
    follow_load_and_hold_on_bad_data(daemon, own_exporter)
    guarded.demand({"scaler": HASHES[1]})
    assert "HTTP 401" in daemon.wait_for_target("default/web", breaker="open")["explanation"]
    replace(tmp_path / "password", "second secret")
    daemon.wait_for_target("default/web", breaker="closed")
    (tmp_path / "password").unlink()
    daemon.wait_for_log("keeping the old credentials")
    daemon.wait_cycles(2)
    assert daemon.target("default/web")["breaker"] == "closed"
    assert "secret" not in daemon.process.log() + daemon.get("/api/v1/targets").text
    assert "password: No such file" in trimtab("run", "-c", daemon.config).stderr


def test_client_certificates_and_their_rotation(guarded, daemon, own_exporter, tmp_path):
    def trust_only(name):
        authority = pki.issue(tmp_path / name, f"/CN={name}")
        guarded.demand(client_auth_type="RequireAndVerifyClientCert", client_ca_file=str(authority.cert))
        guarded.server.kill()
        guarded.server.start()
        return authority

    pki.issue(tmp_path / "client", "/CN=scaler", trust_only("first"))
    daemon.start(
        guarded.settings('prometheus.tls.cert_file = "client.crt"\nprometheus.tls.key_file = "client.key"')
    )
    follow_load_and_hold_on_bad_data(daemon, own_exporter)
    replace(tmp_path / "client.crt", pki.issue(tmp_path / "half", "/CN=scaler").cert.read_text())
    daemon.wait_for_log("client.key: not the unencrypted key of")
    daemon.wait_cycles(2)
    assert daemon.target("default/web")["breaker"] == "closed"
    second = trust_only("second")
    daemon.wait_for_target("default/web", breaker="open")
    pki.issue(tmp_path / "client", "/CN=scaler", second)
    daemon.wait_for_target("default/web", breaker="closed")


def test_a_server_is_verified_unless_that_is_turned_off(guarded, tmp_path):
    def live(keys):
        (tmp_path / "a.toml").write_text(
            header(guarded.url, "15s", keys) + target("web", "vector(1)", "vector(1)")
        )
        return trimtab("check", "--live", "-c", tmp_path / "a.toml")

    assert "certificate" in live('prometheus.tls.server_name = "metrics.invalid"').stdout
    assert "name" in live('prometheus.tls.ca_file = "ca.crt"').stdout.partition("SSL")[2]
    assert live("prometheus.tls.insecure_skip_verify = true").returncode == 0


@pytest.fixture
def other():
    server = ScriptedPrometheus()
    server.replies = {"max(replicas)": vector(2), "sum(load)": vector(700)}
    yield server
    server.stop()


def test_tenant_parameters_and_a_token_that_follows_no_redirect(daemon, scripted, other, tmp_path):
    seen = []

    def redirect(handler):
        seen.append((handler.path, handler.headers["X-Scope-OrgID"], handler.headers["Authorization"]))
        handler.send_response(307)
        handler.send_header("Location", other.url + handler.path)
        handler.send_header("Content-Length", "0")
        handler.end_headers()

    scripted.replies = {"max(replicas)": vector(2), "sum(load)": redirect}
    (tmp_path / "token").write_text("one\n")
    keys = """
        prometheus.bearer_token_file = "token"
        prometheus.headers.X-Scope-OrgID = "a|b"
        prometheus.params = { partial_response = false, "extra_label" = ["a=b&c", "d=e"] }
    """
    daemon.start(header(scripted.url + "/prometheus", more=keys) + target("web"))
    assert "HTTP 307" in daemon.target("default/web")["explanation"]
    address = urlsplit(seen[0][0])
    assert (address.path, *seen[0][1:]) == ("/prometheus/api/v1/query", "a|b", "Bearer one")
    assert parse_qs(address.query) == {"partial_response": ["false"], "extra_label": ["a=b&c", "d=e"]}
    replace(tmp_path / "token", "two")
    daemon.process.wait_for("the new token", lambda: seen[-1][2] == "Bearer two")
    assert other.requests == []


def test_failover(daemon, scripted, other):
    scripted.replies = {"max(replicas)": vector(2), "sum(load)": vector(300)}
    urls = json.dumps([dead_url(), scripted.url, other.url])
    daemon.start(f'interval = "1500ms"\nprometheus.url = {urls}\n' + target("web") + "jump = false")
    for bad in (scripted.hang, vector(100, warnings=["store down"]), vector(100, isPartial=True)):
        scripted.replies["sum(load)"] = vector(300)
        daemon.wait_for_target("default/web", desired=3)
        scripted.replies["sum(load)"] = bad
        daemon.wait_for_target("default/web", desired=7)
    assert daemon.metric("trimtab_query_failovers_total") >= 6
    assert daemon.process.log().count("prometheus: a later URL has answered in place of the first") == 1
    scripted.replies["vector(1)"] = other.replies["vector(1)"] = vector(1)
    checked = trimtab("check", "--live", "-c", daemon.config)
    assert (checked.returncode, re.findall(r"prometheus: URL (\d)", checked.stderr)) == (1, ["1"])
    other.replies["sum(load)"] = "<html>"
    held = daemon.wait_for_target("default/web", breaker="suspect", desired=7)
    assert "URL 2: the reply is marked as partial; URL 3: " in held["explanation"]
