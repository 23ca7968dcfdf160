"""Short-lived certificates, made with the openssl command."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from lab.process import run


@dataclass(frozen=True)
class KeyPair:
    certificate: Path
    key: Path


class Authority:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._own = self._make("ca", "/CN=lab authority")
        self.certificate = self._own.certificate

    def serving(self, name: str, hosts: str = "IP:127.0.0.1,DNS:localhost") -> KeyPair:
        return self._issue(name, f"/CN={name}", "extendedKeyUsage=serverAuth", f"subjectAltName={hosts}")

    def client(self, user: str, *groups: str) -> KeyPair:
        subject = f"/CN={user}" + "".join(f"/O={group}" for group in groups)
        return self._issue(user, subject, "extendedKeyUsage=clientAuth")

    def _issue(self, name: str, subject: str, *extensions: str) -> KeyPair:
        options = ["-CA", str(self._own.certificate), "-CAkey", str(self._own.key)]
        for extension in ("basicConstraints=critical,CA:FALSE", *extensions):
            options += ["-addext", extension]
        return self._make(name, subject, *options)

    def _make(self, name: str, subject: str, *options: str) -> KeyPair:
        pair = KeyPair(self._folder / f"{name}.crt", self._folder / f"{name}.key")
        run(
            *("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc"),
            *("-days", "2", "-subj", subject, "-keyout", str(pair.key), "-out", str(pair.certificate)),
            *options,
        )
        return pair
