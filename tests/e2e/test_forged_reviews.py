"""On a default install, only the API server's reviews are answered."""

import copy
import http.client
import json
import re
import ssl
import time
import uuid
from contextlib import closing

import pytest

from guard import ROOT
from installed import SETS, call_old_and_new_replicas, steady_traffic
from installs import CHART, helm_template, tool, write_overlay
from lab import wait_until
from objects import application_set, cluster_secret
from samples import WAVE, config_map
from self_managed import CONFIGURATIONS
from stand_in import Controller
from traffic import TRACER

PUBLIC = ("/validate", "/mutate", "/mutate/ignore-resource-updates")
REFUSED = (403, "only the API server may send reviews\n")
SECRET = r"private-[0-9a-f]{32}"
QUICK = {"extraArgs": ["--private-path-lifetime=6s"]}
# As a release without private entries: it answers on the public paths alone, and has no right to more.
EARLIER = {"privateEntries": False}


def post(pod, path, review):
    """As any Pod can: with no credentials, and no care for the server's."""
    trust = ssl.create_default_context()
    trust.check_hostname, trust.verify_mode = False, ssl.CERT_NONE
    with closing(http.client.HTTPSConnection("127.0.0.1", pod.ports["https"], context=trust)) as connection:
        connection.request("POST", path, json.dumps(review), {"Content-Type": "application/json"})
        reply = connection.getresponse()
        return reply.status, reply.read().decode()


def forged(operation, item, user="admin"):
    request = {"uid": "forged", "operation": operation, "namespace": "argocd", "userInfo": {"username": user}}
    request["oldObject" if operation == "DELETE" else "object"] = item
    return {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}


def shop(count=6):
    return application_set("shop", "argocd", {"list": {"elements": [{"name": f"{n}"} for n in range(count)]}})


def live_entries(node):
    found = (node.cluster.request("GET", path)[1] for path in CONFIGURATIONS)
    return {entry["name"]: entry for item in found for entry in item.get("webhooks", [])}


def private_path(node, entry):
    found = live_entries(node).get(f"private.{entry}.validate.appset-guard.io")
    return found and found["clientConfig"]["service"]["path"]


def is_closed(node):
    return all(post(pod, path, forged("CREATE", shop())) == REFUSED for pod in node.pods for path in PUBLIC)


def wait_until_guarding(node):
    wait_until("private entries", lambda: node.metric("private_entries") == 2 * len(node.pods))
    faulty = config_map("default", {WAVE: "1.5"})
    path = "/api/v1/namespaces/default/configmaps?dryRun=All"
    wait_until("a denial", lambda: node.cluster.request("POST", path, faulty)[0] == 403)


@pytest.fixture
def controller(node):
    """Under a name of its own, since its Role outlasts the test."""
    return Controller(node.cluster, "argocd", f"{uuid.uuid4().hex[:8]}-applicationset-controller")


@pytest.mark.parametrize("source", ["base", "chart"])
def test_a_forged_review_learns_nothing_and_changes_nothing(node, controller, source):
    cluster = node.cluster
    controller.create(shop(), [f"shop-{n}" for n in range(6)])
    cluster.apply(cluster_secret("east", "argocd", env="prod"))
    events = "/api/v1/namespaces/argocd/events"
    cluster.request("DELETE", events)
    base = cluster.kubectl("kustomize", ROOT / "manifests/base")
    node.apply((base if source == "base" else helm_template({})).stdout)

    live_set = cluster.request("GET", f"{SETS}/shop")[1]
    prying = application_set("prying", "argocd", {"clusters": {}})
    prying["spec"]["template"]["metadata"]["name"] = "NOT A NAME {{name}}"
    # A warning becomes an Event on the object that the review names.
    misspelt = copy.deepcopy(live_set)
    misspelt["metadata"]["annotations"] = {TRACER: "1"}
    reviews = {
        "argocd": forged("CREATE", prying),
        "warned": forged("CREATE", misspelt),
        "set-deletion": forged("DELETE", live_set),
        "controller-deletion": forged("DELETE", controller.items()[0], controller.user),
    }
    guesses = (*PUBLIC, "/validate/", f"/validate/private-{'0' * 32}")
    # As many attempts, over as long, as end the check of a deletion.
    for _ in range(4):
        for pod in node.pods:
            assert {post(pod, path, review) for path in guesses for review in reviews.values()} == {REFUSED}
        time.sleep(0.8)

    for name in ("reviews_total", "findings_total", "deletion_refusals_total", "events_total"):
        assert node.metric(name) == 0, name
    assert cluster.request("GET", events)[1]["items"] == []
    assert not any('"forged"' in pod.process.output() for pod in node.pods)
    status, reply = cluster.request("DELETE", f"{controller.applications}/shop-0", user=controller.user)
    assert (status, "checking" in reply["message"]) == (403, True), reply

    # An entry's path is good for no other entry's reviews.
    pod = node.pods[0]
    for entry, other in (("set-deletion", "controller-deletion"), ("set-deletion", "argocd")):
        assert post(pod, private_path(node, entry), reviews[other]) == REFUSED
    assert post(pod, private_path(node, "controller-deletion"), reviews["set-deletion"]) == REFUSED

    # It was the path alone that they lacked.
    def answer(entry):
        return post(pod, private_path(node, entry), reviews[entry])[1]

    assert "shop-5" in answer("set-deletion")
    assert "east" in answer("argocd")
    wait_until("the check to end", lambda: '"allowed":true' in answer("controller-deletion"))
    assert post(pod, private_path(node, "argocd"), reviews["warned"])[0] == 200
    wait_until("an Event", lambda: cluster.request("GET", events)[1]["items"])


@pytest.mark.parametrize("how", ["client-side", "server-side", "helm"])
def test_applying_again_keeps_it_closed_with_no_drift(node, tmp_path, how):
    manifests = tmp_path / "all.yaml"
    flags = "--server-side" * (how != "client-side")

    def install(values):
        manifests.write_text(helm_template(values).stdout)
        if how == "helm":
            (tmp_path / "values.json").write_text(json.dumps(values))
            command = f"{tool('helm')} upgrade --install appset-guard {CHART} -f {tmp_path / 'values.json'}"
            node.shell(f"{command} -n appset-guard --create-namespace")
            node.settle()
        else:
            node.apply(manifests.read_text(), *flags.split())

    def drift():
        manager = "--field-manager=helm" * (how == "helm")
        done = node.shell(f"kubectl diff {flags} {manager} -f {manifests}", check=False)
        assert done.returncode in (0, 1), done.stderr
        return re.findall(r"(?m)^[+-] (?!.*meta\.helm\.sh|\s*annotations:|\s*generation:).*", done.stdout)

    install({})
    wait_until_guarding(node)
    with steady_traffic(node, f"applying again, {how}"):
        install({})
        assert is_closed(node)
        # The two reads of a diff may have a rotation between them.
        assert not (drift() and drift())

        install({"extraResources": [{"apiGroups": ["example.com"], "resources": ["widgets"]}]})
        name = "private.resources.validate.appset-guard.io"
        wait_until("the new rule", lambda: "widgets" in json.dumps(live_entries(node)[name]))
        assert is_closed(node)
        assert not (drift() and drift())
    # Once for each configuration: no apply took them out.
    assert sum(pod.process.output().count("added private entries") for pod in node.pods) == 2


def test_a_rolling_upgrade_and_a_rollback_block_no_write(node):
    def start_rollout(values):
        node.keeps_old_pods = True
        node.cluster.kubectl("apply", "-f", "-", stdin=helm_template(values).stdout)
        call_old_and_new_replicas(node)
        assert not private_path(node, "argocd")
        node.keeps_old_pods = False
        node.settle()

    node.drains = True
    node.apply(helm_template(EARLIER).stdout)
    before = live_entries(node)
    with steady_traffic(node, "an upgrade to private entries, and a rollback"):
        start_rollout(QUICK)
        wait_until("the public paths to close", lambda: is_closed(node))
        start_rollout(EARLIER)
    assert live_entries(node) == before


def test_paths_rotate_with_no_failed_call_and_are_never_shown(node):
    node.apply(helm_template({"extraArgs": [*QUICK["extraArgs"], "--log-level=debug"]}).stdout)
    wait_until_guarding(node)
    with steady_traffic(node, "rotation of private paths"):
        for _ in range(2):
            path = private_path(node, "argocd")
            assert post(node.pods[0], path, forged("CREATE", shop()))[0] == 200
            wait_until(
                "the path to expire",
                lambda path=path: (
                    {post(pod, path, forged("CREATE", shop())) for pod in node.pods} == {REFUSED}
                ),
            )
    shown = [text for pod in node.pods for text in (pod.process.output(), pod.get("/metrics"))]
    assert not re.search(SECRET, "".join(shown))


def test_a_path_that_an_outage_gave_away_is_soon_useless(node, controller):
    text = helm_template({}).stdout
    controller.create(shop(1), ["shop-0"])
    node.apply(text)
    wait_until_guarding(node)
    node.apply(text.replace("replicas: 2", "replicas: 0"))

    # Argo CD's controller copies the API server's message into the set's status.
    [leaked] = set(re.findall(f"/validate/{SECRET}", controller.run_pass("shop", [])))
    # So does the plugin's own probe, if its entry fails closed.
    closed = {"webhooks": [{"name": "private.argocd.validate.appset-guard.io", "failurePolicy": "Fail"}]}
    node.cluster.kubectl("patch", "validatingwebhookconfiguration/appset-guard", "-p", json.dumps(closed))
    wait_until(
        "a failed call", lambda: "/private-" in node.shell("kubectl appset version", check=False).stdout
    )
    for command in ("dump -A", "doctor -A", "doctor -A -o json", "version", "tree shop", "tree shop -o json"):
        done = node.shell(f"kubectl appset {command}", check=False)
        assert done.stdout, done.stderr
        assert not re.search(SECRET, done.stdout + done.stderr), command

    node.apply(text)
    review = forged("DELETE", controller.items()[0], controller.user)
    wait_until("the path to expire", lambda: {post(pod, leaked, review) for pod in node.pods} == {REFUSED})


def test_a_supplied_certificate_is_as_closed_and_survives_a_replace(node, tmp_path):
    write_overlay(tmp_path, resources=["manifests/own-certificate"])
    node.shell("appset-guard certs --out manifests/own-certificate/tls", cwd=tmp_path)
    text = node.cluster.kubectl("kustomize", tmp_path).stdout
    node.apply(text)
    wait_until_guarding(node)
    assert is_closed(node)

    configurations = [each for each in text.split("\n---\n") if "WebhookConfiguration\n" in each]
    node.cluster.kubectl("replace", "-f", "-", stdin="\n---\n".join(configurations))
    wait_until("the private entries", lambda: is_closed(node) and private_path(node, "argocd"))
    wait_until_guarding(node)


def test_without_the_right_to_patch_it_still_guards_and_says_that_it_is_open(node, tmp_path):
    reading = [{"op": "replace", "path": "/rules/0/verbs", "value": ["get", "list", "watch"]}]
    patch = {"target": {"kind": "ClusterRole", "name": "appset-guard-entries"}, "patch": json.dumps(reading)}
    write_overlay(tmp_path, resources=["manifests/own-certificate"], patches=[patch])
    node.shell("appset-guard certs --out manifests/own-certificate/tls", cwd=tmp_path)
    node.apply(node.cluster.kubectl("kustomize", tmp_path).stdout)
    with steady_traffic(node, "no right to add private entries"):
        node.pods[0].process.wait_for_output("cannot keep the private entries")
    assert 'appset_guard_private_entries{kind="ValidatingWebhookConfiguration"} 0' in node.pods[0].get(
        "/metrics"
    )
