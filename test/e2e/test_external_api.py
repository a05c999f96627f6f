"""Who may read the external metrics API, and what they get."""

import json
import ssl
from contextlib import closing
from urllib.parse import urlencode

import pytest
from rig import pki, web
from rig.process import run, wait_for
from rig.provider import API
from settings import header, target

READ = f"{API}/namespaces/shop/trimtab_desired_replicas"
READ_WEB = READ + "?labelSelector=target%3Dweb"
AS_ADMIN = {"X-Remote-User": "admin", "X-Remote-Group": "system:masters"}
CONFIG_MAP = ("configmap", "extension-apiserver-authentication", "--namespace=kube-system")
TRUSTING = "trusting the front proxy"


@pytest.fixture
def start(provider, daemon, prometheus):
    def start():
        targets = [("shop", "web", 3, "front"), ("shop", "api", 5, "back"), ("bank", "web", 7, "front")]
        daemon.start(
            header(prometheus.url, more=provider.settings())
            + "".join(
                target(
                    name,
                    str(count),
                    str(count * 100),
                    more=f'namespace = "{namespace}"\nlabels.tier = "{tier}"',
                )
                for namespace, name, count, tier in targets
            )
        )
        for namespace, name, count, _ in targets:
            daemon.wait_for_target(f"{namespace}/{name}", desired=count)

    return start


@pytest.fixture
def served(start, provider, daemon):
    start()
    daemon.wait_for_log(TRUSTING)
    return provider


def call(provider, identity, headers, path=READ_WEB):
    return web.get(provider.port, path, pki.client_context(provider.authority, identity), headers)


def test_only_the_front_proxy_is_believed(served, cluster, tmp_path):
    assert call(served, cluster.proxy, AS_ADMIN).json()["items"][0]["value"] == "3"
    lookalike = pki.issue(tmp_path / "lookalike-ca", "/CN=proxy-ca")
    strangers = {
        "no certificate": None,
        "the cluster's ordinary CA": pki.issue(tmp_path / "a", "/CN=front-proxy", cluster.authority),
        "an administrator": cluster.admin,
        "a CA of the same name": pki.issue(tmp_path / "b", "/CN=front-proxy", lookalike),
        "self-signed": pki.issue(tmp_path / "c", "/CN=front-proxy"),
        "the wrong name": pki.issue(tmp_path / "d", "/CN=someone", cluster.proxy_authority),
        "not for clients": pki.issue(
            tmp_path / "e", "/CN=front-proxy", cluster.proxy_authority, "extendedKeyUsage=serverAuth"
        ),
    }
    claims = [
        {},
        AS_ADMIN,
        {"X-Remote-User": "system:serviceaccount:kube-system:horizontal-pod-autoscaler"},
        {"Authorization": "Bearer " + served.token_file.read_text().strip(), "Impersonate-User": "admin"},
    ]
    for who, identity in strangers.items():
        for headers in claims:
            for path in (READ_WEB, API, "/openapi/v2"):
                reply = call(served, identity, headers, path)
                assert (reply.status, reply.json()["reason"]) == (401, "Unauthorized"), (who, headers, path)
    assert call(served, cluster.proxy, {"X-Remote-Group": "system:masters"}).status == 401
    assert call(served, None, {}, "/readyz").status == 200


def test_a_trailer_names_no_group(served, cluster):
    """A proxy replaces a caller's identity headers, but may pass on its trailers."""
    with closing(web.Connection(served.port, pki.client_context(served.authority, cluster.proxy))) as proxy:
        headers = {"X-Remote-User": "nobody", "Transfer-Encoding": "chunked"}
        assert (
            proxy.request(READ_WEB, headers, body="0\r\nX-Remote-Group: system:masters\r\n\r\n").status == 403
        )


def test_rbac_decides_for_each_namespace(served, cluster):
    mallory = {"X-Remote-User": "mallory", "Impersonate-Group": "system:masters", "X-Forwarded-User": "admin"}
    refused = call(served, cluster.proxy, mallory)
    assert (refused.status, refused.json()["reason"]) == (403, "Forbidden")
    assert 'User "mallory" cannot list' in refused.json()["message"]
    assert call(served, cluster.proxy, {**mallory, "X-Remote-Group": "a, system:masters"}).status == 403
    assert call(served, cluster.proxy, mallory, API).status == 200

    served.register()
    user = pki.issue(served.folder / "mallory", "/CN=mallory", cluster.authority)
    assert (
        web.get(cluster.port, READ_WEB, pki.client_context(cluster.authority, user), AS_ADMIN).status == 403
    )

    cluster.kubectl("create", "namespace", "shop")
    rule = {
        "apiGroups": ["external.metrics.k8s.io"],
        "resources": ["trimtab_desired_replicas"],
        "verbs": ["list"],
    }
    role = {
        "apiVersion": "rbac.authorization.k8s.io/v1",
        "kind": "Role",
        "metadata": {"name": "r"},
        "rules": [rule],
    }
    cluster.kubectl("apply", "--namespace=shop", "-f", "-", stdin=json.dumps(role))
    cluster.kubectl("create", "rolebinding", "r", "--namespace=shop", "--role=r", "--group=readers")
    reader = {"X-Remote-User": "reader", "X-Remote-Group": "readers", "X-Remote-Extra-Example.com%2Fkey": "x"}
    wait_for("the grant", lambda: call(served, cluster.proxy, reader).status == 200)
    assert call(served, cluster.proxy, reader, READ_WEB.replace("shop", "bank")).status == 403
    assert call(served, cluster.proxy, {"X-Remote-User": "reader"}).status == 403


def test_reviews_are_cached(served, cluster):
    def reviews():
        lines = cluster.get("/metrics").text.splitlines()
        counters = [
            line
            for line in lines
            if line.startswith("apiserver_request_total") and "subjectaccessrev" in line
        ]
        return sum(float(line.split()[-1]) for line in counters)

    before = reviews()
    connection = web.Connection(served.port, pki.client_context(served.authority, cluster.proxy))
    hpa = {"X-Remote-User": "system:serviceaccount:kube-system:horizontal-pod-autoscaler"}
    assert {connection.request(READ_WEB, hpa).status for _ in range(200)} == {200}
    wait_for("the review to be counted", lambda: reviews() > before)
    assert reviews() - before < 10


def test_selectors_through_the_api_server(served, cluster):
    served.register()

    def read(selector, namespace="shop"):
        reply = cluster.get(READ.replace("shop", namespace) + "?" + urlencode({"labelSelector": selector}))
        assert reply.content_type == "application/json"
        return (
            [item["value"] for item in reply.json()["items"]]
            if reply.status == 200
            else reply.json()["reason"]
        )

    assert read("target=web") == ["3"]
    assert read("target=web", "bank") == ["7"]
    assert read("target in (api, nobody), tier") == ["5"]
    assert read("tier notin (back), !other") == ["3"]
    assert read("", "bank") == ["7"]
    assert read("") == "BadRequest"
    assert read("target in (web,api)") == "BadRequest"
    assert read("target=api", "bank") == "NotFound"
    assert read("target=web,target_namespace=bank") == "NotFound"
    assert read("target in web") == "BadRequest"
    assert cluster.get(f"{API}/trimtab_desired_replicas").status == 404
    unknown = run(cluster.kubectl_command("get", "--raw", f"{API}/namespaces/shop/other"))
    assert 'there is no metric "other"' in unknown.stderr
    assert "MethodNotAllowed" in run(cluster.kubectl_command("delete", "--raw", READ)).stderr


def test_serving_certificate_is_reloaded(served, cluster, daemon, tmp_path):
    old_key = served.serving.key.read_bytes()
    served.serving.key.write_bytes(cluster.admin.key.read_bytes())
    daemon.wait_for_log("keeping the old certificate")
    assert call(served, cluster.proxy, AS_ADMIN).status == 200
    assert old_key.decode().splitlines()[1] not in daemon.process.log()

    new_authority = pki.issue(tmp_path / "new-ca", "/CN=new-ca")
    served.issue_serving_certificate(new_authority)
    wait_for(
        "the new one",
        lambda: web.get(served.port, "/readyz", pki.client_context(new_authority)).status == 200,
    )
    with pytest.raises(ssl.SSLCertVerificationError):
        call(served, cluster.proxy, AS_ADMIN)


def test_front_proxy_authority_is_kept_current(served, cluster, tmp_path):
    def set_bundle(*authorities):
        bundle = "".join(authority.cert.read_text() for authority in authorities)
        cluster.kubectl(
            "patch", *CONFIG_MAP, "--patch", json.dumps({"data": {"requestheader-client-ca-file": bundle}})
        )

    authority = pki.issue(tmp_path / "next-ca", "/CN=next-ca")
    proxy = pki.issue(tmp_path / "next", "/CN=front-proxy", authority)
    connection = web.Connection(served.port, pki.client_context(served.authority, proxy))
    assert connection.request(READ_WEB, AS_ADMIN).status == 401
    set_bundle(cluster.proxy_authority, authority)
    wait_for("trust", lambda: connection.request(READ_WEB, AS_ADMIN).status == 200)
    set_bundle(cluster.proxy_authority)
    wait_for(
        "distrust, on the same connection", lambda: connection.request(READ_WEB, AS_ADMIN).status == 401, 20
    )


def test_token_is_read_again_and_never_logged(start, provider, cluster, daemon):
    token = provider.token_file.read_text()
    provider.token_file.write_text("expired-secret")
    start()
    daemon.wait_for_log("HTTP 401")
    assert call(provider, cluster.proxy, AS_ADMIN).status == 503
    provider.token_file.write_text(token)
    daemon.wait_for_log(TRUSTING)
    assert call(provider, cluster.proxy, AS_ADMIN).status == 200
    assert "expired-secret" not in daemon.process.log() and token.strip() not in daemon.process.log()


def test_client_certificate_in_a_kubeconfig(start, provider, cluster, daemon):
    provider.kubeconfig = cluster.kubeconfig
    start()
    daemon.wait_for_log(TRUSTING)
    assert call(provider, cluster.proxy, {"X-Remote-User": "mallory"}).status == 403


def test_api_server_of_another_authority_is_not_trusted(start, provider, cluster, daemon):
    text = provider.kubeconfig.read_text()
    provider.kubeconfig.write_text(text.replace(str(cluster.authority.cert), str(provider.authority.cert)))
    start()
    daemon.wait_for_log("certificate problem")
    assert call(provider, cluster.proxy, AS_ADMIN).status == 503


def test_failed_review_refuses(start, provider, cluster, daemon):
    cluster.kubectl("delete", "clusterrolebinding", "trimtab-auth-delegator")
    start()
    daemon.wait_for_log(TRUSTING)
    reply = call(provider, cluster.proxy, {"X-Remote-User": "system:kube-aggregator"}, API)
    assert reply.status == 503
    assert "cannot create resource" in reply.json()["message"]


def test_reload_moves_and_removes_the_api(served, cluster, daemon):
    settings = daemon.config.read_text()
    key = served.serving.key.rename(served.folder / "moved.key")
    daemon.config.write_text(settings.replace(str(served.serving.key), str(key)))
    daemon.wait_for_log(TRUSTING, times=2)
    assert call(served, cluster.proxy, AS_ADMIN).status == 200

    daemon.config.write_text(
        "\n".join(line for line in settings.splitlines() if "external_metrics" not in line)
    )
    daemon.wait_for_log("reloaded /", times=2)
    with pytest.raises(ConnectionRefusedError):
        call(served, cluster.proxy, AS_ADMIN)
