"""The chart and the kustomizations, installed unchanged, with the webhook under their ServiceAccount."""

import copy
import json
import re

import pytest

from guard import ROOT, total
from installed import CONFIGURATIONS, SETS, apply, assert_it_guards, assert_no_drift, helm_install, refusal
from installs import CHART, charted, default_chart, helm_template, the, write_overlay
from lab import wait_until
from objects import cluster_secret
from samples import WAVE, application_set, config_map, three_way_matrix
from stand_in import Controller


def complaints(node):
    lines = [json.loads(line) for pod in node.pods for line in pod.process.output().splitlines()]
    return [line for line in lines if line["level"] != "info" or line.get("state") == "forbidden"]


def rights(node, namespace):
    """What the webhook's token may do in a namespace, beyond what any ServiceAccount's may."""
    ours = node.pods[0].namespace

    def of(account):
        path = "/apis/authorization.k8s.io/v1/selfsubjectrulesreviews"
        user = f"system:serviceaccount:{ours}:{account}"
        _, review = node.cluster.request("POST", path, {"spec": {"namespace": namespace}}, user)
        return {
            (verb, resource, name)
            for rule in review["status"]["resourceRules"]
            for verb in rule["verbs"]
            for resource in rule["resources"]
            for name in rule.get("resourceNames", [""])
        }

    return of("appset-guard") - of("nobody")


def may(verbs, resources, names=""):
    return {(v, r, n) for v in verbs.split() for r in resources.split() for n in names.split() or [""]}


EVERYWHERE = (
    may("list watch", "applicationsets applications")
    | may("create patch", "events")
    | may("patch", "applications")
)
BUNDLES = may("get list watch patch", CONFIGURATIONS.replace(",", "s ") + "s", "appset-guard")
SETTINGS = (
    may("list watch", "appprojects")
    | may("list watch", "configmaps", "argocd-cm argocd-cmd-params-cm")
    | may("get", "deployments", "argocd-applicationset-controller")
)
ROLLOUT = may("get list watch", "deployments", "appset-guard")
OWN_SECRET = may("create", "secrets") | may("get list watch update", "secrets", "appset-guard-certificates")


def test_the_chart_installs_under_any_name_upgrades_and_uninstalls(node):
    helm_install(node, "--wait", "platform", "guard")
    assert_it_guards(node)
    assert refusal(node, config_map("default", {WAVE: "1.5"}))
    assert not refusal(node, config_map("platform", {WAVE: "1.5"}))
    assert complaints(node) == []

    def bundles():
        items = node.cluster.get(CONFIGURATIONS)["items"]
        return {entry["clientConfig"].get("caBundle") for item in items for entry in item["webhooks"]}

    [bundle] = bundles()
    helm_install(node, "--set mode=warn --set requeue=true", "platform", "guard")
    assert bundles() == {bundle}
    warned = wait_until("a warning", lambda: node.cluster.apply(config_map("default", {WAVE: "1.5"})).stderr)
    assert "would be denied" in warned

    wait_until("an Event", lambda: node.metric("events_total", result="written"))
    wait_until("a holder of the Lease", lambda: node.metric("requeue_leader"))
    assert complaints(node) == []

    second = node.shell(f"helm install second {CHART} -n default", check=False)
    assert "cannot be imported into the current release" in second.stderr
    node.shell("helm uninstall guard -n platform")
    assert node.cluster.get(CONFIGURATIONS)["items"] == []


def test_the_base_installs_with_the_least_rights_and_does_not_drift(node):
    apply(node, ROOT / "manifests/base")
    assert_it_guards(node)
    assert complaints(node) == []
    assert_no_drift(node, f"kubectl kustomize {ROOT / 'manifests/base'}")

    assert rights(node, "default") == EVERYWHERE | BUNDLES
    assert rights(node, "argocd") == EVERYWHERE | BUNDLES | SETTINGS | may("list watch", "secrets")
    assert rights(node, "appset-guard") == EVERYWHERE | BUNDLES | OWN_SECRET | ROLLOUT
    as_webhook = ("--kubeconfig", node.pods[0].kubeconfig)
    for words in ("secrets -A", "secrets -n appset-guard", "configmaps -n argocd"):
        assert "Forbidden" in node.cluster.kubectl("get", *words.split(), *as_webhook, check=False).stderr


@pytest.mark.parametrize("source", ["base", "chart"])
def test_applying_again_changes_nothing_and_may_move_to_the_server_side(node, source):
    widgets = {"extraResources": [{"apiGroups": ["example.com"], "resources": ["widgets"]}]}
    base = node.cluster.kubectl("kustomize", ROOT / "manifests/base")
    text = (base if source == "base" else helm_template(widgets)).stdout
    node.apply(text)

    again = node.cluster.apply(text).stdout.splitlines()
    # kubectl sends a disruption budget's selector every time, and the order of a list that we added to.
    assert [
        line for line in again if not re.search("unchanged|poddisruptionbudget|webhookconfiguration", line)
    ] == []
    assert node.cluster.kubectl("apply", "--server-side", "-f", "-", stdin=text).stderr == ""


def test_a_renamed_controllers_deletions_wait_while_the_webhook_is_down(node):
    usual = Controller(node.cluster, "argocd")
    renamed = Controller(node.cluster, "argocd", account="fleet-manager")
    usual.create(application_set("argocd"), ["shop"])
    chart = charted({"argocd": {"controllerUserSuffix": ":fleet-manager"}})
    node.cluster.apply(the("ValidatingWebhookConfiguration", chart))

    def deleting(controller):
        path = f"{controller.applications}/shop?dryRun=All"
        return node.cluster.request("DELETE", path, user=controller.user)

    wait_until("a failed call", lambda: "controller-deletion" in deleting(renamed)[1].get("message", ""))
    assert deleting(usual)[0] == 200


def test_the_rendered_chart_does_not_drift_as_argo_cd_applies_it(node, tmp_path):
    (tmp_path / "all.yaml").write_text(helm_template({}).stdout)
    node.apply((tmp_path / "all.yaml").read_text(), "--server-side", "--field-manager=argocd-controller")
    assert_it_guards(node)
    assert_no_drift(node, f"cat {tmp_path / 'all.yaml'}")


def test_a_supplied_certificate_needs_no_right_to_any_secret(node, tmp_path):
    write_overlay(tmp_path, "no-cluster-secrets", "public-entries", resources=["manifests/own-certificate"])
    node.shell("appset-guard certs --out manifests/own-certificate/tls", cwd=tmp_path)
    apply(node, tmp_path)
    wait_until("a denial", lambda: refusal(node, application_set("argocd", three_way_matrix())))
    assert rights(node, "appset-guard") == EVERYWHERE
    assert rights(node, "argocd") == EVERYWHERE | SETTINGS

    node.cluster.apply(cluster_secret("east", "argocd"))
    everywhere = application_set("argocd", {"clusters": {}})
    everywhere["spec"]["template"]["metadata"]["name"] = "shop-{{ .name }}"
    assert not refusal(node, everywhere)


def test_probes_pass_while_client_certificates_are_required(node):
    values = {"replicas": 1, "clientCertificates": {"ca": node.cluster.authority.certificate.read_text()}}
    node.apply(helm_template(values).stdout)
    wait_until(
        "the API server, which has no certificate, to be turned away",
        lambda: (
            not refusal(node, config_map("default", {WAVE: "1.5"}))
            and node.metric("connection_errors_total", cause="handshake")
        ),
    )
    assert node.metric("reviews_total") == 0


@pytest.mark.parametrize(("mode", "waits"), [("enforce", True), ("audit", False)])
def test_an_installation_whose_pods_never_start_blocks_only_guarded_deletions(node, mode, waits):
    text = helm_template({"mode": mode}).stdout
    node.apply(text.replace("replicas: 2", "replicas: 0"))
    node.cluster.create(SETS, application_set("argocd"))

    def calls():
        exposition = node.cluster.kubectl("get", "--raw", "/metrics").stdout
        name = "set-deletion.validate.appset-guard.io"
        return total(exposition, "apiserver_admission_webhook_request_total", name=name)

    def deletion():
        return node.cluster.request("DELETE", f"{SETS}/shop?dryRun=All")[0]

    before = calls()
    wait_until("the entries to be in force", lambda: deletion() and calls() > before)
    assert deletion() == (500 if waits else 200)
    assert not refusal(node, config_map("default", {WAVE: "1.5"}))
    node.cluster.kubectl("delete", "-f", "-", stdin=text)
    wait_until("the deletion to pass", lambda: deletion() == 200)


def test_the_pods_meet_the_restricted_standard(cluster, namespace):
    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    cluster.request("PATCH", f"/api/v1/namespaces/{namespace}", {"metadata": {"labels": labels}})

    def admitted(spec):
        pod = {"metadata": {"name": "webhook"}, "spec": spec}
        return cluster.request("POST", f"/api/v1/namespaces/{namespace}/pods?dryRun=All", pod)[0] == 201

    spec = the("Deployment", default_chart())["spec"]["template"]["spec"]
    lax = copy.deepcopy(spec)
    del lax["containers"][0]["securityContext"]
    wait_until("Pod Security to be in force", lambda: not admitted(lax))
    assert admitted(spec)
