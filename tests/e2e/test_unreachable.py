"""What `doctor` says of an installed webhook that the API server cannot reach."""

import json
import re

from installs import helm_template
from lab import wait_until
from objects import grant


def publish_pod(node):
    """Gives the API server a Pod object for what the node runs."""
    template = node.pods[0].template
    pods = "/api/v1/namespaces/appset-guard/pods"
    node.cluster.create(pods, template | {"metadata": template["metadata"] | {"name": "webhook"}})
    status = {"conditions": [{"type": "Ready", "status": "True"}]}
    assert node.cluster.request("PATCH", f"{pods}/webhook/status", {"status": status})[0] == 200


def test_doctor_names_the_likely_cause_of_each_failure(node):
    def diagnosis(flags=""):
        report = json.loads(node.shell(f"kubectl appset doctor -o json {flags}", check=False).stdout or "{}")
        found = [each for each in report.get("findings", []) if each["rule"] == "webhook-unreachable"]
        return "".join(f"{each['message']}; {each['remedy']}" for each in found)

    def change(command):
        node.cluster.kubectl(*command.split(), "-n", "appset-guard")
        node.settle()

    def expect(pattern):
        wait_until(pattern, lambda: re.search(pattern, diagnosis()))

    # The probe passes through two entries, and each waits for its whole timeout.
    node.apply(helm_template({"port": 8443}).stdout.replace("timeoutSeconds: 5", "timeoutSeconds: 1"))
    publish_pod(node)
    wait_until(
        "the webhook", lambda: "Webhook:       reachable" in node.shell("kubectl appset version").stdout
    )

    node.firewall = {443, 10250}
    expect("a firewall drops its calls to port 8443")
    node.firewall = None

    change('patch networkpolicy appset-guard --type=json -p [{"op":"remove","path":"/spec/ingress/0"}]')
    expect('port 8443 of its Pods is closed by the NetworkPolicy "appset-guard"; allow ingress to port 8443')

    change("scale deployment appset-guard --replicas=0")
    change("delete pod webhook")
    expect("scaled to 0")
    change("delete service appset-guard")
    expect("its Service appset-guard/appset-guard does not exist")
    assert "does not exist" in node.shell("kubectl appset version").stdout

    # What a user may not read is not called missing.
    rights = {"apiGroups": ["argoproj.io", "admissionregistration.k8s.io"], "resources": ["*"]}
    grant(node.cluster, "tenant", "tenant", [rights | {"verbs": ["get", "list", "create"]}])
    assert "likely" not in wait_until("RBAC", lambda: diagnosis("--as=tenant"))
