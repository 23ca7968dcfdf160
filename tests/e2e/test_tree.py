"""tree, list, health and dump on a real API server. The tests write the statuses that controllers would."""

import json
import os
import pty
import select
import subprocess
import termios
import time
from contextlib import contextmanager

import pytest

from objects import ARGO, application, application_set, cluster_secret, grant, reading

POD_SPEC = {"containers": [{"name": "web", "image": "web", "env": [{"name": "PLAIN", "value": "hush"}]}]}
CRASHING = {"name": "web", "state": {"waiting": {"reason": "CrashLoopBackOff", "message": "boom\x1b[2J"}}}


def owned_by(owner):
    fields = {"name": owner["metadata"]["name"], "uid": owner["metadata"]["uid"], "controller": True}
    return [{"apiVersion": owner["apiVersion"], "kind": owner["kind"], **fields}]


def patch(cluster, path, body):
    status, reply = cluster.request("PATCH", path, body)
    assert status == 200, reply


def create_workload(cluster, namespace):
    labels = {"app": "web"}
    spec = {
        "selector": {"matchLabels": labels},
        "template": {"metadata": {"labels": labels}, "spec": POD_SPEC},
    }
    apps = f"/apis/apps/v1/namespaces/{namespace}"
    deployment = cluster.create(f"{apps}/deployments", {"metadata": {"name": "web"}, "spec": spec})
    metadata = {"name": "web-1", "ownerReferences": owned_by(deployment)}
    replica_set = cluster.create(f"{apps}/replicasets", {"metadata": metadata, "spec": spec})
    metadata = {"name": "web-1-a", "ownerReferences": owned_by(replica_set)}
    cluster.create(f"/api/v1/namespaces/{namespace}/pods", {"metadata": metadata, "spec": POD_SPEC})


def create_application(cluster, owner, name, *resources):
    home = owner["metadata"]["namespace"]
    body = application(name, home, ownerReferences=owned_by(owner))
    body["status"] = {"health": {"status": "Healthy"}, "sync": {"status": "Synced"}, "resources": resources}
    cluster.create(f"{ARGO}/namespaces/{home}/applications", body)


def web_in(namespace):
    return {"group": "apps", "version": "v1", "kind": "Deployment", "namespace": namespace, "name": "web"}


@pytest.fixture
def shop(cluster, instance, namespace):
    """A set that lists two Applications. One is gone, and the other runs a Pod in `namespace`."""
    sets = f"{ARGO}/namespaces/{instance}/applicationsets"
    created = cluster.create(sets, application_set("shop", instance, {"list": {"elements": [{"name": "a"}]}}))
    patch(cluster, f"{sets}/shop/status", {"status": {"resources": [{"name": "shop-a"}, {"name": "shop-b"}]}})
    service = {"version": "v1", "kind": "Service", "namespace": namespace, "name": "lb"}
    create_application(cluster, created, "shop-a", web_in(namespace), service)
    create_workload(cluster, namespace)
    cluster.create(f"/api/v1/namespaces/{instance}/secrets", cluster_secret("paris", instance))
    return created


def states(done):
    assert done.returncode == 0, done.stderr
    nodes = json.loads(done.stdout)["nodes"]
    return {node["name"]: ((node["health"] or {}).get("status"), node.get("mark")) for node in nodes}


def test_a_tree_goes_down_to_pods_and_a_dump_gives_the_same(appset, shop, instance):
    live = states(appset("tree", "shop", "-n", instance, "-o", "json"))
    assert live == {
        "shop": (None, None),
        "shop-a": ("Healthy", None),
        "web": ("Progressing", None),
        "web-1": ("Progressing", None),
        "web-1-a": ("Progressing", None),
        "lb": (None, "absent"),
        "shop-b": ("Missing", "gone"),
    }
    dump = appset("dump", "-n", instance).stdout
    assert "hush" not in dump
    assert "cluster" in dump
    assert states(appset("tree", "shop", "-f", "-", "-o", "json", stdin=dump)) == {
        **live,
        "lb": (None, "unread"),
    }


def test_many_namespaces_are_read_in_one_call(appset, cluster, shop, instance, namespace):
    elsewhere = [web_in(f"{namespace}-{number}") | {"name": f"web{number}"} for number in range(9)]
    create_application(cluster, shop, "shop-c", *elsewhere)
    found = states(appset("tree", "shop", "-n", instance, "-o", "json"))
    assert (found["web-1-a"], found["web8"]) == (("Progressing", None), (None, "absent"))


def test_what_is_forbidden_is_unknown_and_not_gone(appset, cluster, shop, instance):
    grant(cluster, "sets", instance, [reading("argoproj.io", "applicationsets")], instance)
    viewer = ("-n", instance, "--as", instance)
    done = appset("tree", "shop", *viewer, "-o", "json")
    assert states(done)["shop-b"] == (None, "unread")
    assert "Applications are unknown" in done.stderr
    assert json.loads(appset("list", *viewer, "-o", "json").stdout)["items"][0]["applications"] is None

    from_dump = appset("tree", "shop", "-f", "-", "-o", "json", stdin=appset("dump", *viewer).stdout)
    assert states(from_dump) == states(done)
    assert "Applications are unknown" in from_dump.stderr

    grant(cluster, "apps", instance, [reading("argoproj.io", "applications")], instance)
    done = appset("tree", "shop", *viewer, "-o", "json")
    assert states(done)["web"] == (None, "unread")
    assert "kind Deployment are unknown" in done.stderr


def test_list_crosses_namespaces(appset, shop, instance):
    assert instance not in appset("list").stdout
    assert [instance, "shop"] in [line.split()[:2] for line in appset("list", "-A").stdout.splitlines()]


def test_health_finds_types_as_kubectl_does_and_obeys_argocd_cm(appset, cluster, shop, instance, namespace):
    def verdicts(*words):
        done = appset("health", *words, "-o", "json")
        assert done.returncode == 0, done.stderr
        return [(item["name"], item["status"]) for item in json.loads(done.stdout)["items"]]

    assert verdicts("deploy/web", "po/web-1-a", "-n", namespace) == [
        ("web", "Progressing"),
        ("web-1-a", "Progressing"),
    ]
    assert verdicts("replicasets.apps", "-n", namespace) == [("web-1", "Progressing")]
    assert verdicts("-n", instance) == [("shop", "Progressing"), ("shop-a", "Healthy")]
    assert appset("health", "deploy", "nope", "-n", namespace).returncode == 2

    script = {"resource.customizations.health.Secret": "return {status = 'Suspended'}"}
    patch(cluster, f"/api/v1/namespaces/{instance}/configmaps/argocd-cm", {"data": script})
    assert verdicts("secret/paris", "-n", instance) == [("paris", "Suspended")]


@contextmanager
def watching(cluster, programs, *args, terminal):
    """Yields a function that waits for a text in the output, and returns all that came up to it."""
    ours, theirs = pty.openpty() if terminal else os.pipe()
    if terminal:
        termios.tcsetwinsize(theirs, (40, 120))
    command = [programs / "kubectl-appset", "tree", "--watch", *args]
    environment = {**cluster.env, "TERM": "xterm", "NO_COLOR": "1", "LC_ALL": "C"}
    process = subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment)
    os.close(theirs)
    unread = b""

    def until(text):
        nonlocal unread
        deadline = time.monotonic() + 60
        while text.encode() not in unread:
            assert process.poll() is None, unread
            assert time.monotonic() < deadline, unread
            if select.select([ours], [], [], 1)[0]:
                unread += os.read(ours, 65536)
        before, _, unread = unread.partition(text.encode())
        return before.decode()

    try:
        yield until
    finally:
        process.kill()
        process.wait()
        os.close(ours)


@pytest.mark.parametrize("terminal", [True, False])
def test_watch_follows_pods_and_new_applications(cluster, programs, shop, instance, namespace, terminal):
    with watching(cluster, programs, "shop", "-n", instance, terminal=terminal) as until:
        assert "`- Pod/web-1-a" in until("listed, but gone")

        status = {"status": {"containerStatuses": [CRASHING]}}
        patch(cluster, f"/api/v1/namespaces/{namespace}/pods/web-1-a/status", status)
        assert ("\x1b[8A" in until(r"boom\u001b[2J")) == terminal

        second = cluster.create_namespace(f"{namespace}-second")
        create_workload(cluster, second)
        create_application(cluster, shop, "shop-c", web_in(second))
        until("Application/shop-c")
        until("      `- ReplicaSet/web-1")

        assert cluster.request("DELETE", f"{ARGO}/namespaces/{instance}/applicationsets/shop")[0] == 200
        until('there is no ApplicationSet "shop"')
