"""Installs the manifests on a node.Node, and checks what an installation does."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import objects
from guard import total
from installs import CHART, tool
from lab import wait_until
from samples import QUIET, application_set, cron_job, three_way_matrix
from traffic import ThroughApiServer, Traffic

SETS = f"{objects.ARGO}/namespaces/argocd/applicationsets"
CONFIGURATIONS = "validatingwebhookconfiguration,mutatingwebhookconfiguration"


def helm_install(node, flags="", namespace="appset-guard", release="appset-guard"):
    node.shell(
        f"{tool('helm')} upgrade --install {release} {CHART} -n {namespace} --create-namespace {flags}"
    )
    node.settle()


def apply(node, folder):
    warnings = node.shell(f"kubectl apply -k {folder}").stderr.splitlines()
    # The Namespace outlives each test, and an earlier one may have made it without `kubectl apply`.
    assert [line for line in warnings if "resource namespaces/appset-guard is missing" not in line] == []
    node.settle()


def refusal(node, item):
    plural = item["kind"].lower() + "s"
    path = (
        SETS
        if plural == "applicationsets"
        else f"/api/v1/namespaces/{item['metadata']['namespace']}/{plural}"
    )
    status, reply = node.cluster.request("POST", f"{path}?dryRun=All", item)
    return reply["message"] if status == 403 else ""


def assert_it_guards(node):
    """Both configurations reach the webhook through its Service, and no right is missing."""
    wait_until("a denial", lambda: "matrix" in refusal(node, application_set("argocd", three_way_matrix())))

    def defaulted():
        path = "/apis/batch/v1/namespaces/default/cronjobs?dryRun=All"
        made = node.cluster.create(path, cron_job("default", {QUIET: "true"}))
        return QUIET in json.dumps(made["spec"])

    wait_until("a default", defaulted)
    assert len(node.pods) == 2
    for pod in node.pods:
        wait_until(
            "five watches", lambda pod=pod: total(pod.get("/metrics"), "appset_guard_watch_current") >= 5
        )


def assert_no_drift(node, source):
    """`source` is a command that prints the manifests. `kubectl diff` fails if an apply would change them."""
    for flags in ("", "--server-side --force-conflicts --field-manager=argocd-controller"):
        done = node.shell(f"{source} | kubectl diff {flags} -f -", check=False)
        assert (done.returncode, done.stdout) == (0, ""), done.stderr


@contextmanager
def steady_traffic(node, fault):
    """No write in it goes unchecked, and no guarded deletion is blocked."""
    node.cluster.create(SETS, objects.application_set("shop", "argocd", {"list": {"elements": []}}))
    statuses, stopping = [], threading.Event()

    def delete():
        while not stopping.wait(0.05):
            statuses.append(node.cluster.request("DELETE", f"{SETS}/shop?dryRun=All"))

    deleter = threading.Thread(target=delete)
    with Traffic(fault, ThroughApiServer(node.cluster, "argocd")) as traffic:
        deleter.start()
        try:
            yield traffic
            traffic.wait_for_verdicts()
        finally:
            stopping.set()
            deleter.join()
    assert (traffic.failed, traffic.wrong) == (0, 0), traffic.mishaps
    assert statuses
    assert [reply for status, reply in statuses if status != 200] == []


def call_old_and_new_replicas(node):
    """Within `steady_traffic`, and while `node.keeps_old_pods` holds a rollout. No call may fail."""

    def reviews_of(pod):
        return total(pod.get("/metrics"), "appset_guard_reviews_total")

    wait_until("old and new replicas", lambda: len(node.ready) == 4)
    before = {pod: reviews_of(pod) for pod in node.ready}

    def all_were_called():
        # The API server keeps 25 idle connections. More calls than that at once make it open others.
        node.tunnel.delay = 0.2
        with ThreadPoolExecutor(40) as pool:
            path = f"{SETS}/shop?dryRun=All"
            replies = list(pool.map(lambda _: node.cluster.request("DELETE", path), range(40)))
        node.tunnel.delay = 0
        assert [reply for status, reply in replies if status != 200] == []
        return all(reviews_of(pod) > count for pod, count in before.items())

    wait_until("calls to each", all_were_called)
