"""The webhook's memory for a fleet that it watches through a real API server.

PYTHONPATH=scripts /usr/bin/python3 tests/bench/world_memory.py build/bin [APPLICATIONS]
"""

import os
import re
import sys
import time
from pathlib import Path

from guard import Webhook
from lab import Cluster
from lab.cluster import OWN_CRDS

ARGO = "/apis/argoproj.io/v1alpha1/namespaces/argocd"
WHEN = "2026-01-31T12:00:00Z"
SHA = "0123456789abcdef0123456789abcdef01234567"
SOURCE = {
    "repoURL": "https://git.example.com/platform/apps.git",
    "path": "services/shop",
    "targetRevision": "main",
}


def spec(server):
    destination = {"server": server, "namespace": "shop"}
    return {
        "project": "default",
        "source": SOURCE,
        "destination": destination,
        "syncPolicy": {"automated": {}},
    }


def argo(kind, metadata, **fields):
    return {"apiVersion": "argoproj.io/v1alpha1", "kind": kind, "metadata": metadata, **fields}


def application(name, owner, server):
    """Synced, with 15 resources and 5 entries of history."""
    resources = [
        {
            "group": "apps",
            "version": "v1",
            "kind": "Deployment",
            "namespace": "shop",
            "name": f"part-{number}",
        }
        | {"status": "Synced", "health": {"status": "Healthy"}}
        for number in range(15)
    ]
    operation = {"phase": "Succeeded", "startedAt": WHEN, "finishedAt": WHEN, "operation": {"sync": {}}}
    status = {
        "health": {"status": "Healthy"},
        "sync": {"status": "Synced", "revision": SHA},
        "operationState": {**operation, "syncResult": {"revision": SHA, "resources": resources}},
        "history": [
            {"id": number, "revision": SHA, "deployedAt": WHEN, "source": SOURCE} for number in range(5)
        ],
        "resources": resources,
        "reconciledAt": WHEN,
    }
    reference = {"apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet", "controller": True}
    metadata = {
        "name": name,
        "labels": {"env": "production", "region": "europe-north", "app.kubernetes.io/part-of": "shop"},
        "annotations": {"argocd.argoproj.io/manifest-generate-paths": "."},
        "finalizers": ["resources-finalizer.argocd.argoproj.io"],
        "ownerReferences": [{**reference, "name": owner["name"], "uid": owner["uid"]}],
    }
    return argo("Application", metadata, spec=spec(server), status=status)


def add_share(cluster, number):
    """One cluster, and one set with ten Applications and the status of a finished rollout."""
    name, server = f"service-{number:04}", f"https://cluster-{number:04}.example.com"
    labels = {"argocd.argoproj.io/secret-type": "cluster", "env": "production", "region": "europe-north"}
    entries = {
        "name": f"cluster-{number:04}",
        "server": server,
        "config": '{"bearerToken": "' + "x" * 1000 + '"}',
    }
    secret = {"metadata": {"name": entries["name"], "labels": labels}, "stringData": entries}
    cluster.create("/api/v1/namespaces/argocd/secrets", secret)

    stages = [f"stage-{stage}" for stage in range(10)]
    template = {"metadata": {"name": name + "-{{ .stage }}"}, "spec": spec(server)}
    generators = [{"list": {"elements": [{"stage": stage} for stage in stages]}}]
    body = argo(
        "ApplicationSet",
        {"name": name},
        spec={"goTemplate": True, "generators": generators, "template": template},
    )
    owner = cluster.create(f"{ARGO}/applicationsets", body)["metadata"]
    done = {"status": "Healthy", "step": "1", "lastTransitionTime": WHEN, "targetRevisions": [SHA]}
    done["message"] = "Application resource became Healthy, updating status from Progressing to Healthy"
    status = {"applicationStatus": [{"application": f"{name}-{stage}", **done} for stage in stages]}
    cluster.request("PATCH", f"{ARGO}/applicationsets/{name}/status", {"status": status})
    for stage in stages:
        cluster.create(f"{ARGO}/applications", application(f"{name}-{stage}", owner, server))


def main():
    programs, applications = Path(sys.argv[1]).resolve(), int(sys.argv[2]) if sys.argv[2:] else 10_000
    # With no schema to check, the API server takes the objects several times faster.
    os.environ["APPSET_CRDS"] = str(OWN_CRDS)
    with Cluster() as cluster:
        cluster.install_argocd()
        for number in range(applications // 10):
            add_share(cluster, number)
        began = time.monotonic()
        with Webhook(cluster, programs, "--kubeconfig", cluster.kubeconfig) as webhook:
            assert webhook.metric("world_fresh") == 1
            print(f"{applications} Applications, ready after {time.monotonic() - began:.1f} s")
            status = Path(f"/proc/{webhook.process.child.pid}/status").read_text()
            for label, field in (("resident", "VmRSS"), ("of which heap", "RssAnon"), ("peak", "VmHWM")):
                print(
                    f"{label}: {int(re.search(rf'{field}:[^0-9]*([0-9]+)', status)[1]) * 1024 / 1e6:.0f} MB"
                )


if __name__ == "__main__":
    main()
