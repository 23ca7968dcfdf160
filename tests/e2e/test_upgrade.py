"""Upgrades of the released chart, which `released/` holds. Today's program stands in for the released one."""

import pytest
import yaml

from guard import ROOT
from installed import CONFIGURATIONS, assert_it_guards, call_old_and_new_replicas, steady_traffic
from installs import CHART, RELEASED, helm_template, tool
from lab import wait_until

SECRET = ("secret", "appset-guard-certificates", "-n", "appset-guard")
HELM = "helm upgrade --install appset-guard -n appset-guard"
INSTALL_AND_UPGRADE = {
    "helm": (f"{HELM} {RELEASED}", f"{HELM} {CHART} --reuse-values"),
    "kubectl": (f"kubectl apply -f {RELEASED}/templates", f"kubectl apply -k {ROOT / 'manifests/base'}"),
}


@pytest.fixture
def certificates(node, tmp_path):
    """The Secret as the release left it."""
    node.shell(f"appset-guard certs --out {tmp_path}")
    secret = yaml.safe_load((RELEASED.parent / "certificates.yaml").read_text())
    secret["stringData"] |= {name: (tmp_path / name).read_text() for name in ("ca.crt", "ca.key")}
    node.cluster.request("POST", "/api/v1/namespaces", {"metadata": {"name": "appset-guard"}})
    return node.cluster.create("/api/v1/namespaces/appset-guard/secrets", secret)


def ports(node):
    return {pod.declared_ports["https"] for pod in node.ready}


@pytest.mark.parametrize("how", INSTALL_AND_UPGRADE)
def test_an_upgrade_under_traffic_blocks_no_write_and_keeps_the_certificates(node, certificates, how):
    tool("helm")
    install, upgrade = INSTALL_AND_UPGRADE[how]
    node.shell(install)
    node.settle()
    assert_it_guards(node)

    node.drains = node.keeps_old_pods = True
    with steady_traffic(node, f"an upgrade of the release, with {how}"):
        node.shell(upgrade)
        call_old_and_new_replicas(node)
        assert ports(node) == {8443, 10250}
        node.keeps_old_pods = False
        node.settle()

    assert ports(node) == {10250}
    assert_it_guards(node)
    assert node.cluster.get(*SECRET)["data"] == certificates["data"]

    def bundles():
        items = node.cluster.get(CONFIGURATIONS)["items"]
        return {entry["clientConfig"].get("caBundle") for item in items for entry in item["webhooks"]}

    wait_until("the new entries to trust the old CA", lambda: bundles() == {certificates["data"]["ca.crt"]})


def test_the_released_values_give_what_todays_defaults_do():
    released = yaml.safe_load((RELEASED / "values.yaml").read_text())
    # `helm upgrade --reuse-values` has none of the values that were added since.
    added = dict.fromkeys(yaml.safe_load((CHART / "values.yaml").read_text()).keys() - released.keys())
    assert "port" in added
    assert helm_template(added | released).stdout == helm_template({}).stdout
