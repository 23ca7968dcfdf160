"""Each way of losing workloads, under stand-ins for the controllers of Argo CD 3.5 and of 3.4."""

import json
import re
import time

import pytest

from argo_stand_in import GIT, Argo, numbered
from guard import base_manifests
from lab import run, wait_until
from objects import ARGO, application, cluster_secret, grant, manifest, reading
from stand_in import FINALIZER

ACCOUNT = "system:serviceaccount:appset-guard:appset-guard"
LOCAL = "https://kubernetes.default.svc"
MARK = "appset-guard.io/pending-loss"

either_generation = pytest.mark.parametrize("retries", [True, False], ids=["3.5", "3.4"])


@pytest.fixture(scope="module")
def kubeconfig(cluster):
    kinds = ("Namespace", "ServiceAccount", "ClusterRole", "ValidatingAdmissionPolicy")
    cluster.apply(*(item for item in base_manifests() if item["kind"].removesuffix("Binding") in kinds))
    return cluster.write_kubeconfig("losses", {"token": cluster.token_for("appset-guard", "appset-guard")})


@pytest.fixture
def retries():
    """The application controller is alike in both generations, so its tests run once."""
    return False


@pytest.fixture
def argo(cluster, instance, retries):
    with Argo(cluster, instance, retries) as started:
        yield started
    # What stays would count as part of the next test's installation.
    for item in started.controller.items():
        started.patch(item["metadata"]["name"], {"metadata": {"finalizers": None}})
    for collection in (started.sets, started.applications):
        cluster.request("DELETE", collection)


@pytest.fixture
def start_guard(cluster, argo, start_webhook, kubeconfig, instance):
    """Start it once the objects are there: it is ready only when it has listed them."""
    grant(cluster, "clusters", ACCOUNT, [reading("", "secrets")], instance)
    common = ("--kubeconfig", kubeconfig, "--argocd-namespace", instance)
    return lambda *flags, **more: start_webhook(*common, *flags, **more)


@pytest.fixture
def plugin(appset, instance):
    return lambda *words, **more: appset(*words, "-n", instance, **more)


def rows(names):
    return {"list": {"elements": [{"name": name.split("-")[-1]} for name in names]}}


def refusal(cluster, *words, stdin=""):
    done = cluster.kubectl(*words, stdin=stdin, check=False)
    assert done.returncode != 0, done.stdout
    return done.stderr


def paste(cluster, message):
    run("bash", "-c", re.search(r"kubectl annotate .*", message)[0], env=cluster.env)


def wait_for_hold(argo, name, count):
    def is_held():
        denials = argo.denials.get(name, {})
        return len(denials) == count and all("deletion held" in each for each in denials.values())

    wait_until("a hold", is_held)


def events(argo, reason):
    path = f"/api/v1/namespaces/{argo.namespace}/events?fieldSelector=reason={reason}"
    return argo.cluster.request("GET", path)[1]["items"]


@either_generation
def test_a_small_deletion_passes_beside_a_hold_that_shrinks_and_is_approved(argo, start_guard, plugin):
    shop, bank = numbered("shop", 12), numbered("bank", 4)
    argo.add_set("shop", shop, data=True)
    argo.add_set("bank", bank, data=True)
    webhook = start_guard()
    argo.generate("shop", [])
    argo.generate("bank", bank[1:])
    wait_for_hold(argo, "shop", 12)
    wait_until("the small deletion", lambda: argo.living() == bank[1:] + shop)

    assert webhook.metric("held_applications") == 12
    assert re.search(r"shop .*Held", plugin("list").stdout)
    findings = json.loads(plugin("doctor", "-o", "json").stdout)["findings"]
    assert [each["object"]["name"] for each in findings if each["rule"] == "deletion-held"] == ["shop"]

    argo.generate("shop", shop[1:])
    wait_until(
        "the marks to go",
        lambda: (
            sum(
                MARK in json.dumps(each)
                for each in argo.controller.items()
                if "deletionTimestamp" not in each["metadata"]
            )
            == 1
        ),
    )
    assert re.findall(r"shop-\d+", plugin("approve", "shop").stdout) == shop[:1]
    wait_until("the approved deletion", lambda: argo.living() == bank[1:] + shop[1:])


@either_generation
def test_a_little_from_many_sets_is_held(argo, start_guard, plugin):
    teams = numbered("team", 4)
    for team in teams:
        argo.add_set(team, [f"{team}-dev", f"{team}-prod"])
    start_guard(policy={"deletion": {"maxApplications": 3}})
    for team in teams:
        argo.generate(team, [f"{team}-dev"])
    for team in teams:
        wait_for_hold(argo, team, 1)
    wait_until("the marks", lambda: plugin("approve", "--all", "--dry-run").stdout.count("-prod") == 4)
    assert len(argo.living()) == 8
    assert plugin("approve", "--all").returncode == 0
    wait_until("the deletions", lambda: argo.living() == [f"{team}-dev" for team in teams])


@either_generation
def test_a_trickle_the_last_with_data_and_new_destinations_are_held(cluster, argo, start_guard):
    shop, moved = numbered("shop", 6), numbered("moved", 3)
    argo.add_set("shop", shop)
    argo.add_set("ledger", ["ledger"], data=True)
    argo.add_set("moved", moved)
    start_guard()
    argo.generate("shop", shop[2:])
    argo.generate("ledger", [])
    argo.generate("moved", moved, namespace="elsewhere")
    wait_until("the first two to go", lambda: shop[1] not in argo.living() and shop[0] not in argo.living())
    argo.generate("shop", shop[4:])
    for name, count in (("shop", 2), ("ledger", 1), ("moved", 3)):
        wait_for_hold(argo, name, count)
    assert "holding data" in argo.denial("ledger")
    assert argo.living() == ["ledger", *moved, *shop[2:]]

    wait_until("all to be named", lambda: all(name in argo.denials["moved"][moved[-1]] for name in moved))
    paste(cluster, argo.denials["moved"][moved[-1]])
    wait_until(
        "the move",
        lambda: all(argo.get(name)["spec"]["destination"]["namespace"] == "elsewhere" for name in moved),
    )


@either_generation
def test_what_failed_while_the_webhook_was_down_is_judged_when_it_returns(cluster, argo, start_guard):
    shop, bank = numbered("shop", 4), numbered("bank", 4)
    changed = [argo.add_set("shop", shop, rows(shop)), argo.add_set("bank", bank, rows(bank))]
    replaced_at = time.monotonic() + 3
    webhook = start_guard()
    # Replacements are known by a gap between the times of creation.
    time.sleep(max(0, replaced_at - time.monotonic()))
    webhook.process.stop()
    for appset, names in zip(changed, (shop[1:], ["bank-a", "bank-b", "bank-c", "bank-d"]), strict=True):
        name = appset["metadata"]["name"]
        cluster.request("PATCH", f"{argo.sets}/{name}", {"spec": {"generators": [rows(names)]}})
        argo.generate(name, names)
        wait_until("a failed call", lambda name=name: "failed calling webhook" in argo.denial(name))
    webhook.process.start()
    wait_for_hold(argo, "bank", 4)
    wait_until("the small deletion", lambda: shop[0] not in argo.living())
    assert set(bank) <= set(argo.living())


def test_a_parents_large_prune_is_refused_told_and_approved(argo, start_guard, plugin):
    children = numbered("child", 6)
    argo.add_set("shop", numbered("shop", 2), parent="root")
    argo.add_parent("root", children, [("ApplicationSet", "shop")])
    webhook = start_guard()
    argo.start_sync("root", [("Application", children[0])])
    assert argo.try_pruning("root") == []

    argo.start_sync("root", [*(("Application", name) for name in children), ("ApplicationSet", "shop")])
    wait_until(
        "the watch",
        lambda: (
            "7 Applications"
            in str(argo.cluster.request("DELETE", f"{argo.sets}/shop?dryRun=All", user=argo.syncer))
        ),
    )
    assert argo.try_pruning("root")
    assert len(argo.living()) == 8
    argo.give_up("root")
    [event] = wait_until("an Event", lambda: events(argo, "SyncRefused"))
    assert (event["involvedObject"]["name"], "revert the commit" in event["message"]) == ("root", True)
    assert webhook.metric("sync_refusals_total") >= 6
    findings = json.loads(plugin("doctor", "-o", "json").stdout)["findings"]
    [remedy] = [each["remedy"] for each in findings if each["rule"] == "sync-refused"]
    assert all(words in remedy for words in ("revert the commit", "kubectl appset approve", "retry.refresh"))
    older = plugin("doctor", "--argocd-version=3.1").stdout
    assert ("sync-refused" in older, "retry.refresh" in older) == (True, False)

    assert "started the sync" in plugin("approve", "application/root").stderr
    assert argo.get("root")["operation"]["sync"] == {"prune": True, "revision": "abc"}
    argo.start_sync("root")
    wait_until("the approved prune", lambda: not argo.try_pruning("root"))
    assert not set(children) & set(argo.living())


def test_a_sync_by_hand_is_judged_at_its_only_try_though_its_status_is_stale(argo, start_guard):
    children = numbered("child", 8)
    argo.add_parent("root", children)
    argo.patch("root", {"operation": {"sync": {"prune": True}}})
    start_guard()
    assert argo.prune([("Application", name) for name in children[:2]]) == []
    denials = argo.prune([("Application", name) for name in children[2:6]])
    assert len(denials) == 4
    assert all("over 50% of 8" in each for each in denials), denials
    assert argo.living() == [*children[2:], "root"]


def test_a_parent_moves_one_child_at_its_first_try_but_not_most(argo, start_guard):
    children = numbered("child", 4)
    argo.add_parent("root", children)
    argo.start_sync("root")
    start_guard()
    moving = {"spec": {"destination": {"namespace": "elsewhere"}}}
    assert argo.apply(children[:1], moving) == []
    assert ["over 50% of 4" in each for each in argo.apply(children[1:], moving)] == [True] * 3


def test_approving_files_covers_what_diff_reports(argo, start_guard, plugin, tmp_path):
    children = numbered("child", 4)
    argo.add_parent("root", children)
    argo.add_application("ledger", [("PersistentVolumeClaim", name) for name in numbered("data", 3)])
    for name in ("root", "ledger"):
        item = application(name, argo.namespace) | {"spec": argo.get(name)["spec"]}
        item["spec"]["source"]["path"] = "bare"
        (tmp_path / f"{name}.json").write_text(json.dumps(item))
    (tmp_path / "bare").mkdir()
    (tmp_path / "bare" / "a.json").write_text(json.dumps(manifest("v1", "ConfigMap", argo.workloads, "a")))
    for name in numbered("data", 3):
        argo.add_claim(name, "ledger")
    start_guard()
    files = ("-f", str(tmp_path / "root.json"), "-f", str(tmp_path / "ledger.json"))
    change = (*files, "--repo", f"{item['spec']['source']['repoURL']}={tmp_path}")

    assert plugin("diff", *change).returncode == 3
    done = plugin("approve", *change)
    assert done.returncode == 0, done.stderr
    assert re.findall(r"child-\d+|ledger", done.stdout) in ([*children, "ledger"], ["ledger", *children])
    assert plugin("diff", *change).returncode == 1
    argo.start_sync("root", [("Application", name) for name in children])
    argo.start_sync("ledger", [("PersistentVolumeClaim", name) for name in numbered("data", 3)])
    assert argo.try_pruning("root") + argo.try_pruning("ledger") == []


def test_in_warn_mode_the_parent_gets_an_event_and_nothing_is_marked(argo, start_guard):
    children = numbered("child", 4)
    argo.add_parent("root", children)
    argo.start_sync("root", [("Application", name) for name in children])
    start_guard("--mode=warn")
    assert argo.try_pruning("root") == []
    [event] = wait_until("an Event", lambda: events(argo, "SyncWouldBeRefused"))
    assert event["involvedObject"]["name"] == "root"
    assert MARK not in json.dumps(argo.controller.items())


def test_a_parent_is_refused_at_its_own_deletion_and_then_nothing_stops_the_cascade(
    cluster, argo, start_guard
):
    children = numbered("child", 4)
    argo.add_parent("root", children)
    start_guard()
    deleting = ("delete", "application", "root", "-n", argo.namespace, "--wait=false")
    message = refusal(cluster, *deleting)
    assert "would delete 5 Applications" in message
    paste(cluster, message)
    cluster.kubectl(*deleting)
    for name in children:
        wait_until(
            "the cascade",
            lambda name=name: (
                cluster.request("DELETE", f"{argo.applications}/{name}", user=argo.syncer)[0] == 200
            ),
        )
    assert argo.living() == []


def test_a_person_deletes_three_and_no_protected_one(cluster, argo, start_guard):
    argo.add_set("shop", numbered("shop", 8))
    argo.add_application("a-ledger", finalizers=[])
    argo.add_application("a-harmless", finalizers=[])
    start_guard(policy={"deletion": {"protected": [{"name": "*-ledger"}]}})
    message = refusal(cluster, "delete", "applications", "--all", "-n", argo.namespace, "--wait=false")
    assert "1 protected by the policy" in message
    assert "by hand in a minute" in message
    assert argo.living() == ["a-ledger", *numbered("shop", 8)[3:]]


def test_one_claim_is_pruned_but_not_those_of_most_of_a_set(argo, start_guard):
    shop = numbered("shop", 5)
    argo.add_set("shop", shop, data=True)
    for name in shop:
        argo.add_claim(name, name)
    start_guard()
    argo.start_sync(shop[0], [("PersistentVolumeClaim", shop[0])])
    assert argo.try_pruning(shop[0]) == []
    for name in shop[1:]:
        argo.start_sync(name, [("PersistentVolumeClaim", name)])
    assert all("would destroy workloads of" in argo.try_pruning(name)[0] for name in shop[1:])
    claims = argo.cluster.get("pvc", "-n", argo.workloads)["items"]
    assert ["deletionTimestamp" in each["metadata"] for each in claims][-4:] == [False] * 4


def test_a_namespace_and_a_project_in_use_are_not_pruned(cluster, argo, start_guard):
    argo.add_set("shop", numbered("shop", 4))
    pruned = [("Namespace", argo.workloads), ("AppProject", "default")]
    argo.add_parent("root", others=pruned)
    project = f"{ARGO}/namespaces/{argo.namespace}/appprojects/default"
    for path in (f"/api/v1/namespaces/{argo.workloads}", project):
        annotations = argo.tracked(cluster.request("GET", path)[1], "root")["metadata"]["annotations"]
        cluster.request("PATCH", path, {"metadata": {"annotations": annotations}})
    argo.start_sync("root", pruned)
    start_guard()
    assert len(argo.try_pruning("root")) == 2  # By two entries, one of which fails open.
    # Applications that other tests have left may count too.
    message = refusal(cluster, "delete", "appproject", "default", "-n", argo.namespace)
    assert "would strand" in message
    assert message.count("workloads stranded") == 5
    assert "workloads of 4 Applications" in refusal(cluster, "delete", "namespace", argo.workloads)


def test_edits_of_a_destination_or_a_cluster_are_refused_at_once(cluster, argo, start_guard):
    names = numbered("shop", 4)
    appset = argo.add_set("shop", names, rows(names))
    selecting = {"clusters": {"selector": {"matchLabels": {"env": "prod"}}}}
    argo.add_set("matrix", numbered("matrix", 11), {"matrix": {"generators": [GIT, selecting]}})
    local = cluster_secret("in-cluster", argo.namespace, env="prod")
    local["stringData"]["server"] = LOCAL
    cluster.apply(local)
    start_guard()

    appset["spec"]["template"]["spec"]["destination"]["namespace"] = "elsewhere"
    assert "would destroy workloads of 4" in refusal(cluster, "apply", "-f", "-", stdin=json.dumps(appset))
    relabel = ("label", "secret", "in-cluster", "-n", argo.namespace, "--overwrite")
    assert "would delete 11 Applications" in refusal(cluster, *relabel, "env=prdo")
    cluster.kubectl(*relabel, "zone=a")


def test_a_first_secret_may_not_rename_the_local_cluster(cluster, argo, start_guard):
    argo.add_set("shop", ["shop-in-cluster"], {"clusters": {}}, data=True)
    start_guard()
    local = cluster_secret("home", argo.namespace)
    local["stringData"]["server"] = LOCAL
    message = refusal(cluster, "create", "-f", "-", stdin=json.dumps(local))
    assert "shop-in-cluster" in message
    local["metadata"]["annotations"] = dict(re.findall(r'(appset-guard\.io/[\w-]+): "([^"]*)"', message))
    cluster.kubectl("create", "-f", "-", stdin=json.dumps(local))


@either_generation
def test_move_drops_the_finalizers_first_and_can_be_resumed(argo, start_guard, plugin):
    old, new = numbered("shop", 4), numbered("new", 4)
    appset = argo.add_set("shop", old, rows(old), data=True)
    for name in old:
        argo.patch(name, {"spec": {"source": {"path": name.split("-")[-1]}}})
    start_guard()
    appset["spec"]["template"]["metadata"]["name"] = "new-{{name}}"
    text = json.dumps(appset)

    asked = plugin("move", "-f", "-", stdin=text)
    assert (asked.returncode, "Steps:" in asked.stdout, "new-03" in asked.stdout) == (1, True, True)
    assert argo.get(old[0])["metadata"]["finalizers"] == [FINALIZER]
    assert plugin("move", "-f", "-", "--yes", "--timeout=0", stdin=text).returncode == 1

    argo.generate("shop", new)
    done = plugin("move", "-f", "-", "--yes", stdin=text)
    assert done.returncode == 0, done.stderr
    # No application controller runs, so one that still had its finalizer would be here.
    wait_until("the new ones alone", lambda: argo.controller.names() == new)
    assert argo.cluster.request("GET", f"{argo.sets}/shop")[1]["spec"] == appset["spec"]


def test_the_right_to_mark_can_do_nothing_else(cluster, argo, kubeconfig):
    argo.add_set("shop", ["shop"])
    grant(
        cluster,
        "requeue",
        ACCOUNT,
        [{"apiGroups": ["argoproj.io"], "resources": ["applicationsets"], "verbs": ["patch"]}],
        argo.namespace,
    )

    def status_of(change, collection=argo.applications):
        return cluster.request("PATCH", f"{collection}/shop?dryRun=All", change, ACCOUNT)[0]

    def annotating(key):
        return {"metadata": {"annotations": {key: "*"}}}

    wait_until("the policy", lambda: status_of({"operation": {"sync": {}}}) == 403)
    assert status_of(annotating(MARK)) == 200
    assert status_of(annotating("argocd.argoproj.io/application-set-refresh"), argo.sets) == 200
    for change in (
        {"spec": {"source": {"path": "other"}}},
        {"status": {"resources": [{"kind": "Secret"}]}},
        {"metadata": {"finalizers": None}},
        {"metadata": {"ownerReferences": None}},
        {"metadata": {"labels": {"step": "1"}}},
        annotating("appset-guard.io/allow-delete"),
        annotating("argocd.argoproj.io/refresh"),
    ):
        assert status_of(change) == 403, change
    assert status_of({"spec": {"generators": []}}, argo.sets) == 403
