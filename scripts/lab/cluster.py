"""etcd and kube-apiserver on free loopback ports. There is no kubelet, so Pods never run."""

from __future__ import annotations

import http.client
import json
import os
import secrets
import ssl
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from lab.pki import Authority
from lab.process import LabError, Process, free_port, run, wait_until

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parents[2]
OWN_CRDS = ROOT / "tests/e2e/crds"
ARGOCD_CRDS = ROOT.parent / "shared/upstream/crds"


class Cluster:
    """A context manager: leaving it stops every process that it started and removes its files."""

    def __init__(self, *api_server_flags: str) -> None:
        self.port = free_port()
        self.server = f"https://127.0.0.1:{self.port}"
        self.admin_token = secrets.token_hex(16)
        self._api_server_flags = api_server_flags
        self._cleanup = ExitStack()

    def __enter__(self) -> Cluster:
        try:
            self.dir = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="appset-lab-")))
            self.authority = Authority(self.dir / "pki")
            self.kubeconfig = self.write_kubeconfig("admin", {"token": self.admin_token})
            self.env = {**_without_proxies(), "KUBECONFIG": str(self.kubeconfig)}
            self.env["KUBECACHEDIR"] = str(self.dir / "cache")
            self._trust = ssl.create_default_context(cafile=self.authority.certificate)
            self.api_server = self._start_api_server(self._start_etcd())
            self._wait_for_api_server()
        except BaseException:
            self._cleanup.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def spawn(self, name: str, *command: str | Path) -> Process:
        """Starts a process that ends with the cluster at the latest."""
        return self._cleanup.enter_context(Process(*command, log=self.dir / f"{name}.log", env=self.env))

    def stop_api_server(self) -> None:
        self.api_server.stop()

    def start_api_server(self) -> None:
        """Starts it again, on the same port and with the same data."""
        self.api_server.start()
        self._wait_for_api_server()

    def start_controller_manager(
        self, controllers: Sequence[str] = ("garbage-collector-controller", "namespace-controller")
    ) -> Process:
        """Each controller acts as its own ServiceAccount, as on a cluster made by kubeadm."""
        manager = self.spawn(
            "controller-manager",
            *("kube-controller-manager", f"--kubeconfig={self.kubeconfig}", "--leader-elect=false"),
            *("--secure-port=0", "--use-service-account-credentials", "--v=2"),
            f"--controllers={','.join(controllers)}",
        )
        for controller in controllers:
            manager.wait_for_output(f'"Started controller" controller="{controller}"')
        return manager

    def kubectl(
        self, *args: str | Path, stdin: str = "", check: bool = True
    ) -> subprocess.CompletedProcess[str]:
        """Runs kubectl as the administrator, by default in the namespace argocd."""
        return run("kubectl", *args, stdin=stdin, env=self.env, check=check)

    def apply(self, *manifests: Json | str, check: bool = True) -> subprocess.CompletedProcess[str]:
        """`kubectl apply` of objects or YAML texts."""
        texts = [each if isinstance(each, str) else json.dumps(each) for each in manifests]
        return self.kubectl(
            "apply", "-f", "-", stdin="".join(f"---\n{text}\n" for text in texts), check=check
        )

    def get(self, *args: str) -> Json:
        found: Json = json.loads(self.kubectl("get", *args, "-o", "json").stdout)
        return found

    def request(self, method: str, path: str, body: Json | None = None, user: str = "") -> tuple[int, Json]:
        """One call to the API, far cheaper than kubectl. A PATCH is a merge patch; `user` is impersonated."""
        headers = {
            "Authorization": f"Bearer {self.admin_token}",
            "Content-Type": "application/merge-patch+json" if method == "PATCH" else "application/json",
            **({"Impersonate-User": user} if user else {}),
        }
        connection = http.client.HTTPSConnection("127.0.0.1", self.port, context=self._trust, timeout=60)
        with closing(connection):
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            reply = connection.getresponse()
            text = reply.read().decode()
        return reply.status, json.loads(text) if text.startswith("{") else {"message": text}

    def create(self, path: str, body: Json) -> Json:
        status, reply = self.request("POST", path, body)
        if status != 201:
            raise LabError(f"POST {path} gave {status}: {reply.get('message')}")
        return reply

    def create_namespace(self, name: str, labels: dict[str, str] | None = None) -> str:
        self.create("/api/v1/namespaces", {"metadata": {"name": name, "labels": labels}})
        return name

    def token_for(self, namespace: str, account: str) -> str:
        """A token of a ServiceAccount, which is made if it is missing."""
        accounts = f"/api/v1/namespaces/{namespace}/serviceaccounts"
        self.request("POST", accounts, {"metadata": {"name": account}})
        return str(self.create(f"{accounts}/{account}/token", {"spec": {}})["status"]["token"])

    def write_kubeconfig(self, name: str, user: Json, namespace: str = "argocd") -> Path:
        cluster = {"server": self.server, "certificate-authority": str(self.authority.certificate)}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "lab",
            "clusters": [{"name": "lab", "cluster": cluster}],
            "users": [{"name": name, "user": user}],
            "contexts": [
                {"name": "lab", "context": {"cluster": "lab", "user": name, "namespace": namespace}}
            ],
        }
        path = self.dir / f"{name}.kubeconfig"
        path.write_text(json.dumps(config, indent=2))
        return path

    def install_argocd(self) -> None:
        """The CRDs, and an instance in the namespace argocd. None of Argo CD's controllers runs."""
        self.install_crds()
        self.create_instance("argocd")

    def install_crds(self) -> None:
        """Argo CD's own if they are beside the repository or in $APPSET_CRDS, else our small ones."""
        folder = os.environ.get("APPSET_CRDS") or (ARGOCD_CRDS if ARGOCD_CRDS.is_dir() else OWN_CRDS)
        self.kubectl("create", "--validate=false", "-f", folder)
        paths = [
            f"/apis/argoproj.io/v1alpha1/{name}?limit=1"
            for name in ("applications", "applicationsets", "appprojects")
        ]
        wait_until("the CRDs", lambda: all(self.request("GET", path)[0] == 200 for path in paths))

    def create_instance(self, namespace: str) -> str:
        """A namespace with what an installation of Argo CD leaves: two ConfigMaps and the default project."""
        self.create_namespace(namespace)
        for name in ("argocd-cm", "argocd-cmd-params-cm"):
            metadata = {"name": name, "labels": {"app.kubernetes.io/part-of": "argocd"}}
            self.create(f"/api/v1/namespaces/{namespace}/configmaps", {"metadata": metadata})
        project = {
            "apiVersion": "argoproj.io/v1alpha1",
            "kind": "AppProject",
            "metadata": {"name": "default"},
            "spec": {
                "sourceRepos": ["*"],
                "destinations": [{"server": "*", "namespace": "*"}],
                "clusterResourceWhitelist": [{"group": "*", "kind": "*"}],
            },
        }
        self.create(f"/apis/argoproj.io/v1alpha1/namespaces/{namespace}/appprojects", project)
        return namespace

    def _start_etcd(self) -> str:
        clients, peers = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        self.spawn(
            "etcd",
            *("etcd", f"--data-dir={self.dir / 'etcd'}", "--unsafe-no-fsync"),
            *(f"--listen-client-urls={clients}", f"--advertise-client-urls={clients}"),
            *(f"--listen-peer-urls={peers}", f"--initial-advertise-peer-urls={peers}"),
            f"--initial-cluster=default={peers}",
        )
        return clients

    def _start_api_server(self, etcd: str) -> Process:
        serving = self.authority.serving("kube-apiserver")
        tokens = self.dir / "tokens.csv"
        tokens.write_text(f"{self.admin_token},admin,admin,system:masters\n")
        return self.spawn(
            "kube-apiserver",
            *("kube-apiserver", f"--etcd-servers={etcd}", f"--secure-port={self.port}"),
            *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"),
            *(f"--tls-cert-file={serving.certificate}", f"--tls-private-key-file={serving.key}"),
            *(f"--client-ca-file={self.authority.certificate}", f"--token-auth-file={tokens}"),
            *(
                f"--service-account-key-file={serving.certificate}",
                f"--service-account-signing-key-file={serving.key}",
            ),
            *("--service-account-issuer=https://kubernetes.default.svc", "--authorization-mode=RBAC"),
            *("--service-cluster-ip-range=10.96.0.0/16", "--disable-admission-plugins=ServiceAccount"),
            *self._api_server_flags,
        )

    def _wait_for_api_server(self) -> None:
        self.api_server.wait_until("the API server", lambda: self.request("GET", "/readyz")[0] == 200)


def _without_proxies() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
