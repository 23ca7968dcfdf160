"""A plain client of the lab's API server, which keeps its connection and parses nothing."""

import http.client
import ssl

from harness.bench import compact
from lab import Cluster, Json

ARGO_API = "/apis/argoproj.io/v1alpha1"
APPLICATIONS = f"{ARGO_API}/namespaces/argocd/applications"


class Client:
    def __init__(self, cluster: Cluster) -> None:
        trust = ssl.create_default_context(cafile=cluster.authority.certificate)
        self._connection = http.client.HTTPSConnection("127.0.0.1", cluster.port, context=trust, timeout=120)
        self._token = cluster.admin_token

    def close(self) -> None:
        self._connection.close()

    def call(self, method: str, path: str, body: Json | None = None) -> tuple[int, bytes, list[str]]:
        """The status, the body and the warnings. A PATCH is a merge patch."""
        headers = {
            "Authorization": f"Bearer {self._token}",
            "Content-Type": "application/merge-patch+json" if method == "PATCH" else "application/json",
        }
        self._connection.request(method, path, compact(body) if body else None, headers)
        reply = self._connection.getresponse()
        return reply.status, reply.read(), reply.headers.get_all("Warning", [])
