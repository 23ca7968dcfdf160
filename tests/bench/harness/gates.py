"""Ways to put an admission check in front of the lab's API server, one at a time."""

import base64
import copy
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

import yaml

from guard import REGISTRY, base_manifests, total
from harness import proofs, reviews
from harness.api import Client
from harness.bench import POLICIES, Bench
from harness.servers import Server
from lab import Cluster, Json, wait_until

DEPLOYMENTS = "/apis/apps/v1/namespaces/shop/deployments"


@dataclass(frozen=True)
class Gate:
    manifests: list[Json]
    server: Server | None = None
    has_checks: bool = True


def _closed_entry(bench: Bench, server: Server, path: str) -> Json:
    """It fails closed, so that a failed call cannot pass for a fast one."""
    bundle = base64.b64encode(bench.authority.certificate.read_bytes()).decode()
    url = f"https://127.0.0.1:{server.port}{path}"
    return {"clientConfig": {"url": url, "caBundle": bundle}, "failurePolicy": "Fail"}


def as_shipped(bench: Bench, server: Server) -> Gate:
    """AppSet Guard's own configurations, with all their entries and match conditions."""
    manifests = [copy.deepcopy(each) for each in base_manifests() if "webhooks" in each]
    for entry in (entry for manifest in manifests for entry in manifest["webhooks"]):
        entry.update(_closed_entry(bench, server, entry["clientConfig"]["service"]["path"]))
    return Gate(manifests, server)


def for_deployments(bench: Bench, server: Server, has_checks: bool = True) -> Gate:
    rule = {
        "apiGroups": ["apps"],
        "apiVersions": ["v1"],
        "resources": ["deployments"],
        "operations": ["CREATE"],
    }
    entry = {"name": "deployments.example.com", "rules": [rule], **_closed_entry(bench, server, server.path)}
    manifest = {
        "kind": "ValidatingWebhookConfiguration",
        "metadata": {"name": "deployments"},
        "webhooks": [{**entry, "admissionReviewVersions": ["v1"], "sideEffects": "None"}],
    }
    return Gate([manifest], server, has_checks)


def admission_policy() -> Gate:
    return Gate(list(yaml.safe_load_all((POLICIES / "annotations.yaml").read_text())))


def webhook_calls(cluster: Cluster) -> float:
    """By the API server's own count."""
    with closing(Client(cluster)) as client:
        metrics = client.call("GET", "/metrics")[1].decode()
    return total(metrics, "apiserver_admission_webhook_request_total")


def dry_run(cluster: Cluster) -> proofs.Judge:
    def judge(deployment: Json) -> Json:
        with closing(Client(cluster)) as client:
            status, answer, warnings = client.call("POST", f"{DEPLOYMENTS}?dryRun=All", deployment)
        return {"allowed": status == 201, "warnings": warnings, "answer": answer[:500]}

    return judge


def _probe(cluster: Cluster, gate: Gate) -> Callable[[], bool]:
    """Tells whether the gate is in force."""
    judge = dry_run(cluster)
    faulty = reviews.annotated(reviews.deployment(), reviews.ERRORS[0])

    def is_called() -> bool:
        before = webhook_calls(cluster)
        judge(faulty)
        return webhook_calls(cluster) > before

    return (lambda: not judge(faulty)["allowed"]) if gate.has_checks else is_called


@contextmanager
def in_force(cluster: Cluster, gate: Gate) -> Iterator[None]:
    if not gate.manifests:
        yield
        return
    probe, paths = _probe(cluster, gate), []
    for manifest in gate.manifests:
        collection = f"{REGISTRY}/{manifest['kind'].lower()}s".replace("policys", "policies")
        paths.append(f"{collection}/{cluster.create(collection, manifest)['metadata']['name']}")
    wait_until("the API server to use the check", probe)
    yield
    for path in paths:
        cluster.request("DELETE", path)
    wait_until("the API server to forget the check", lambda: not probe())
