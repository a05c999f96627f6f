"""Throw-away certificates."""

import ssl
from dataclasses import dataclass
from pathlib import Path

from rig.process import output


@dataclass
class Certificate:
    cert: Path
    key: Path


def issue(path: Path, subject: str, authority: Certificate | None = None, *extensions: str) -> Certificate:
    """Writes PATH.crt and PATH.key. Without an authority, it makes one."""
    made = Certificate(path.with_suffix(".crt"), path.with_suffix(".key"))
    command: list[str | Path] = ["openssl", "req", "-x509", "-nodes", "-days", "2", "-subj", subject]
    command += [
        "-newkey",
        "ec",
        "-pkeyopt",
        "ec_paramgen_curve:P-256",
        "-keyout",
        made.key,
        "-out",
        made.cert,
    ]
    if authority:
        command += ["-CA", authority.cert, "-CAkey", authority.key, "-addext", "basicConstraints=CA:FALSE"]
    for extension in extensions:
        command += ["-addext", extension]
    output(command)
    return made


def client_context(authority: Certificate, identity: Certificate | None = None) -> ssl.SSLContext:
    context = ssl.create_default_context(cafile=authority.cert)
    if identity:
        context.load_cert_chain(identity.cert, identity.key)
    return context
