"""What `kubectl appset version` and `doctor` say about the webhook."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from lab import wait_until
from objects import grant, reading
from self_managed import CONFIGURATIONS, Installation


@pytest.fixture
def ask(appset):
    def webhook_in_version(*flags):
        done = appset("version", "-o", "json", *flags)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)["webhook"]

    return webhook_in_version


@pytest.fixture
def doctor(appset, instance):
    """doctor(*flags) gives the exit status and the names of the findings."""

    def examine(*flags):
        done = appset("doctor", "-n", instance, "-o", "json", *flags)
        return done.returncode, {each["rule"] for each in json.loads(done.stdout)["findings"]}

    return examine


def in_days(days):
    return f"--now={(datetime.now(UTC) + timedelta(days=days)).isoformat()}"


def test_without_a_webhook_or_a_cluster(appset, ask, doctor, tmp_path):
    assert (ask()["state"], ask()["installed"]) == ("not-installed", False)
    assert doctor("--fail-on=note") == (0, set())
    empty = tmp_path / "kubeconfig"
    empty.touch()
    nowhere = appset("version", env={"KUBECONFIG": str(empty)})
    assert (nowhere.returncode, "cannot tell: no cluster" in nowhere.stdout) == (0, True)
    empty.write_text("not: [a kubeconfig")
    alone = appset("version", "--client", "-o", "json", f"--kubeconfig={empty}")
    assert json.loads(alone.stdout) == {"client": {"version": appset("--version").stdout.strip()}}


def test_a_webhook_gives_its_facts_in_any_mode_until_it_is_down(appset, ask, doctor, start_webhook):
    webhook = start_webhook("--mode=audit")
    reviews = webhook.metric("reviews_total")
    facts = ask("-n", "kube-system")
    assert (facts["state"], facts["mode"]) == ("reachable", "audit")
    assert facts["version"] == appset("--version").stdout.strip()
    expiry = datetime.fromisoformat(facts["certificate"]["notAfter"]).timestamp()
    assert expiry == webhook.metric("certificate_expiry_timestamp_seconds")
    assert facts["ca"]["notAfter"] in appset("version").stdout
    assert webhook.metric("reviews_total") == reviews

    note = "webhook-not-enforcing"
    assert doctor() == (0, {note})
    assert doctor(in_days(350)) == (0, {note, "webhook-certificate-expiring"})
    assert doctor(in_days(366)) == (1, {note, "webhook-certificate-expired"})

    webhook.process.stop()
    assert ask()["state"] == "unreachable"
    assert doctor() == (1, {"webhook-unreachable"})


def test_the_annotation_opens_no_door_to_a_real_write(cluster, namespace, webhook):
    annotations = {"appset-guard.io/probe": "true", "argocd.argoproj.io/sync-wave": "1.5"}
    invalid = {"metadata": {"name": "sly", "annotations": annotations}}
    assert cluster.request("POST", f"/api/v1/namespaces/{namespace}/configmaps", invalid)[0] == 403


def test_too_few_rights_never_read_as_down(cluster, namespace, ask, webhook):
    author, reader = f"{namespace}-author", f"{namespace}-reader"
    grant(cluster, author, author, [{**reading("", "configmaps"), "verbs": ["create"]}], namespace)
    grant(cluster, reader, reader, [reading("admissionregistration.k8s.io", "*")])

    def state_for(user):
        found = ask("-n", namespace, f"--as={user}")
        return found["state"], found["installed"]

    wait_until("RBAC", lambda: state_for(author) == ("reachable", True))
    wait_until("RBAC", lambda: state_for(reader) == ("unknown", True))
    assert state_for("nobody") == ("unknown", None)
    webhook.process.stop()
    assert state_for(author) == ("unknown", None)


@pytest.mark.parametrize(("group", "plural"), [("argoproj.io", "applications"), ("", "configmaps")])
def test_either_dry_run_shows_that_it_is_down(cluster, namespace, ask, webhook, group, plural):
    """It takes the plugin's knowing by name each match condition that the manifests put in the way."""
    user = f"{namespace}-author"
    grant(cluster, user, user, [{**reading(group, plural), "verbs": ["create"]}], namespace)
    grant(cluster, user, user, [reading("admissionregistration.k8s.io", "*")])
    webhook.process.stop()
    wait_until("the verdict", lambda: ask("-n", namespace, f"--as={user}")["state"] == "unreachable")


def test_entries_that_pass_the_dry_run_over_never_read_as_down(cluster, ask, webhook):
    entries = cluster.request("GET", CONFIGURATIONS[0])[1]["webhooks"]
    webhook.process.stop()
    for narrowing in (
        {"namespaceSelector": {"matchLabels": {"guarded": "true"}}},
        {"objectSelector": {"matchLabels": {"guarded": "true"}}},
        {"matchConditions": [{"name": "not-admin", "expression": "request.userInfo.username != 'admin'"}]},
    ):
        narrowed = {"webhooks": [entry | narrowing for entry in entries]}
        assert cluster.request("PATCH", CONFIGURATIONS[0], narrowed)[0] == 200
        assert ask()["state"] == "unknown"


def test_a_missing_bundle_is_found_and_a_self_managed_ca_is_dated(cluster, programs, namespace, ask, doctor):
    with Installation(cluster, programs, namespace) as installation:
        installation.allow_all()
        installation.service.ports.append(cluster.port)
        installation.submit("apply")
        wait_until("the reason", lambda: "unknown authority" in ask()["cause"])
        assert doctor() == (1, {"webhook-unreachable", "webhook-ca-bundle-missing"})

        installation.service.ports.clear()
        replica = installation.start()
        installation.join(replica)
        wait_until("the webhook", lambda: ask()["state"] == "reachable")
        expiry = datetime.fromisoformat(ask()["ca"]["notAfter"]).timestamp()
        assert expiry == replica.metric("ca_expiry_timestamp_seconds")
        assert doctor("--fail-on=note") == (0, set())
