"""A rolling set on the real API server. No controller of Argo CD's runs, so tests write what they would."""

import subprocess

from lab import wait_until
from objects import ARGO, application, application_set

REQUEUE = "argocd.argoproj.io/application-set-refresh"
LONG_AGO = "2020-01-01T00:00:00Z"
STEPS = ("dev", "prod")
SOUND = [{"type": "ErrorOccurred", "status": "False", "reason": "ApplicationSetUpToDate", "message": "fine"}]


class Shop:
    """The set `shop`, with one step for dev and one for prod, and an Application shop-NAME for each name."""

    def __init__(self, cluster, namespace, names=STEPS, max_update=None):
        self.cluster, self.namespace, self.entries = cluster, namespace, {}
        self.base = f"{ARGO}/namespaces/{namespace}"
        elements = [{"name": name, "env": name.split("-")[0]} for name in names]
        manifest = application_set("shop", namespace, {"list": {"elements": elements}})
        manifest["spec"]["template"]["metadata"]["labels"] = {"env": "{{env}}"}
        steps = [{"matchExpressions": [{"key": "env", "operator": "In", "values": [env]}]} for env in STEPS]
        if max_update is not None:
            steps[-1]["maxUpdate"] = max_update
        manifest["spec"]["strategy"] = {"type": "RollingSync", "rollingSync": {"steps": steps}}
        uid = cluster.create(f"{self.base}/applicationsets", manifest)["metadata"]["uid"]
        owner = {"apiVersion": manifest["apiVersion"], "kind": manifest["kind"], "name": "shop", "uid": uid}
        for name, env in ((each["name"], each["env"]) for each in elements):
            owners = [{**owner, "controller": True}]
            item = application(f"shop-{name}", namespace, labels={"env": env}, ownerReferences=owners)
            item["spec"]["syncPolicy"] = {"syncOptions": ["CreateNamespace=true"]}
            cluster.create(f"{self.base}/applications", item)
            self.observe(name)
            self.enter(name, "Healthy")

    def patch(self, path, change):
        status, reply = self.cluster.request("PATCH", f"{self.base}/{path}", change)
        assert status == 200, reply

    def app(self, name):
        return self.cluster.request("GET", f"{self.base}/applications/shop-{name}")[1]

    def observe(self, name, sync="Synced", health="Healthy", revision="aaa111", **more):
        status = {"sync": {"status": sync, "revision": revision}, "health": {"status": health}, **more}
        self.patch(f"applications/shop-{name}", {"status": status})

    def enter(self, name, status, revision="aaa111"):
        self.entries[name] = {
            "application": f"shop-{name}",
            "status": status,
            "step": str(STEPS.index(name.split("-")[0]) + 1),
            "message": "",
            "lastTransitionTime": LONG_AGO,
            "targetRevisions": [revision],
        }
        written = {"applicationStatus": list(self.entries.values()), "conditions": SOUND}
        self.patch("applicationsets/shop/status", {"status": written})

    def start_sync(self, name):
        state = {"phase": "Running", "startedAt": LONG_AGO, "operation": {"sync": {}}}
        self.patch(
            f"applications/shop-{name}", {"operation": {"sync": {}}, "status": {"operationState": state}}
        )

    def finish_sync(self, name, phase="Succeeded", sync="Synced"):
        """Waits for a sync to be asked for, ends it, and returns what was asked."""
        operation = wait_until(f"a sync of {name}", lambda: self.app(name).get("operation"))
        state = {"phase": phase, "startedAt": LONG_AGO, "operation": operation, "message": "the reason"}
        status = {"operationState": state, "sync": {"status": sync}}
        self.patch(f"applications/shop-{name}", {"operation": None, "status": status})
        return operation

    def requeue_value(self):
        metadata = self.cluster.request("GET", f"{self.base}/applicationsets/shop")[1]["metadata"]
        return metadata.get("annotations", {}).get(REQUEUE)

    def annotate(self, key, value):
        self.patch("applicationsets/shop", {"metadata": {"annotations": {key: value}}})


def ending(process):
    """The exit status and output of a command that ends by itself."""
    try:
        return process.child.wait(60), process.output()
    except subprocess.TimeoutExpired:
        raise AssertionError(f"it has not ended:\n{process.output()}") from None
