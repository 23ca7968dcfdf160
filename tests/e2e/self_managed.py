"""Replicas that manage their own certificates, with only the rights in docs/reference/certificates.md."""

import base64
import copy
import http.client
import json
import re
import socket
import ssl
from contextlib import ExitStack, closing

from balancer import Switchboard
from guard import REGISTRY, base_manifests, total
from lab import free_port, wait_until
from objects import grant

SECRET = "appset-guard-certificates"
KINDS = ("ValidatingWebhookConfiguration", "MutatingWebhookConfiguration")
CONFIGURATIONS = [f"{REGISTRY}/{kind.lower()}s/appset-guard" for kind in KINDS]


def certificates_in(encoded):
    return frozenset(
        re.findall(r"(?s)-----BEGIN.*?-----END CERTIFICATE-----\n", base64.b64decode(encoded).decode())
    )


class Replica:
    def __init__(self, installation, *flags):
        self.port, self.metrics_port = free_port(), free_port()
        self.process = installation.cluster.spawn(
            f"replica-{self.port}",
            *(installation.program, "serve", f"--kubeconfig={installation.kubeconfig}"),
            *(f"--listen=127.0.0.1:{self.port}", f"--metrics-listen=127.0.0.1:{self.metrics_port}"),
            *(f"--certificate-secret={SECRET}", "--certificate-host=127.0.0.1", *flags),
        )

    def get(self, path):
        with closing(http.client.HTTPConnection("127.0.0.1", self.metrics_port, timeout=60)) as connection:
            connection.request("GET", path)
            reply = connection.getresponse()
            return reply.status, reply.read().decode()

    def wait_until_ready(self):
        self.process.wait_until("the replica", lambda: self.get("/readyz")[0] == 200)

    def metric(self, name, **labels):
        return total(self.get("/metrics")[1], f"appset_guard_{name}", **labels)

    def logs(self, message):
        entries = map(json.loads, self.process.output().split("\n")[:-1])
        return [entry for entry in entries if entry["message"] == message]

    def wait_for_log(self, message, count=1):
        self.process.wait_until(message, lambda: len(self.logs(message)) >= count)
        return self.logs(message)

    def is_trusted_by(self, authorities, host="127.0.0.1"):
        trust = ssl.create_default_context(cadata="".join(authorities))
        try:
            with socket.create_connection(("127.0.0.1", self.port)) as plain:
                trust.wrap_socket(plain, server_hostname=host).close()
        except ssl.SSLCertVerificationError:
            return False
        return True


class Installation:
    """A context manager for the configurations of manifests/base, failing closed, and for replicas."""

    def __init__(self, cluster, programs, namespace):
        self.cluster = cluster
        self.namespace = namespace
        self.program = programs / "appset-guard"
        self.secret_path = f"/api/v1/namespaces/{namespace}/secrets/{SECRET}"
        self.user = f"system:serviceaccount:{namespace}:guard"
        token = cluster.token_for(namespace, "guard")
        self.kubeconfig = cluster.write_kubeconfig(namespace, {"token": token}, namespace)
        self._cleanup = ExitStack()
        self.service = self._cleanup.enter_context(Switchboard())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for path in CONFIGURATIONS:
            self.cluster.request("DELETE", path)
        # Entries that fail closed must be forgotten before the next test writes.
        probe = {"metadata": {"name": "probe", "annotations": {"argocd.argoproj.io/sync-wave": "x"}}}
        self._cleanup.close()
        path = "/api/v1/namespaces/default/configmaps?dryRun=All"
        wait_until("the API server to forget", lambda: self.cluster.request("POST", path, probe)[0] == 201)

    def allow_secret(self):
        secrets = {"apiGroups": [""], "resources": ["secrets"]}
        rules = [
            {**secrets, "verbs": ["create"]},
            {**secrets, "resourceNames": [SECRET], "verbs": ["get", "list", "watch", "update"]},
        ]
        grant(self.cluster, "certificates", self.user, rules, self.namespace)

    def allow_configurations(self, verbs=("get", "list", "watch", "patch")):
        rule = {
            "apiGroups": ["admissionregistration.k8s.io"],
            "resources": [f"{kind.lower()}s" for kind in KINDS],
            "resourceNames": ["appset-guard"],
            "verbs": verbs,
        }
        grant(self.cluster, f"{self.namespace}-{verbs[0]}", self.user, [rule])

    def allow_all(self):
        self.allow_secret()
        self.allow_configurations()
        paths = (self.secret_path, CONFIGURATIONS[0])
        wait_until(
            "RBAC", lambda: all(self.cluster.request("GET", path, user=self.user)[0] != 403 for path in paths)
        )

    def manifests(self):
        """With no caBundle, as they ship."""
        found = [copy.deepcopy(each) for each in base_manifests() if each["kind"] in KINDS]
        for entry in (entry for manifest in found for entry in manifest["webhooks"]):
            path = entry["clientConfig"]["service"]["path"]
            entry["clientConfig"] = {"url": f"https://127.0.0.1:{self.service.port}{path}"}
            entry["failurePolicy"] = "Fail"
        return found

    def submit(self, *verb):
        """`kubectl VERB` of the configurations."""
        listing = {"apiVersion": "v1", "kind": "List", "items": self.manifests()}
        return self.cluster.kubectl(*verb, "-f", "-", stdin=json.dumps(listing))

    def start(self, *flags):
        replica = Replica(self, *flags)
        self._cleanup.callback(replica.process.stop)
        return replica

    def join(self, *replicas):
        """Adds them to the Service once they are ready."""
        for replica in replicas:
            replica.wait_until_ready()
            self.service.ports.append(replica.port)

    def secret(self):
        """Its data, which is empty if there is no Secret."""
        return self.cluster.request("GET", self.secret_path)[1].get("data", {})

    def signing(self):
        return certificates_in(self.secret().get("ca.crt", ""))

    def bundles(self):
        """The different caBundles among all entries."""
        entries = [
            entry for path in CONFIGURATIONS for entry in self.cluster.request("GET", path)[1]["webhooks"]
        ]
        return {certificates_in(entry["clientConfig"].get("caBundle", "")) for entry in entries}

    def wait_for_bundles(self):
        """Until every entry trusts the signing CA alone. It gives up before a replica's unprompted look."""
        wait_until("the caBundles", lambda: self.signing() and self.bundles() == {self.signing()}, seconds=25)
