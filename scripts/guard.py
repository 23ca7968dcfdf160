"""Runs appset-guard beside a lab cluster, registered as manifests/base would register it."""

from __future__ import annotations

import base64
import copy
import functools
import http.client
import json
import re
import shutil
import ssl
import tempfile
from contextlib import closing
from pathlib import Path

import yaml

from lab import Cluster, Json, free_port, run, wait_until

ROOT = Path(__file__).resolve().parents[1]
REGISTRY = "/apis/admissionregistration.k8s.io/v1"

# Both configurations match this Job, and neither finds fault with it.
_QUIET = {"annotations": {"argocd.argoproj.io/ignore-resource-updates": "true"}}
_PROBE = {
    "metadata": {"name": "probe", **_QUIET},
    "spec": {
        "template": {
            "metadata": _QUIET,
            "spec": {"restartPolicy": "Never", "containers": [{"name": "main", "image": "probe"}]},
        }
    },
}


@functools.cache
def base_manifests(*components: str) -> list[Json]:
    """The base with these components, and with the right to discover the instances that tests make."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "manifests", folder, dirs_exist_ok=True)
        overlay = {"resources": ["base"], "components": ["discover-instances", *components]}
        Path(folder, "kustomization.yaml").write_text(json.dumps(overlay))
        return list(yaml.safe_load_all(run("kubectl", "kustomize", folder).stdout))


class Webhook:
    """A context manager for one running webhook. Leaving it removes its registration and stops it.

    `flags` are added to `appset-guard serve`. `policy` holds the fields of its policy file. Without a
    `--state` or `--kubeconfig` among the flags, its World is an empty folder.
    """

    def __init__(
        self, cluster: Cluster, programs: Path, *flags: str | Path, policy: Json | None = None
    ) -> None:
        self.cluster = cluster
        self.program = programs / "appset-guard"
        self.dir = Path(tempfile.mkdtemp(prefix="webhook-", dir=cluster.dir))
        self.tls = self.dir / "tls"
        self.policy_file = self.dir / "policy.yaml"
        self.port, self.metrics_port = free_port(), free_port()
        self._registered: list[str] = []
        self.issue_certificate()
        self.write_policy(policy or {})
        if not {"--state", "--kubeconfig"} & {str(flag).split("=")[0] for flag in flags}:
            (self.dir / "state").mkdir()
            flags = (*flags, "--state", self.dir / "state")
        self.process = cluster.spawn(
            self.dir.name,
            *(self.program, "serve", f"--listen=127.0.0.1:{self.port}"),
            *(f"--metrics-listen=127.0.0.1:{self.metrics_port}", f"--policy={self.policy_file}"),
            *(f"--tls-cert={self.tls / 'tls.crt'}", f"--tls-key={self.tls / 'tls.key'}", *flags),
        )
        self.wait_until_ready()

    def __enter__(self) -> Webhook:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.unregister()
        finally:
            self.process.stop()

    def wait_until_ready(self) -> None:
        self.process.wait_until("the webhook", lambda: self.call("GET", "/readyz")[0] == 200)

    def issue_certificate(self) -> None:
        run(self.program, "certs", "--out", self.tls, "--host", "127.0.0.1")

    def write_policy(self, fields: Json) -> None:
        self.policy_file.write_text(
            yaml.safe_dump({"apiVersion": "appset-guard.io/v1", "kind": "Policy", **fields})
        )

    def register(self, port: int | None = None) -> None:
        """Creates the base's webhook configurations, with only clientConfig changed, and waits for calls."""
        bundle = base64.b64encode((self.tls / "ca.crt").read_bytes()).decode()
        for manifest in copy.deepcopy(base_manifests()):
            if not manifest["kind"].endswith("WebhookConfiguration"):
                continue
            for entry in manifest["webhooks"]:
                url = f"https://127.0.0.1:{port or self.port}{entry['clientConfig']['service']['path']}"
                entry["clientConfig"] = {"url": url, "caBundle": bundle}
            collection = f"{REGISTRY}/{manifest['kind'].lower()}s"
            self.cluster.create(collection, manifest)
            self._registered.append(f"{collection}/{manifest['metadata']['name']}")
        self.process.wait_until("the API server to call the webhook", lambda: all(self._routes_called()))

    def unregister(self) -> None:
        if not self._registered:
            return
        while self._registered:
            self.cluster.request("DELETE", self._registered.pop())
        if self.process.child.poll() is None:
            wait_until("the API server to forget the webhook", lambda: not any(self._routes_called()))

    def connect(self) -> http.client.HTTPSConnection:
        trust = ssl.create_default_context(cafile=self.tls / "ca.crt")
        return http.client.HTTPSConnection("127.0.0.1", self.port, context=trust, timeout=60)

    def call(self, method: str, path: str, body: bytes | None = None) -> tuple[int, str]:
        """One request on a new connection, with no API server in between."""
        with closing(self.connect()) as connection:
            connection.request(method, path, body, {"Content-Type": "application/json"})
            reply = connection.getresponse()
            return reply.status, reply.read().decode()

    def metric(self, name: str, **labels: str) -> float:
        """The sum of the series of appset_guard_NAME that have these labels."""
        return total(self.exposition(), f"appset_guard_{name}", **labels)

    def exposition(self) -> str:
        with closing(http.client.HTTPConnection("127.0.0.1", self.metrics_port, timeout=60)) as connection:
            connection.request("GET", "/metrics")
            return connection.getresponse().read().decode()

    def logs(self, message: str | None = None) -> list[Json]:
        entries = [json.loads(line) for line in self.process.output().splitlines()]
        return [entry for entry in entries if message in (None, entry["message"])]

    def _routes_called(self) -> list[bool]:
        before = {route: self.metric("reviews_total", route=route) for route in ("mutate", "validate")}
        self.cluster.request("POST", "/apis/batch/v1/namespaces/default/jobs?dryRun=All", _PROBE)
        return [self.metric("reviews_total", route=route) > count for route, count in before.items()]


def total(exposition: str, name: str, /, **labels: str) -> float:
    """The sum of a metric's series that have these labels, in Prometheus' text format."""
    series = re.findall(rf"(?m)^{name}(\{{.*\}})? (\S+)$", exposition)
    wanted = [f'{key}="{value}"' for key, value in labels.items()]
    return sum(float(value) for have, value in series if all(label in have for label in wanted))
