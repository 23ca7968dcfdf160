"""Times `tree` of one large set against `kubectl get applications -o json`, on a throwaway API server.

PYTHONPATH=scripts python3 tests/bench/tree.py [--bin build/bin] [--applications 5000]
"""

import argparse
import json
import statistics
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from lab import Cluster

Json = dict[str, Any]

ARGO = "/apis/argoproj.io/v1alpha1/namespaces/argocd"
REVISION = "cfface72b3b50f7d656669d02cb9e85491ed0c27"
WHEN = "2026-01-01T00:00:00Z"
WORKLOAD_NAMESPACES = 50


def owned_by(owner: Json) -> list[Json]:
    fields = {"name": owner["metadata"]["name"], "uid": owner["metadata"]["uid"], "controller": True}
    return [{"apiVersion": owner["apiVersion"], "kind": owner["kind"], **fields}]


def name_of(number: int) -> str:
    return f"shop-{number:05}"


def namespace_of(number: int) -> str:
    return f"team-{number % WORKLOAD_NAMESPACES}"


def application(number: int, owner: Json, local: bool) -> Json:
    """With the status that Argo CD leaves after one sync of three resources."""
    name, namespace = name_of(number), namespace_of(number)
    source = {"repoURL": "https://git.example.com/shop.git", "path": "chart", "targetRevision": "main"}
    destination = {"name": "in-cluster" if local else f"edge-{number}", "namespace": namespace}
    resources = [
        {
            "group": group,
            "version": "v1",
            "kind": kind,
            "namespace": namespace,
            "name": name,
            "status": "Synced",
        }
        for group, kind in [("apps", "Deployment"), ("", "ServiceAccount"), ("", "ConfigMap")]
    ]
    deployed = {"revision": REVISION, "source": source}
    return {
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "Application",
        "metadata": {"name": name, "ownerReferences": owned_by(owner)},
        "spec": {"project": "default", "source": source, "destination": destination},
        "status": {
            "health": {"status": "Healthy" if number % 100 else "Degraded"},
            "sync": {
                "status": "Synced",
                "revision": REVISION,
                "comparedTo": {"source": source, "destination": destination},
            },
            "resources": resources,
            "history": [{"id": 0, "deployedAt": WHEN, **deployed}],
            "operationState": {
                "phase": "Succeeded",
                "startedAt": WHEN,
                "operation": {"sync": deployed},
                "syncResult": {**deployed, "resources": resources},
            },
        },
    }


def deploy(cluster: Cluster, number: int) -> None:
    name, namespace = name_of(number), namespace_of(number)
    core, apps = f"/api/v1/namespaces/{namespace}", f"/apis/apps/v1/namespaces/{namespace}"
    pod = {"containers": [{"name": "web", "image": "web"}]}
    spec = {
        "selector": {"matchLabels": {"app": name}},
        "template": {"metadata": {"labels": {"app": name}}, "spec": pod},
    }
    cluster.create(f"{core}/serviceaccounts", {"metadata": {"name": name}})
    cluster.create(f"{core}/configmaps", {"metadata": {"name": name}})
    owner = cluster.create(f"{apps}/deployments", {"metadata": {"name": name}, "spec": spec})
    owner = cluster.create(
        f"{apps}/replicasets", {"metadata": {"name": name, "ownerReferences": owned_by(owner)}, "spec": spec}
    )
    cluster.create(
        f"{core}/pods", {"metadata": {"name": name, "ownerReferences": owned_by(owner)}, "spec": pod}
    )


def for_each(count: int, action: Callable[[int], object]) -> None:
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(action, range(count)))


def populate(cluster: Cluster, count: int, local: int) -> None:
    template = {"metadata": {"name": "{{name}}"}, "spec": {"project": "default", "destination": {}}}
    spec = {"generators": [{"clusters": {}}], "template": template}
    kind = {"apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet"}
    owner = cluster.create(f"{ARGO}/applicationsets", {**kind, "metadata": {"name": "shop"}, "spec": spec})
    listed = {"resources": [{"name": name_of(number)} for number in range(count)], "resourcesCount": count}
    cluster.request("PATCH", f"{ARGO}/applicationsets/shop/status", {"status": listed})
    for number in range(WORKLOAD_NAMESPACES):
        cluster.create_namespace(namespace_of(number))
    for_each(
        count,
        lambda number: cluster.create(f"{ARGO}/applications", application(number, owner, number < local)),
    )
    for_each(local, lambda number: deploy(cluster, number))


def seconds(cluster: Cluster, command: list[str]) -> float:
    start = time.monotonic()
    subprocess.run(command, env=cluster.env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.monotonic() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path("build/bin"))
    parser.add_argument("--applications", type=int, default=5000)
    parser.add_argument("--local", type=int, default=0, help="how many run a workload on this cluster")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    tree = [str(options.bin / "kubectl-appset"), "tree", "shop"]
    commands = {
        "kubectl get applications -o json": ["kubectl", "get", "applications", "-o", "json"],
        "tree": tree,
        "tree --expand": [*tree, "--expand"],
        "tree -o json": [*tree, "-o", "json"],
    }
    with Cluster() as cluster:
        cluster.install_argocd()
        populate(cluster, options.applications, options.local)
        drawn = subprocess.run(commands["tree -o json"], env=cluster.env, capture_output=True, check=True)
        nodes = len(json.loads(drawn.stdout)["nodes"])
        if nodes != 1 + 4 * options.applications + 2 * options.local:
            raise SystemExit(f"the tree is not whole: {nodes} nodes")
        # In turns, so that a busy moment on the machine falls on all alike.
        rounds = [[seconds(cluster, command) for command in commands.values()] for _ in range(options.runs)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    print(f"{options.applications} Applications, {nodes} nodes; median of {options.runs} runs")
    for name, median in zip(commands, medians, strict=True):
        print(f"{median:6.2f} s  {name}")
    return int(max(medians[1:]) > medians[0])


if __name__ == "__main__":
    raise SystemExit(main())
