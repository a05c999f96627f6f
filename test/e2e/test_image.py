"""The image, unpacked as a container runtime would."""

import json
import os
import ssl
import tarfile

import pytest
from rig import pki
from rig.process import ROOT, output
from rig.prometheus import Prometheus
from settings import follow_load_and_hold_on_bad_data, header, target

pytestmark = pytest.mark.unsanitized


def unpack(archive, root):
    """Gives the image's settings."""
    with tarfile.open(archive) as layout:

        def blob(descriptor):
            return layout.extractfile("blobs/" + descriptor["digest"].replace(":", "/"))

        manifest = json.load(blob(json.load(layout.extractfile("index.json"))["manifests"][0]))
        (layer,) = manifest["layers"]
        with tarfile.open(fileobj=blob(layer)) as files:
            assert {(each.uid, each.mode & 0o6) for each in files if not each.issym()} == {(0, 0o4)}
            files.extractall(root)
        return json.load(blob(manifest["config"]))["config"]


def inside(root, user):
    """Only root can really become the user. Anyone else looks like it, in a user namespace."""
    uid, gid = user.split(":")
    become = ["setpriv", f"--reuid={uid}", f"--regid={gid}", "--clear-groups", "--pdeathsig=keep"]
    enter = ["unshare", f"--map-user={uid}", f"--map-group={gid}", f"--root={root}"]
    return become + enter if os.geteuid() == 0 else enter


@pytest.fixture
def authority(tmp_path):
    return pki.issue(tmp_path / "ca", "/CN=ca")


@pytest.fixture
def named_prometheus(authority, own_exporter, tmp_path):
    own = pki.issue(tmp_path / "own", "/CN=prometheus", authority, "subjectAltName=DNS:prometheus.test")
    tls = {"tls_server_config": {"cert_file": str(own.cert), "key_file": str(own.key)}}
    (tmp_path / "web.yml").write_text(json.dumps(tls))
    jobs = {"load": own_exporter.server.port}
    server = Prometheus(tmp_path / "prometheus", jobs, "500ms", f"--web.config.file={tmp_path}/web.yml")
    yield server
    server.kill()


def test_its_program_decides_in_its_root_as_its_user(
    daemon, named_prometheus, own_exporter, authority, tmp_path
):
    output([ROOT / "deploy/image.sh", ROOT / "build/trimtab", tmp_path / "image.tar"])
    root = tmp_path / "root"
    image = unpack(tmp_path / "image.tar", root)
    assert (image["User"], image["Cmd"]) == ("65532:65532", ["run", "--config", "/etc/trimtab/config"])

    # With no `ca_file`, the server is trusted only if the program reads the image's own roots.
    roots = root / "etc/ssl/certs/ca-certificates.crt"
    public = ssl.create_default_context(cafile=roots).get_ca_certs()
    assert any((("commonName", "Amazon Root CA 1"),) in each["subject"] for each in public)
    roots.write_text(roots.read_text() + authority.cert.read_text())
    (root / "etc/hosts").write_text("127.0.0.1 prometheus.test\n")
    schedule = 'schedule = [{ timezone = "Europe/Oslo", min = 2 }]'
    settings = header(f"https://prometheus.test:{named_prometheus.port}") + target("web", more=schedule)
    (root / "etc/trimtab/config").mkdir(parents=True)
    (root / "etc/trimtab/config/trimtab.toml").write_text(daemon.with_address(settings))
    output(["chmod", "-R", "go+rX", root / "etc"])
    root.chmod(0o755)

    # The user cannot pass through pytest's folders, so the root is named from the daemon's own.
    daemon.folder.chmod(0o711)
    daemon.wrapper = inside(root.name, image["User"])
    (daemon.binary,), daemon.config = image["Entrypoint"], image["Cmd"][-1]
    daemon.start()
    follow_load_and_hold_on_bad_data(daemon, own_exporter)
    assert os.readlink(f"/proc/{daemon.process.child.pid}/root") == str(root)
