"""The clouds' token services, and a gate before the real Prometheus that takes only what they have issued.

The replies have the shapes that botocore, google-auth and MSAL read.
"""

import base64
import hashlib
import hmac
import json
import re
import secrets
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timezone
from urllib.parse import parse_qsl, quote, unquote_plus, urlsplit

from rig import web
from rig.process import output, run

REGION = "eu-west-1"
STATIC_KEY, STATIC_SECRET = "AKIASTATIC", "hush/static+key"
CLIENT_SECRET = "hush: a client's & its + signs"
POD_ROLE, TOP_ROLE = "arn:aws:iam::1:role/pod", "arn:aws:iam::2:role/top"
SCOPES = {
    "query": (
        "https://www.googleapis.com/auth/monitoring.read",
        "https://prometheus.monitor.azure.com/.default",
    ),
    "write": ("https://www.googleapis.com/auth/monitoring.write", "https://monitor.azure.com//.default"),
}


class Refusal(Exception):
    pass


def demand(holds, cause):
    if not holds:
        raise Refusal(cause)


@dataclass
class Grant:
    kind: str
    expires: float
    secret: str = ""
    session_token: str | None = None


def from_base64(text):
    return base64.urlsafe_b64decode(text + "==")


def aws_signature(request, names, scope, secret):
    url = urlsplit(request.path)
    pairs = sorted((quote(name, ""), quote(value, "")) for name, value in parse_qsl(url.query, True))
    canonical = [
        request.command,
        quote(url.path),
        "&".join(map("=".join, pairs)),
        "".join(f"{name}:{','.join(request.headers.get_all(name))}\n" for name in names.split(";")),
        names,
        hashlib.sha256(request.body).hexdigest(),
    ]
    digest = hashlib.sha256("\n".join(canonical).encode()).hexdigest()
    key = f"AWS4{secret}".encode()
    for part in [*scope.split("/"), f"AWS4-HMAC-SHA256\n{request.headers['X-Amz-Date']}\n{scope}\n{digest}"]:
        key = hmac.digest(key, part.encode(), "sha256")
    return key.hex()


class Cloud:
    def __init__(self, folder, lifetime, purpose="query"):
        self.folder, self.lifetime = folder, lifetime
        self.google_scope, self.azure_scope = SCOPES[purpose]
        self.is_down = False
        self.grants = {STATIC_KEY: Grant("static", float("inf"), STATIC_SECRET)}
        # By kind: the grants that the gate has let in, and the pod's tokens that were shown for one.
        self.admitted, self.identities_shown = defaultdict(set), defaultdict(set)
        self.identities = set()
        cloud = self

        class Handler(web.Handler):
            def do_POST(self):
                self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                self.form = dict(parse_qsl(self.body.decode()))
                cloud._serve(self)

            do_GET = do_POST

        self.server = web.Server(Handler)
        self.host = f"127.0.0.1:{self.server.port}"
        self.url = f"http://{self.host}"
        self.rotate_identity()
        self._write_secrets()

    def _write_secrets(self):
        key = output(["openssl", "genrsa", "2048"])
        (self.folder / "google.pub").write_text(output(["openssl", "rsa", "-pubout"], key))
        account = {"type": "service_account", "private_key_id": "one", "private_key": key}
        account |= {"client_email": "scaler@example.com", "token_uri": f"{self.url}/google/token"}
        files = {"google.json": json.dumps(account), "client": CLIENT_SECRET + "\n"}
        for name, text in (files | {"access": STATIC_KEY, "secret": STATIC_SECRET}).items():
            (self.folder / name).write_text(text)

    def rotate_identity(self):
        """As the kubelet does. The old token stays good until `identities` is cut down."""
        self.identities.add(token := f"hush-{secrets.token_hex(8)}")
        (self.folder / "identity.new").write_text(token)
        (self.folder / "identity.new").replace(self.folder / "identity")
        return token

    def variables(self, aws="irsa"):
        identity = str(self.folder / "identity")
        return {
            "AWS_REGION": REGION,
            "AWS_ENDPOINT_URL": f"{self.url}/sts",
            "GCE_METADATA_HOST": self.host,
            "AZURE_AUTHORITY_HOST": f"{self.url}/azure/",
            "AZURE_CLIENT_ID": "pod",
            "AZURE_TENANT_ID": "tenant",
            "AZURE_FEDERATED_TOKEN_FILE": identity,
        } | {
            "irsa": {"AWS_ROLE_ARN": POD_ROLE, "AWS_WEB_IDENTITY_TOKEN_FILE": identity},
            "agent": {
                "AWS_CONTAINER_CREDENTIALS_FULL_URI": f"{self.url}/v1/credentials",
                "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE": identity,
            },
        }[
            aws
        ]

    def keys(self, kind):
        """Of a source or a remote write."""
        role = f'sigv4 = {{ role_arn = "{TOP_ROLE}", external_id = "shop" }}'
        client = 'client_id = "a:client", client_secret_file = "%s"' % (self.folder / "client")
        oauth2 = f'oauth2 = {{ {client}, scopes = ["a", "b"], endpoint_params.audience = "metrics", token_url'
        files = f'access_key_file = "{self.folder}/access", secret_key_file = "{self.folder}/secret"'
        return {
            "static": f"sigv4 = {{ {files} }}",
            "irsa": "sigv4 = {}",
            "agent": "sigv4 = {}",
            "role-on-irsa": role,
            "role-on-agent": role,
            "google-node": "google_iam = {}",
            "google-key": f'google_iam.credentials_file = "{self.folder}/google.json"',
            "azure-pod": "azuread = {}",
            "azure-secret": f'azuread.oauth = {{ {client}, tenant_id = "tenant" }}',
            "oauth2-basic": f'{oauth2} = "{self.url}/oauth2/basic" }}',
            "oauth2-body": f'{oauth2} = "{self.url}/oauth2/body" }}',
        }[kind]

    def revoke_all(self):
        self.grants = {STATIC_KEY: self.grants[STATIC_KEY]}

    def gate(self, request):
        """For `Front.intercept`. A path starts with the kind of credentials that it wants."""
        _, kind, rest = urlsplit(request.path).path.split("/", 2)
        authorization = request.headers.get("Authorization", "")
        is_signed = authorization.startswith("AWS4")
        try:
            name = self._signer(request, "aps") if is_signed else authorization.removeprefix("Bearer ")
            demand(self._valid(name).kind == kind, "the credentials are for something else")
        except Refusal as refusal:
            return request.answer(403 if is_signed else 401, str(refusal).encode(), {})
        self.admitted[kind].add(name)
        request.path = f"/{rest}"
        return False

    def _valid(self, name):
        grant = self.grants.get(name)
        demand(grant and time.time() < grant.expires, "the credentials are unknown, or have expired")
        return grant

    def _signer(self, request, service):
        pattern = r"AWS4-HMAC-SHA256 Credential=(\w+)/(\S+), SignedHeaders=(\S+), Signature=(\w+)"
        found = re.fullmatch(pattern, request.headers.get("Authorization", ""))
        demand(found, "there is no signature")
        key, scope, names, signature = found.groups()
        grant, date = self._valid(key), request.headers["X-Amz-Date"]
        demand(scope == f"{date[:8]}/{REGION}/{service}/aws4_request", "the scope is wrong")
        demand(
            abs(datetime.strptime(date, "%Y%m%dT%H%M%S%z").timestamp() - time.time()) < 300, "it is too old"
        )
        demand({"host", "x-amz-date"} <= set(names.split(";")), "a header is not signed")
        demand(request.headers["X-Amz-Security-Token"] == grant.session_token, "the session token is wrong")
        demand(signature == aws_signature(request, names, scope, grant.secret), "the signature is wrong")
        return key

    def _serve(self, request):
        path = urlsplit(request.path).path
        if self.is_down:
            return request.reply("the service is down for repairs", "text/plain", 503)
        try:
            {
                "/sts": self._sts,
                "/v1/credentials": self._agent,
                "/computeMetadata/v1/instance/service-accounts/default/token": self._metadata,
                "/google/token": self._google,
                "/azure/tenant/oauth2/v2.0/token": self._azure,
                "/oauth2/basic": self._oauth2,
                "/oauth2/body": self._oauth2,
            }[path](request)
        except Refusal as refusal:
            # No real service should repeat what it was sent, but one might.
            said = f"{refusal}: {' '.join(request.form.values())}"
            if path == "/sts":
                error = f"<Error><Code>AccessDenied</Code><Message>{said}</Message></Error>"
                request.reply(f"<ErrorResponse>{error}</ErrorResponse>", "text/xml", 403)
            else:
                error = {"error": "invalid_client", "error_description": said}
                request.reply(json.dumps(error), "application/json", 401)

    def _identify(self, kind, token):
        demand(token in self.identities, "the pod's token is not valid")
        self.identities_shown[kind].add(token)

    def _issue_keys(self, kind):
        key, grant = f"ASIA{secrets.token_hex(8)}", Grant(kind, int(time.time()) + 1 + self.lifetime)
        grant.secret, grant.session_token = f"hush/{secrets.token_hex(8)}", f"hush+{secrets.token_hex(8)}="
        self.grants[key] = grant
        expiration = datetime.fromtimestamp(grant.expires, timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
        return {
            "AccessKeyId": key,
            "SecretAccessKey": grant.secret,
            "Expiration": expiration,
        }, grant.session_token

    def _issue_token(self, request, kind, spell=int):
        token = f"hush-{secrets.token_hex(8)}"
        self.grants[token] = Grant(kind, time.time() + self.lifetime)
        reply = {"access_token": token, "expires_in": spell(self.lifetime), "token_type": "Bearer"}
        request.reply(json.dumps(reply), "application/json")

    def _sts(self, request):
        form = request.form
        demand(form["Version"] == "2011-06-15" and form["RoleSessionName"], "a parameter is wrong")
        if (action := form["Action"]) == "AssumeRoleWithWebIdentity":
            demand(form["RoleArn"] == POD_ROLE, "there is no such role")
            kind = "irsa"
            self._identify(kind, form["WebIdentityToken"])
        else:
            demand(
                (action, form["RoleArn"], form["ExternalId"]) == ("AssumeRole", TOP_ROLE, "shop"),
                "not trusted",
            )
            kind = f"role-on-{self.grants[self._signer(request, 'sts')].kind}"
        keys, session_token = self._issue_keys(kind)
        fields = "".join(
            f"<{tag}>{text}</{tag}>" for tag, text in (keys | {"SessionToken": session_token}).items()
        )
        result = f"<{action}Result><Credentials>{fields}</Credentials></{action}Result>"
        space = 'xmlns="https://sts.amazonaws.com/doc/2011-06-15/"'
        request.reply(f"<{action}Response {space}>{result}</{action}Response>", "text/xml")

    def _agent(self, request):
        self._identify("agent", request.headers["Authorization"])
        keys, session_token = self._issue_keys("agent")
        request.reply(json.dumps(keys | {"Token": session_token}), "application/json")

    def _metadata(self, request):
        demand(
            (request.command, request.headers["Metadata-Flavor"]) == ("GET", "Google"), "a header is missing"
        )
        self._issue_token(request, "google-node")

    def _google(self, request):
        demand(
            request.form["grant_type"] == "urn:ietf:params:oauth:grant-type:jwt-bearer", "the grant is wrong"
        )
        content, _, signature = request.form["assertion"].rpartition(".")
        with tempfile.NamedTemporaryFile() as file:
            file.write(from_base64(signature))
            file.flush()
            check = [
                "openssl",
                "dgst",
                "-sha256",
                "-verify",
                self.folder / "google.pub",
                "-signature",
                file.name,
            ]
            demand(run(check, content).returncode == 0, "the signature is wrong")
        header, claims = (json.loads(from_base64(part)) for part in content.split("."))
        demand(header == {"alg": "RS256", "typ": "JWT", "kid": "one"}, "the header is wrong")
        expected = {
            "iss": "scaler@example.com",
            "scope": self.google_scope,
            "aud": f"{self.url}/google/token",
        }
        demand(expected.items() <= claims.items(), "a claim is wrong")
        demand(claims["iat"] <= time.time() < claims["exp"] <= claims["iat"] + 3600, "the times are wrong")
        self._issue_token(request, "google-key")

    def _azure(self, request):
        form = request.form
        demand(
            (form["grant_type"], form["scope"]) == ("client_credentials", self.azure_scope), "a wrong grant"
        )
        if form["client_id"] == "pod":
            kind = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
            demand(form["client_assertion_type"] == kind, "the assertion's type is wrong")
            self._identify("azure-pod", form["client_assertion"])
            return self._issue_token(request, "azure-pod")
        demand(
            (form["client_id"], form["client_secret"]) == ("a:client", CLIENT_SECRET), "the secret is wrong"
        )
        self._issue_token(request, "azure-secret", str)

    def _oauth2(self, request):
        form, place = request.form, request.path.rpartition("/")[2]
        basic = base64.b64decode(request.headers.get("Authorization", "").removeprefix("Basic ")).decode()
        client = {
            "basic": tuple(map(unquote_plus, basic.split(":"))),
            "body": (form.get("client_id"), form.get("client_secret")),
        }[place]
        demand(client == ("a:client", CLIENT_SECRET), "the secret is wrong")
        expected = {"grant_type": "client_credentials", "scope": "a b", "audience": "metrics"}
        demand(expected.items() <= form.items(), "a parameter is wrong")
        self._issue_token(request, f"oauth2-{place}")
