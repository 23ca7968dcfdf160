"""The chart and the kustomizations render the same objects, and the chart refuses bad values."""

import copy
import json

import pytest
import yaml

from guard import ROOT
from installs import (
    CHART,
    charted,
    container,
    copy_manifests,
    default_chart,
    entries,
    helm_template,
    kustomize,
    kustomized,
    options,
    the,
    tool,
)
from lab import run

PEM = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"

COMPONENTS = {
    "audit": {"mode": "audit"},
    "warn": {"mode": "warn"},
    "fail-open": {"failClosed": False},
    "no-marks": {"marks": False},
    "requeue": {"requeue": True},
    "public-entries": {"privateEntries": False},
    "cert-manager": {"certificates": {"source": "cert-manager"}},
    "client-certificates": {"clientCertificates": {"ca": PEM}},
    "no-cluster-secrets": {"argocd": {"readClusterSecrets": False}},
    "discover-instances": {"argocd": {"discover": True}},
    "service-monitor": {"serviceMonitor": {"enabled": True}},
    "alerts": {"alerts": {"enabled": True}},
    "dashboard": {"dashboard": {"enabled": True}},
    "host-network": {"hostNetwork": True, "port": 8443, "metricsPort": 8444},
    "assigned-ids": {"podSecurityContext": dict.fromkeys(("runAsUser", "runAsGroup", "fsGroup"))},
}
TOGETHER = (
    "warn",
    "requeue",
    "cert-manager",
    "client-certificates",
    "service-monitor",
    "alerts",
    "dashboard",
)


def values_for(components):
    values = {}
    for name in components:
        for key, value in COMPONENTS[name].items():
            values[key] = values.get(key, {}) | value if isinstance(value, dict) else value
    return values


def comparable(objects):
    """Less what must differ: Helm's labels, the Namespace that Helm makes itself, and what users supply."""
    objects = copy.deepcopy(objects)
    container(objects)["args"].sort()
    the("ValidatingWebhookConfiguration", objects)["webhooks"].sort(key=lambda entry: entry["name"])
    for item in objects.values():
        for label in ("instance", "managed-by"):
            item["metadata"].get("labels", {}).pop(f"app.kubernetes.io/{label}", None)
    return {
        key: item
        for key, item in objects.items()
        if key[0] not in ("Namespace", "Secret") and key[2] != "appset-guard-client-ca"
    }


def assert_same(chart, overlay):
    chart, overlay = comparable(chart), comparable(overlay)
    assert sorted(chart) == sorted(overlay)
    for key in chart:
        assert yaml.dump(chart[key], Dumper=yaml.CDumper) == yaml.dump(overlay[key], Dumper=yaml.CDumper)


@pytest.mark.parametrize(
    "components",
    [(), *((name,) for name in COMPONENTS), (*TOGETHER, "discover-instances", "no-cluster-secrets")],
    ids=lambda names: "+".join(names) or "base",
)
def test_values_and_components_give_the_same_objects(components):
    assert_same(charted(values_for(components)), kustomized(*components))


def test_every_component_has_its_values():
    files = (ROOT / "manifests").glob("*/kustomization.yaml")
    components = {file.parent.name for file in files if "kind: Component" in file.read_text()}
    assert components == {*COMPONENTS, "supplied-certificate"}


def test_a_supplied_certificate_gives_the_same_objects(programs, tmp_path):
    copy_manifests(tmp_path)
    overlay = tmp_path / "manifests/own-certificate"
    run(programs / "appset-guard", "certs", "--out", overlay / "tls")
    values = {"certificates": {"source": "supplied", "ca": (overlay / "tls/ca.crt").read_text()}}
    built = kustomize(overlay)
    for entry in entries(built):
        entry["clientConfig"]["caBundle"] = "".join(entry["clientConfig"]["caBundle"].split())
    assert_same(charted(values), built)


@pytest.mark.parametrize(
    "components", [(), ("host-network", "public-entries", "discover-instances")], ids=len
)
def test_options_and_values_give_the_same_objects(components):
    chosen = {"port": 9443, "previousPort": 10250, "metricsPort": 9090, "requestMemoryMiB": 512}
    overlay = kustomized(*components, patches=[options(**chosen)], transformers=["manifests/options"])
    chart = charted(values_for(components) | chosen)
    assert_same(chart, overlay)

    assert {"--listen=:9443", "--metrics-listen=:9090"} < set(container(chart)["args"])
    ports = {port["name"]: port["containerPort"] for port in container(chart)["ports"]}
    assert [ports[port["targetPort"]] for port in the("Service", chart)["spec"]["ports"]] == [9443, 9090]
    rules = the("NetworkPolicy", chart)["spec"]["ingress"]
    assert [[each["port"] for each in rule["ports"]] for rule in rules] == [[9443, 10250], [9090]]


def patch_of_arguments(operation, index, value):
    path = f"/spec/template/spec/containers/0/args/{index}"
    return {
        "target": {"kind": "Deployment"},
        "patch": json.dumps([{"op": operation, "path": path, "value": value}]),
    }


def test_the_option_for_argo_cds_namespace_leaves_another_instances_flag():
    patches = [
        options(argocdNamespace="gitops"),
        patch_of_arguments("add", "-", "--argocd-namespace=argocd-2"),
    ]
    overlay = kustomized(patches=patches, transformers=["manifests/argocd-namespace"])
    assert [word.split("=")[1] for word in container(overlay)["args"] if "namespace" in word] == [
        "gitops",
        "argocd-2",
    ]
    assert {key[1] for key in overlay if key[0] == "Role"} == {"gitops", "appset-guard"}


BY_OPTION = (options(argocdNamespace="gitops"), ["argocd-namespace", "namespaces"])
AS_RELEASED = (patch_of_arguments("replace", 6, "--argocd-namespace=gitops"), ["namespaces"])


@pytest.mark.parametrize(
    ("components", "patch", "transformers"),
    [((), *BY_OPTION), (TOGETHER, *BY_OPTION), ((), *AS_RELEASED)],
    ids=["base", "components", "as-released"],
)
def test_other_namespaces_give_the_same_objects(components, patch, transformers):
    folders = [f"manifests/{name}" for name in transformers]
    overlay = kustomized(*components, namespace="platform", patches=[patch], transformers=folders)
    chart = charted(values_for(components) | {"argocd": {"namespaces": ["gitops"]}}, "platform", "guard")
    assert_same(chart, overlay)
    for entry in entries(chart):
        assert entry["clientConfig"]["service"]["namespace"] == "platform"
        assert entry["namespaceSelector"]["matchExpressions"][0]["values"] == ["platform", "kube-system"]


def test_only_three_entries_fail_closed_and_only_in_enforce_mode():
    def closed(objects):
        return {entry["name"].split(".")[0] for entry in entries(objects) if entry["failurePolicy"] == "Fail"}

    assert closed(default_chart()) == {"set-deletion", "crd-deletion", "controller-deletion"}
    assert closed(charted({"mode": "audit"})) == set()


def test_private_entries_stay_on_when_the_value_is_absent():
    assert "--private-entries" in container(charted({"privateEntries": None}))["args"]


def test_annotations_reach_both_configurations_and_may_take_back_the_opt_out():
    opt_out = "admissions.enforcer/disabled"
    for given, expected in (
        ({"team": "platform"}, {"team": "platform", opt_out: "true"}),
        ({opt_out: "false"}, {opt_out: "false"}),
        ({opt_out: None}, {}),
    ):
        objects = charted({"webhookAnnotations": given})
        for kind in ("Validating", "Mutating"):
            assert the(f"{kind}WebhookConfiguration", objects)["metadata"]["annotations"] == expected


def test_an_only_replica_on_the_hosts_network_stays_until_another_is_ready():
    deployment = the("Deployment", charted(COMPONENTS["host-network"] | {"replicas": 1}))
    assert deployment["spec"]["strategy"]["rollingUpdate"] == {"maxUnavailable": 0}


def test_nothing_is_rendered_that_argo_cd_would_see_drift():
    everything = helm_template(values_for(TOGETHER)).stdout + helm_template({}).stdout
    assert "caBundle:" not in everything
    assert "helm.sh/hook" not in everything
    assert everything == helm_template(values_for(TOGETHER)).stdout + helm_template({}).stdout
    assert not [file for file in (CHART / "templates").iterdir() if "lookup" in file.read_text()]


def test_the_remaining_values_reach_their_fields():
    peers = [[{"ipBlock": {"cidr": f"192.0.2.{number}/32"}}] for number in range(3)]
    placement = {
        "priorityClassName": "high",
        "tolerations": [{"operator": "Exists"}],
        "affinity": {"nodeAffinity": {}},
    }
    digest = "sha256:" + "0" * 64
    objects = charted(
        placement
        | {
            "argocd": {"namespaces": ["east", "123"]},
            "excludedNamespaces": ["sandbox"],
            "extraResources": [{"apiGroups": ["example.com"], "resources": ["widgets"]}],
            "certificates": {
                "source": "cert-manager",
                "issuerRef": {"kind": "ClusterIssuer", "name": "ours"},
            },
            "clientCertificates": {"ca": PEM, "names": ["api: server"]},
            "networkPolicy": dict(zip(("webhookFrom", "metricsFrom", "egressTo"), peers, strict=True)),
            "alerts": {"enabled": True, "labels": {"release": "prometheus"}},
            "image": {"repository": "mirror/guard", "tag": "next", "digest": digest, "pullSecrets": ["pull"]},
            "extraArgs": ["--log-level=debug"],
            "podLabels": {"team": "platform", "app.kubernetes.io/name": "other"},
            "podAnnotations": {"note": "1"},
            "podSecurityContext": {"runAsUser": None, "runAsGroup": None, "fsGroup": None},
            "replicas": 3,
            "requestMemoryMiB": 512,
        }
    )
    deployment = the("Deployment", objects)["spec"]
    pod = deployment["template"]["spec"]
    assert deployment["replicas"] == 3
    assert deployment["template"]["metadata"] == {
        "labels": {"team": "platform", "app.kubernetes.io/name": "appset-guard"},
        "annotations": {"note": "1"},
    }
    assert pod.items() >= (placement | {"imagePullSecrets": [{"name": "pull"}]}).items()
    assert set(pod["securityContext"]) == {"runAsNonRoot", "seccompProfile"}
    assert container(objects)["image"] == f"mirror/guard:next@{digest}"
    assert set(container(objects)["args"]) >= {
        *("--argocd-namespace=east", "--argocd-namespace=123"),
        *("--client-name=api: server", "--log-level=debug", "--request-memory-mib=512"),
    }
    assert {key[1] for key in objects if key[0] == "Role"} == {"east", "123", "appset-guard"}
    assert objects["ConfigMap", "appset-guard", "appset-guard-client-ca"]["data"] == {"ca.crt": PEM}
    assert the("Certificate", objects)["spec"]["issuerRef"] == {"kind": "ClusterIssuer", "name": "ours"}
    assert the("PrometheusRule", objects)["metadata"]["labels"]["release"] == "prometheus"
    network = the("NetworkPolicy", objects)["spec"]
    assert [*(rule["from"] for rule in network["ingress"]), network["egress"][0]["to"]] == peers
    assert all(
        "sandbox" in each["namespaceSelector"]["matchExpressions"][0]["values"] for each in entries(objects)
    )
    assert [each["name"] for each in entries(objects) if each["rules"][-1]["resources"] == ["widgets"]] == [
        "resources.validate.appset-guard.io"
    ]
    assert "NetworkPolicy" not in {key[0] for key in charted({"networkPolicy": {"enabled": False}})}


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({"mode": "enforcing"}, "mode"),
        ({"replicaCount": 3}, "replicaCount"),
        ({"argocd": {"namespace": "gitops"}}, "namespace"),
        ({"argocd": {"namespaces": []}}, "name a namespace"),
        ({"argocd": {"namespaces": ["appset-guard"]}}, "leaves out its own namespace"),
        ({"excludedNamespaces": ["argocd"]}, "the webhook leaves it out"),
        ({"policy": "policy.yaml"}, "policy"),
        ({"certificates": {"source": "supplied"}}, "go together"),
        ({"certificates": {"ca": PEM}}, "go together"),
        ({"certificates": {"issuerRef": {"name": "ours"}}}, "needs certificates.source=cert-manager"),
        ({"clientCertificates": {"ca": PEM + "-----BEGIN PRIVATE KEY-----"}}, "clientCertificates"),
        ({"clientCertificates": {"names": ["api"]}}, "needs clientCertificates.ca"),
        ({"networkPolicy": {"webhookFrom": [{"ipBlock": {"cidr": "192.0.2.1"}}]}}, "cidr"),
        ({"port": 70000}, "port"),
        ({"port": 8080}, "metricsPort must differ"),
        ({"hostNetwork": True}, "the kubelet's"),
        ({"hostNetwork": True, "port": 443}, "below 1024"),
        (
            {"hostNetwork": True, "port": 8443, "networkPolicy": {"egressTo": [{"podSelector": {}}]}},
            "firewall",
        ),
        ({"requestMemoryMiB": 1000}, "at least 1256Mi"),
        ({"resources": {"limits": {"memory": "0.25Gi"}}}, "at least 512Mi"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_bad_values_are_refused(values, complaint):
    done = helm_template(values, check=False)
    assert done.returncode == 1
    assert complaint in done.stderr


def test_the_chart_passes_lint_and_has_the_programs_version(programs):
    run(tool("helm"), "lint", "--strict", "--kube-version=1.34.0", CHART)
    version = run(programs / "appset-guard", "--version").stdout.split()[-1]
    chart = yaml.safe_load((CHART / "Chart.yaml").read_text())
    assert chart["version"] == chart["appVersion"] == version
    assert container(default_chart())["image"] == f"appset-guard:{version}"
