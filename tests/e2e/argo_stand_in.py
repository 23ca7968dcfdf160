"""Argo CD's two controllers, as far as admission meets them, of either generation.

Unlike stand_in.Controller, the set controller here runs by itself, and only when Argo CD's would.
"""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

from objects import ARGO, application, application_set, application_spec, grant, manifest
from stand_in import FINALIZER, Controller

TRACKING = "argocd.argoproj.io/tracking-id"
GIT = {
    "git": {"repoURL": "https://git.example.com/a.git", "revision": "HEAD", "directories": [{"path": "*"}]}
}
PRUNING = {"automated": {"prune": True}}
GROUPS = {"Application": "argoproj.io", "ApplicationSet": "argoproj.io", "AppProject": "argoproj.io"}


def now():
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def numbered(prefix, count):
    return [f"{prefix}-{number:02}" for number in range(count)]


class Argo:
    """For one instance. Its Applications deploy to the namespace `workloads`.

    With `retries`, the set controller is that of Argo CD 3.5: it tries a refused deletion again, and shows it
    in the set's condition. Without, only a change of the set or of one of its Applications starts a pass.
    """

    def __init__(self, cluster, namespace, retries):
        self.cluster, self.namespace, self.retries = cluster, namespace, retries
        self.workloads = cluster.create_namespace(f"{namespace}-apps")
        self.controller = Controller(cluster, namespace)
        self.applications, self.sets = self.controller.applications, self.controller.sets
        self.syncer = f"system:serviceaccount:{namespace}:argocd-application-controller"
        grant(
            cluster,
            f"{namespace}-syncer",
            self.syncer,
            [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}],
        )
        self.generated = {}  # For each set that the controller looks after, its specs by name.
        self.denials = {}  # Of each set's last pass, by Application.
        self._seen, self._retry = {}, {}
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._thread.join()

    # What exists

    def spec(self, name, **destination):
        spec = application_spec(name) | {"syncPolicy": PRUNING}
        spec["destination"] |= {"namespace": self.workloads, **destination}
        return spec

    def add_application(self, name, resources=(), parent=None, **metadata):
        """`resources` are (kind, name) pairs."""
        item = application(name, self.namespace, **{"finalizers": [FINALIZER], **metadata})
        item |= {"spec": self.spec(name), "status": {"resources": [self._entry(*each) for each in resources]}}
        return self.cluster.create(self.applications, self.tracked(item, parent))

    def add_parent(self, name, children=(), others=(), **metadata):
        for child in children:
            self.add_application(child, parent=name)
        self.add_application(name, [*(("Application", child) for child in children), *others], **metadata)
        self.patch(name, {"spec": {"destination": {"namespace": self.namespace}}})

    def add_set(self, name, names, generator=GIT, data=False, parent=None):
        appset = application_set(name, self.namespace, generator)
        appset["spec"]["template"]["spec"] = self.spec("{{name}}")
        made = self.cluster.create(self.sets, self.tracked(appset, parent))
        for each in names:
            self.add_application(
                each, [("PersistentVolumeClaim", each)] if data else [], **self.owned_by(made)
            )
        return appset

    def owned_by(self, appset):
        owner = {key: appset["metadata"][key] for key in ("name", "uid")}
        return {
            "ownerReferences": [
                owner | {"apiVersion": appset["apiVersion"], "kind": appset["kind"], "controller": True}
            ]
        }

    def add_claim(self, name, parent):
        spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
        claim = manifest("v1", "PersistentVolumeClaim", self.workloads, name, spec=spec)
        self.cluster.create(self._path("PersistentVolumeClaim", ""), self.tracked(claim, parent))

    def tracked(self, item, parent):
        if parent:
            metadata = item["metadata"]
            place = f"{metadata.get('namespace', self.namespace)}/{metadata['name']}"
            identity = f"{parent}:{GROUPS.get(item['kind'], '')}/{item['kind']}:{place}"
            metadata["annotations"] = {**metadata.get("annotations", {}), TRACKING: identity}
        return item

    def get(self, name):
        return self.cluster.request("GET", f"{self.applications}/{name}")[1]

    def patch(self, name, change):
        status, reply = self.cluster.request("PATCH", f"{self.applications}/{name}", change)
        assert status == 200, reply

    def living(self):
        return sorted(
            item["metadata"]["name"]
            for item in self.controller.items()
            if "deletionTimestamp" not in item["metadata"]
        )

    # The application controller

    def start_sync(self, parent, pruned=()):
        """Marks these (kind, name) pairs for pruning, as the comparison before an automated sync does."""
        resources = self.get(parent)["status"]["resources"]
        for entry in resources:
            if (entry["kind"], entry["name"]) in pruned:
                entry |= {"requiresPruning": True, "status": "OutOfSync"}
        operation = {
            "initiatedBy": {"automated": True},
            "retry": {"limit": 5},
            "sync": {"prune": True, "revision": "abc"},
        }
        state = {
            "phase": "Running",
            "startedAt": now(),
            "operation": operation,
            "retryCount": 0,
            "message": "",
        }
        status = {"resources": resources, "operationState": state, "sync": {"status": "OutOfSync"}}
        self.patch(parent, {"operation": operation, "status": status})

    def prune(self, resources):
        """Deletes these (kind, name) pairs at once, as one wave does. Returns the denials."""
        options = {"propagationPolicy": "Foreground"}
        return self._send_together("DELETE", [self._path(*each) for each in resources], options)

    def apply(self, children, change):
        """Patches these Applications at once. Returns the denials."""
        return self._send_together("PATCH", [self._path("Application", name) for name in children], change)

    def _send_together(self, method, paths, body):
        def send(path):
            status, reply = self.cluster.request(method, path, body, self.syncer)
            return reply["message"] if status not in (200, 202, 404) else None

        with ThreadPoolExecutor(8) as pool:
            return list(filter(None, pool.map(send, paths)))

    def try_pruning(self, parent):
        """One try of the sync. Returns the denials, and goes on to the next try."""
        status = self.get(parent)["status"]
        marked = [(each["kind"], each["name"]) for each in status["resources"] if each.get("requiresPruning")]
        denials = sorted(set(self.prune(marked)))
        if denials:
            message = (
                f"one or more objects failed to apply, reason: {','.join(denials)}. Retrying attempt #1."
            )
            state = {"retryCount": status["operationState"].get("retryCount", 0) + 1, "message": message}
            self.patch(parent, {"status": {"operationState": state}})
        return denials

    def give_up(self, parent):
        self.patch(
            parent,
            {"operation": None, "status": {"operationState": {"phase": "Failed", "finishedAt": now()}}},
        )

    def _entry(self, kind, name):
        home = {"PersistentVolumeClaim": self.workloads, "Namespace": ""}.get(kind, self.namespace)
        return {
            "group": GROUPS.get(kind, ""),
            "kind": kind,
            "namespace": home,
            "name": name,
            "status": "Synced",
        }

    def _path(self, kind, name):
        entry = self._entry(kind, name)
        scope = f"/namespaces/{entry['namespace']}" if entry["namespace"] else ""
        return f"{ARGO if entry['group'] else '/api/v1'}{scope}/{kind.lower()}s/{name}".rstrip("/")

    # The set controller

    def generate(self, set_name, names, **destination):
        """The set's source now yields these, and the controller has heard of it."""
        self.generated[set_name] = {name: self.spec(name, **destination) for name in names}
        self._seen.pop(set_name, None)

    def denial(self, set_name):
        denials = self.denials.get(set_name, {})
        return denials[min(denials)] if denials else ""

    def _run(self):
        while not self._stopping.wait(0.2):
            if not self.generated:
                continue
            sets = {
                item["metadata"]["name"]: item for item in self.cluster.request("GET", self.sets)[1]["items"]
            }
            items = self.controller.items()
            for name, specs in list(self.generated.items()):
                owned = [
                    each
                    for each in items
                    if each["metadata"].get("ownerReferences", [{}])[0].get("name") == name
                ]
                sign = [
                    specs,
                    *(
                        [each["metadata"].get(key) for key in ("name", "annotations", "finalizers")]
                        for each in (sets[name], *owned)
                    ),
                ]
                due, pause = self._retry.get(name, (float("inf"), 0.1))
                if self._seen.get(name) == sign and time.monotonic() < due:
                    continue
                self._seen[name] = sign
                denials = self._pass(sets[name], specs, owned, items)
                self._retry[name] = (
                    (time.monotonic() + pause, min(pause * 2, 60))
                    if denials and self.retries
                    else (float("inf"), 0.1)
                )
                if self.retries and denials != self.denials.get(name):
                    self.controller.report(name, denials[min(denials)] if denials else "")
                self.denials[name] = denials

    def _pass(self, appset, specs, owned, items):
        denials = {}

        def call(name, method, body=None):
            path = self.applications if method == "POST" else f"{self.applications}/{name}"
            status, reply = self.cluster.request(method, path, body, self.controller.user)
            if status >= 300 and status != 404:
                denials[name] = reply["message"]

        spared = {entry.get("name") for entry in appset["spec"].get("ignoreApplicationDifferences", [])}
        for name in specs.keys() - {each["metadata"]["name"] for each in items}:
            item = application(name, self.namespace, finalizers=[FINALIZER], **self.owned_by(appset))
            call(name, "POST", item | {"spec": specs[name]})
        for item in owned:
            metadata, name = item["metadata"], item["metadata"]["name"]
            if "deletionTimestamp" in metadata:
                continue
            if name not in specs:
                call(name, "DELETE")
            elif name not in spared and (
                item["spec"] != specs[name] or metadata.get("annotations") or not metadata.get("finalizers")
            ):
                call(
                    name,
                    "PATCH",
                    {"metadata": {"annotations": None, "finalizers": [FINALIZER]}, "spec": specs[name]},
                )
        return denials
