"""A control plane on which the manifests work unchanged, though it has no kubelet and no Pod network.

A thread runs the Deployment appset-guard as local processes, with its own arguments, volumes and
ServiceAccount. The API server sends its calls to Services through a tunnel, as it does with Konnectivity,
and the tunnel ends at those processes. It drops what a firewall or the ports of a NetworkPolicy would.
"""

import base64
import json
import os
import random
import select
import signal
import socket
import socketserver
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from guard import total
from installs import SEARCH_PATH
from lab import Cluster, free_port, run, wait_until

NAME = "appset-guard"
RBAC = "/apis/rbac.authorization.k8s.io/v1"
REGISTRY = "/apis/admissionregistration.k8s.io/v1"
OURS = f"?labelSelector=app.kubernetes.io/name={NAME}"


class Pod:
    def __init__(self, cluster, programs, namespace, template):
        self.cluster, self.namespace, self.template = cluster, namespace, template
        self.root = Path(tempfile.mkdtemp(prefix="pod-", dir=cluster.dir))
        [self.container] = template["spec"]["containers"]
        self.ports = {port["name"]: free_port() for port in self.container["ports"]}
        self.declared_ports = {port["name"]: port["containerPort"] for port in self.container["ports"]}
        self.mount_volumes()

        arguments = [word.replace("=/", f"={self.root}/") for word in self.container["args"]]
        for port in self.container["ports"]:
            local = f"=127.0.0.1:{self.ports[port['name']]}"
            arguments = [word.replace(f"=:{port['containerPort']}", local) for word in arguments]
        token = cluster.token_for(namespace, template["spec"]["serviceAccountName"])
        self.kubeconfig = cluster.write_kubeconfig(self.root.name, {"token": token}, namespace)
        self.process = cluster.spawn(
            self.root.name, programs / NAME, *arguments, f"--kubeconfig={self.kubeconfig}"
        )

    def mount_volumes(self):
        volumes = {volume["name"]: volume for volume in self.template["spec"]["volumes"]}
        for mount in self.container["volumeMounts"]:
            folder = self.root / mount["mountPath"].lstrip("/")
            folder.mkdir(parents=True, exist_ok=True)
            for name, content in self._files_of(volumes[mount["name"]]).items():
                if not (folder / name).exists() or (folder / name).read_bytes() != content:
                    (folder / "..new").write_bytes(content)
                    (folder / "..new").replace(folder / name)

    def get(self, path, port="metrics"):
        url = f"http://127.0.0.1:{self.ports[port]}{path}"
        with build_opener(ProxyHandler({})).open(url, timeout=60) as reply:
            return reply.read().decode()

    def passes_probes(self):
        try:
            for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
                self.get(self.container[probe]["httpGet"]["path"], self.container[probe]["httpGet"]["port"])
        except OSError:
            return False
        return True

    def stop(self, drain):
        if not drain:
            self.process.child.send_signal(signal.SIGINT)
        self.process.stop(grace=30)

    def _files_of(self, volume):
        scope = f"/api/v1/namespaces/{self.namespace}"
        if "secret" in volume:
            _, secret = self.cluster.request("GET", f"{scope}/secrets/{volume['secret']['secretName']}")
            return {name: base64.b64decode(data) for name, data in secret.get("data", {}).items()}
        _, config_map = self.cluster.request("GET", f"{scope}/configmaps/{volume['configMap']['name']}")
        return {name: text.encode() for name, text in config_map.get("data", {}).items()}


class Tunnel(socketserver.ThreadingUnixStreamServer):
    """Answers each CONNECT with a connection to one of a node's ready Pods, whatever address it names."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, path, node):
        super().__init__(str(path), None)
        self._node = node
        self.delay = 0

    def finish_request(self, caller, _):
        with suppress(OSError), caller.makefile("rb") as lines:
            while lines.readline().strip():
                pass
            if not (ready := self._node.ready):
                caller.sendall(b"HTTP/1.1 503 No endpoints\r\n\r\n")
                return
            pod = random.choice(ready)
            with socket.create_connection(("127.0.0.1", pod.ports["https"])) as replica:
                caller.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                other = {caller: replica, replica: caller}
                while data := (source := select.select(other, [], [])[0][0]).recv(65536):
                    time.sleep(self.delay)
                    if self._node.lets_through(pod):
                        other[source].sendall(data)


class Node:
    def __init__(self, programs):
        self.programs = programs
        self.pods = []
        self.ready = []
        # For tests of a rollout: hold it while old and new Pods serve, and let the old ones drain.
        self.keeps_old_pods = self.drains = False
        # The only ports that the API server may reach, or None for all.
        self.firewall = None
        self._policies = []
        self._turn = threading.Lock()

    def __enter__(self):
        with ExitStack() as cleanup:
            folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
            tunnel = Tunnel(folder / "tunnel", self)
            self.tunnel = cleanup.enter_context(tunnel)
            threading.Thread(target=tunnel.serve_forever, daemon=True).start()
            cleanup.callback(tunnel.shutdown)

            self.cluster = cleanup.enter_context(Cluster(_egress_flag(folder)))
            self.cluster.install_argocd()
            self.env = self.cluster.env | {"PATH": f"{self.programs}{os.pathsep}{SEARCH_PATH}"}
            self.env |= {f"HELM_{each}_HOME": str(folder / "helm") for each in ("CACHE", "CONFIG", "DATA")}
            self.cluster.kubeconfig.chmod(0o600)

            stopping = threading.Event()
            kubelet = threading.Thread(target=self._run, args=[stopping])
            kubelet.start()
            cleanup.callback(kubelet.join)
            cleanup.callback(stopping.set)
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def shell(self, script, cwd=None, check=True):
        """Runs commands as the administrator, with our programs, Helm and kustomize on PATH."""
        return run("bash", "-euc", script, env=self.env, cwd=cwd, check=check)

    def apply(self, text, *flags):
        """Applies manifests that are meant for the namespace appset-guard, and waits for the rollout."""
        self.cluster.request("POST", "/api/v1/namespaces", {"metadata": {"name": NAME}})
        self.cluster.kubectl("apply", *flags, "-f", "-", stdin=text)
        self.settle()

    def metric(self, name, **labels):
        """Summed over the replicas."""
        return sum(total(pod.get("/metrics"), f"appset_guard_{name}", **labels) for pod in self.ready)

    def lets_through(self, pod):
        """Takes each NetworkPolicy of the Pod's namespace to select it, and the API server for any peer."""
        port = pod.declared_ports["https"]
        specs = [each["spec"] for each in self._policies if each["metadata"]["namespace"] == pod.namespace]
        allowed = {
            each["port"] for spec in specs for rule in spec.get("ingress", []) for each in rule["ports"]
        }
        return (self.firewall is None or port in self.firewall) and (not specs or port in allowed)

    def settle(self):
        """Waits until the Deployment, if there is one, is rolled out."""
        wait_until("the rollout", self._reconcile)

    def clear(self):
        """Removes what an installation left. No controller would finish deleting a namespace."""
        request = self.cluster.request
        self.tunnel.delay = 0
        self.keeps_old_pods = self.drains = False
        self.firewall = None
        for kind in ("validating", "mutating"):
            request("DELETE", f"{REGISTRY}/{kind}webhookconfigurations")
        for kind in ("validatingadmissionpolicies", "validatingadmissionpolicybindings"):
            request("DELETE", f"{REGISTRY}/{kind}{OURS}")
        # Tests try the webhook with faulty ones, which a later `validate -A` would find.
        request("DELETE", "/api/v1/namespaces/default/configmaps")
        for kind in ("clusterroles", "clusterrolebindings"):
            request("DELETE", f"{RBAC}/{kind}{OURS}")
        for kind in ("roles", "rolebindings"):
            for item in request("GET", f"{RBAC}/{kind}{OURS}")[1]["items"]:
                request("DELETE", f"{RBAC}/namespaces/{item['metadata']['namespace']}/{kind}{OURS}")
        for account in request("GET", f"/api/v1/serviceaccounts?fieldSelector=metadata.name={NAME}")[1][
            "items"
        ]:
            scope = f"namespaces/{account['metadata']['namespace']}"
            request("DELETE", f"/apis/apps/v1/{scope}/deployments")
            self.settle()
            request("DELETE", f"/apis/policy/v1/{scope}/poddisruptionbudgets")
            request("DELETE", f"/apis/networking.k8s.io/v1/{scope}/networkpolicies")
            for kind in ("pods", "services", "configmaps", "secrets", "serviceaccounts"):
                request("DELETE", f"/api/v1/{scope}/{kind}")
        for kind in ("applicationsets", "applications"):
            request("DELETE", f"/apis/argoproj.io/v1alpha1/namespaces/argocd/{kind}")
        self.settle()

    def _run(self, stopping):
        while not stopping.wait(0.2):
            # Only a test that waits in `settle` needs to hear of a fault.
            with suppress(Exception):
                self._reconcile()

    def _reconcile(self):
        """One step of a rolling update. Returns whether it is complete."""
        with self._turn:
            _, found = self.cluster.request("GET", f"/apis/apps/v1/deployments{OURS}")
            if not found["items"]:
                self._keep([])
                return True
            [deployment] = found["items"]
            self._policies = self.cluster.request("GET", "/apis/networking.k8s.io/v1/networkpolicies")[1][
                "items"
            ]
            namespace, spec = deployment["metadata"]["namespace"], deployment["spec"]

            current = [pod for pod in self.pods if pod.template == spec["template"]][: spec["replicas"]]
            old = len(self.pods) - len(current)
            if len(current) < spec["replicas"]:
                self._report(deployment, old, available=False)
            while len(current) < spec["replicas"]:
                current.append(Pod(self.cluster, self.programs, namespace, spec["template"]))
                self.pods.append(current[-1])
            for pod in current:
                assert pod.process.child.poll() is None, pod.process.output()
                pod.mount_volumes()
            self.ready = [pod for pod in self.pods if pod in self.ready or pod.passes_probes()]
            if any(pod not in self.ready for pod in current) or (old and self.keeps_old_pods):
                return False
            self._keep(current)
            self._report(deployment, 0, available=True)
            return True

    def _keep(self, pods):
        leaving = [pod for pod in self.pods if pod not in pods]
        self.pods, self.ready = list(pods), list(pods)
        for pod in leaving:
            pod.stop(self.drains)

    def _report(self, deployment, old, available):
        """The Deployment's status, with `old` Pods of other templates left."""
        metadata, wanted = deployment["metadata"], deployment["spec"]["replicas"]
        status = {
            "observedGeneration": metadata["generation"],
            "replicas": wanted + old,
            "updatedReplicas": wanted,
            **dict.fromkeys(("readyReplicas", "availableReplicas"), wanted if available else 0),
        }
        if all(deployment["status"].get(field, 0) == count for field, count in status.items()):
            return
        status["conditions"] = [
            {"type": "Available", "status": str(available)},
            {"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable"},
        ]
        path = f"/apis/apps/v1/namespaces/{metadata['namespace']}/deployments/{NAME}/status"
        self.cluster.request("PATCH", path, {"status": status})


def _egress_flag(folder):
    connection = {"proxyProtocol": "HTTPConnect", "transport": {"uds": {"udsName": str(folder / "tunnel")}}}
    configuration = {
        "apiVersion": "apiserver.k8s.io/v1beta1",
        "kind": "EgressSelectorConfiguration",
        "egressSelections": [{"name": "cluster", "connection": connection}],
    }
    (folder / "egress.json").write_text(json.dumps(configuration))
    return f"--egress-selector-config-file={folder / 'egress.json'}"
