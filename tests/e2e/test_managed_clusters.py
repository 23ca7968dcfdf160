"""The manifests under what AKS, GKE, EKS and OpenShift are documented to do. None of them is run."""

import json
import uuid

import pytest
import yaml

from guard import ROOT
from installed import CONFIGURATIONS, apply, assert_it_guards, assert_no_drift, helm_install
from installs import CHART, RELEASED, charted, default_chart, entries, helm_template, kustomized, the, tool
from lab import wait_until
from objects import ARGO, application, application_set, grant
from stand_in import FINALIZER, Controller

BASE = ROOT / "manifests/base"
OPENSHIFT = ROOT / "examples/openshift-values.yaml"
HOST_NETWORK = {"hostNetwork": True, "port": 8443, "metricsPort": 8444}
# What the control plane of a private GKE cluster may reach.
GKE_PORTS = {443, 10250}


def run_admissions_enforcer(node):
    """Does to the configurations what AKS does, and returns how many it changed."""
    added = [
        {"key": "control-plane", "operator": "NotIn", "values": ["true"]},
        {"key": "kubernetes.azure.com/managedby", "operator": "NotIn", "values": ["aks"]},
    ]
    changed = 0
    for item in node.cluster.get(CONFIGURATIONS)["items"]:
        if item["metadata"].get("annotations", {}).get("admissions.enforcer/disabled") == "true":
            continue
        patch = [
            {"op": "add", "path": f"/webhooks/{index}/namespaceSelector/matchExpressions/-", "value": term}
            for index in range(len(item["webhooks"]))
            for term in added
        ]
        flags = ("--type=json", "--field-manager=admissionsenforcer", "-p", json.dumps(patch))
        node.cluster.kubectl("patch", item["kind"], "appset-guard", *flags)
        changed += 1
    return changed


def test_on_aks_the_release_conflicts_once_and_the_chart_never_again(node):
    upgrade = f"{tool('helm')} upgrade --install appset-guard -n appset-guard --create-namespace"
    node.shell(f"{upgrade} {RELEASED}")
    node.settle()
    assert run_admissions_enforcer(node) == 2
    assert "admissionsenforcer" in node.shell(f"{upgrade} {CHART}", check=False).stderr

    helm_install(node, "--force-conflicts")
    assert run_admissions_enforcer(node) == 0
    helm_install(node)
    assert "kubernetes.azure.com" not in json.dumps(node.cluster.get(CONFIGURATIONS))
    assert_it_guards(node)


def test_the_base_is_reached_on_private_gke_and_stays_in_sync_on_aks(node):
    node.firewall = GKE_PORTS
    apply(node, BASE)
    assert_it_guards(node)
    assert run_admissions_enforcer(node) == 0
    assert_no_drift(node, f"kubectl kustomize {BASE}")


def test_another_port_is_reached_through_a_firewall_that_allows_only_it(node):
    node.firewall = {9443}
    node.apply(helm_template({"port": 9443, "metricsPort": 9090}).stdout)
    assert_it_guards(node)


def test_nothing_names_a_resource_that_gke_autopilot_refuses():
    refused = {"*", "nodes", "persistentvolumes", "certificatesigningrequests", "tokenreviews"}
    for objects in (default_chart(), kustomized()):
        rules = [rule for entry in entries(objects) for rule in entry["rules"]]
        rules += the("ValidatingAdmissionPolicy", objects)["spec"]["matchConstraints"]["resourceRules"]
        assert not {name.split("/")[0] for rule in rules for name in rule["resources"]} & refused
        assert not [rule for rule in rules if "*" in rule["apiGroups"]]


def try_pod(cluster, namespace, objects):
    pod = {"metadata": {"name": "webhook"}, "spec": the("Deployment", objects)["spec"]["template"]["spec"]}
    return cluster.request("POST", f"/api/v1/namespaces/{namespace}/pods?dryRun=All", pod)


def test_the_component_for_the_hosts_network_lets_its_namespace_admit_the_pods(cluster, namespace):
    def label_as(objects):
        labels = the("Namespace", objects)["metadata"]["labels"]
        cluster.request("PATCH", f"/api/v1/namespaces/{namespace}", {"metadata": {"labels": labels}})

    on_host = kustomized("host-network")
    label_as(kustomized())
    wait_until("Pod Security to refuse", lambda: try_pod(cluster, namespace, on_host)[0] == 403)
    label_as(on_host)
    wait_until("Pod Security to admit", lambda: try_pod(cluster, namespace, on_host)[0] == 201)

    # These keep the scheduler from putting two replicas on a node.
    [container] = try_pod(cluster, namespace, charted(HOST_NETWORK))[1]["spec"]["containers"]
    assert [port["hostPort"] for port in container["ports"]] == [8443, 8444]


@pytest.fixture
def project(cluster):
    """A namespace whose Pods, as under OpenShift's restricted-v2, may name no ID outside its range."""
    name = f"project-{uuid.uuid4().hex[:8]}"
    cluster.create_namespace(name, {"pod-security.kubernetes.io/enforce": "restricted"})
    objects = f"""
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicy
        metadata: {{name: {name}}}
        spec:
          matchConstraints:
            namespaceSelector: {{matchLabels: {{kubernetes.io/metadata.name: {name}}}}}
            resourceRules: [{{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}}]
          validations:
            - expression: >-
                [object.spec.securityContext.?runAsUser, object.spec.securityContext.?fsGroup].all(id,
                !id.hasValue() || (id.value() >= 1000730000 && id.value() < 1000740000))
    """
    policy = yaml.safe_load(objects)
    binding = policy | {"kind": "ValidatingAdmissionPolicyBinding"}
    cluster.apply(policy, binding | {"spec": {"policyName": name, "validationActions": ["Deny"]}})
    yield name
    cluster.kubectl("delete", "validatingadmissionpolicybinding,validatingadmissionpolicy", name)


def test_openshift_admits_the_pods_of_the_example(cluster, project):
    usual = default_chart()
    wait_until("the range", lambda: "1000730000" in try_pod(cluster, project, usual)[1].get("message", ""))
    assert try_pod(cluster, project, charted(yaml.safe_load(OPENSHIFT.read_text())))[0] == 201


@pytest.fixture
def openshift_gitops(node):
    """The namespace of its instance, emptied afterwards so that no later command with -A finds it."""
    name = node.cluster.create_instance("openshift-gitops")
    yield name
    node.clear()
    scope = f"{ARGO}/namespaces/{name}"
    for item in node.cluster.request("GET", f"{scope}/applications")[1]["items"]:
        path = f"{scope}/applications/{item['metadata']['name']}"
        node.cluster.request("PATCH", path, {"metadata": {"finalizers": None}})
    node.cluster.kubectl("delete", "applicationsets,applications,appprojects,configmaps", "--all", "-n", name)


def test_the_operators_accounts_are_known_with_the_example(node, openshift_gitops):
    cluster, name = node.cluster, openshift_gitops
    sets = Controller(cluster, name, f"{name}-applicationset-controller")
    syncs = Controller(cluster, name, f"{name}-argocd-application-controller")
    server = Controller(cluster, name, f"{name}-argocd-server")
    rows = [{"name": f"{number}"} for number in range(12)]
    shop = application_set("shop", name, {"list": {"elements": rows}})
    sets.create(shop, [f"shop-{row['name']}" for row in rows], [FINALIZER])
    for number in range(20):
        cluster.create(sets.applications, application(f"own-{number}", name, finalizers=[FINALIZER]))
    helm_install(node, f"--values {OPENSHIFT}")

    def deleting(path, user):
        return cluster.request("DELETE", path, user=user)[1].get("message", "")

    wait_until("the guard", lambda: "denied" in deleting(f"{sets.sets}/shop?dryRun=All", syncs.user))
    assert "checking" in deleting(f"{sets.applications}/shop-0", sets.user)
    # Any other user's fourth in a minute is refused.
    assert [deleting(f"{sets.applications}/own-{number}", server.user) for number in range(5)] == [""] * 5

    # Only Argo CD's own deletions of claims reach the webhook.
    claims = f"/api/v1/namespaces/{name}/persistentvolumeclaims"
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    cluster.create(claims, {"metadata": {"name": "data"}, "spec": spec})
    grant(cluster, "claims", syncs.user, [{"apiGroups": [""], "resources": ["*"], "verbs": ["delete"]}], name)
    node.cluster.kubectl("scale", "deployment/appset-guard", "--replicas=0", "-n", "appset-guard")
    wait_until(
        "the entry", lambda: "controller-deletion" in deleting(f"{claims}/data?dryRun=All", syncs.user)
    )
