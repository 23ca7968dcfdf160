"""Which writes the rules and conditions in manifests/ send to the webhook."""

import re
from itertools import product

from guard import ROOT, base_manifests, total
from samples import QUIET, WAVE, application, config_map, controlled, cron_job, job, manifest

SECRET_TYPE = "argocd.argoproj.io/secret-type"


def labelled(item, labels):
    item["metadata"]["labels"] = labels
    return item


def secret(namespace, secret_type):
    return labelled(
        manifest("v1", "Secret", namespace, "entry"), {SECRET_TYPE: secret_type} if secret_type else {}
    )


def quiet_pods_only(namespace):
    item = cron_job(namespace)
    item["spec"]["jobTemplate"]["spec"]["template"]["metadata"] = {"annotations": {QUIET: "true"}}
    return item


def swallowed_failures(kubectl):
    """Under failurePolicy Ignore, only the API server's metrics show a broken condition or a failed call."""
    exposition = kubectl("get", "--raw", "/metrics").stdout
    names = ("match_condition_evaluation_errors_total", "webhook_fail_open_count")
    return sum(total(exposition, f"apiserver_admission_{name}") for name in names)


def test_only_objects_with_a_key_of_their_authors_reach_the_webhook(cluster, kubectl, webhook, namespace):
    def annotated(key):
        return config_map(namespace, {key: "1"})

    reaching = [
        annotated(WAVE),
        annotated("link.argocd.argoproj.io/docs"),
        annotated("notifications.argoproj.io/subscribe.slack"),
        annotated("appset-guard.io/ignore"),
        annotated("argocd.argoproj.com/sync-wave"),
        annotated("argo-cd.argoproj.io/sync-wave"),
        annotated("agrocd.argoproj.io/sync-wave"),
        annotated("argocd-argoproj.io/sync-wave"),
        annotated("argoproj.io/sync-wave"),
        labelled(config_map(namespace), {WAVE: "1"}),
        quiet_pods_only(namespace),
        secret(namespace, "cluster"),
        secret(namespace, "clusters"),
    ]
    passing_by = [
        config_map(namespace),
        job(namespace),
        annotated("argocd.argoproj.io/tracking-id"),
        annotated("argocd.argoproj.io/installation-id"),
        annotated("argocd-image-updater.argoproj.io/image-list"),
        annotated("rollout.argoproj.io/revision"),
        annotated("argo-rollouts.argoproj.io/managed-by-rollouts"),
        labelled(config_map(namespace), {"argocd.argoproj.io/instance": "shop"}),
        controlled(annotated(WAVE)),
        config_map("kube-system", {WAVE: "1"}),
        secret(namespace, None),
        secret(namespace, "repository"),
    ]
    failures = swallowed_failures(kubectl)
    for item in reaching + passing_by:
        group = "api" if item["apiVersion"] == "v1" else "apis"
        scope = f"/{group}/{item['apiVersion']}/namespaces/{item['metadata']['namespace']}"
        before = webhook.metric("reviews_total")
        status, _ = cluster.request("POST", f"{scope}/{item['kind'].lower()}s?dryRun=All", item)
        assert status in (201, 403), item
        assert (webhook.metric("reviews_total") > before) == (item in reaching), item
    assert swallowed_failures(kubectl) == failures


def test_an_applications_status_writes_never_reach_the_webhook(cluster, webhook, instance):
    cluster.apply(application(instance))
    path = f"/apis/argoproj.io/v1alpha1/namespaces/{instance}/applications/shop"
    before = webhook.metric("reviews_total")
    assert cluster.request("PATCH", path, {"status": {"health": {"status": "Healthy"}}})[0] == 200
    assert cluster.request("PATCH", path, {"operation": {"sync": {}}})[0] == 200
    assert webhook.metric("reviews_total") == before
    assert cluster.request("PATCH", path, {"spec": {"source": {"path": "other"}}})[0] == 200
    assert webhook.metric("reviews_total") == before + 1


def test_writes_go_through_while_the_webhook_is_down(cluster, webhook, namespace):
    webhook.process.stop()
    assert cluster.apply(config_map(namespace, {WAVE: "1.5"})).stderr == ""


def test_every_entry_leaves_out_our_namespace_and_kube_system():
    entries = [entry for item in base_manifests() for entry in item.get("webhooks", [])]
    left_out = {
        "key": "kubernetes.io/metadata.name",
        "operator": "NotIn",
        "values": ["appset-guard", "kube-system"],
    }
    assert entries
    for entry in entries:
        assert left_out in entry["namespaceSelector"]["matchExpressions"], entry["name"]


def test_validate_lists_the_kinds_that_the_webhook_is_registered_for():
    source = (ROOT / "shared/io/kube/listing.cpp").read_text()
    table = re.search(r"other_kinds\[\] = \{(.*?)\n\};", source, re.DOTALL)[1]
    rows = [re.findall(r'"(.*?)"', row) for row in re.findall(r"\{(.*?)\}", table, re.DOTALL)]
    listed = {(group, plural) for group, *plurals in rows for plural in "".join(plurals).split()}

    entries = {entry["name"]: entry for item in base_manifests() for entry in item.get("webhooks", [])}
    rules = entries["resources.validate.appset-guard.io"]["rules"]
    registered = {pair for rule in rules for pair in product(rule["apiGroups"], rule["resources"])}
    # GKE Autopilot lets no webhook name PersistentVolumes.
    assert listed == registered | {("", "persistentvolumes")}
