"""Follows the README, the quick start and the guides, and stages the trouble that each one cures."""

import shutil
import threading
from contextlib import contextmanager

import pytest
import yaml

from argo_stand_in import Argo
from guard import ROOT
from installs import SEARCH_PATH, copy_manifests, tool
from lab import run, wait_until
from objects import ARGO, application, cluster_secret
from reader import DOCS, INSTALL, Reader, blocks, wait_until_called
from rollouts import REQUEUE, Shop

GUIDES = DOCS / "guides"
APPLICATIONS = f"{ARGO}/namespaces/argocd/applications"
REFRESH = "argocd.argoproj.io/refresh"
GIT_USER = {
    f"GIT_{role}_{field}": "reader@example.com"
    for role in ("AUTHOR", "COMMITTER")
    for field in ("NAME", "EMAIL")
}


@pytest.fixture
def checkout(tmp_path):
    """The parts of this project that the pages name."""
    tool("helm"), tool("kustomize")
    folder = tmp_path / "checkout"
    copy_manifests(folder)
    for part in ("examples", "tests/conformance/churn/cronjob-without-annotation"):
        shutil.copytree(ROOT / part, folder / part)
    return folder


@pytest.fixture
def cluster(node):
    """The node's, since the guides name the namespace argocd. No controller would remove the finalizers."""
    yield node.cluster
    for item in node.cluster.request("GET", APPLICATIONS)[1]["items"]:
        path = f"{APPLICATIONS}/{item['metadata']['name']}"
        node.cluster.request("PATCH", path, {"metadata": {"finalizers": None}})


def test_every_guide_is_followed():
    source = (ROOT / "tests/e2e/test_guides.py").read_text()
    assert [page.name for page in GUIDES.iterdir() if f'GUIDES / "{page.name}"' not in source] == []


def test_the_quick_start_leads_to_the_readme_and_to_reviews(programs, checkout):
    env = {"PATH": f"{programs}:{SEARCH_PATH}", "HOME": str(checkout.parent), "LANG": "C.UTF-8", **GIT_USER}
    folder = checkout
    for page in (DOCS / "quick-start.md", ROOT / "README.md", GUIDES / "review-pull-requests.md"):
        reader = Reader(page, folder, env)
        reader.finish()
        folder = reader.folder

    # The guide says that the change passes with the annotations that diff prints.
    def diff():
        return run("kubectl-appset", "diff", "--from-rev=main", "-f.", env=env, cwd=folder, check=False)

    approval = [line.strip() for line in diff().stdout.splitlines() if "/allow-delete" in line]
    template = checkout.parent / "deploy/apps/templates/shop.yaml"
    approved = f"  name: shop\n  annotations: {{ {', '.join(approval)} }}\n"
    template.write_text(template.read_text().replace("  name: shop\n", approved, 1))
    assert diff().returncode == 1


def test_enforce(node, checkout):
    with Reader(GUIDES / "enforce.md", checkout, node.env) as reader:
        reader.step("Look")
        reader.step("Audit", instead={"--wait": "--wait --set replicas=1"})
        reader.finish(lambda: wait_until_called(node))
    assert node.cluster.get("validatingwebhookconfigurations")["items"] == []


def listed_set(argo, name, *rows):
    generator = {"list": {"elements": [{"name": row} for row in rows]}}
    return argo.add_set(name, [f"{name}-{row}" for row in rows], generator)


def test_guard_against_deletion(node, cluster, checkout):
    with Argo(cluster, "argocd", retries=True) as argo:
        shop = listed_set(argo, "shop", "africa", "asia", "eu", "us")
        del shop["spec"]["generators"][0]["list"]["elements"][1:]
        (checkout / "shop.yaml").write_text(yaml.safe_dump(shop))

        blog = listed_set(argo, "blog", "dev")
        blog["spec"]["template"]["metadata"]["name"] = "journal-{{name}}"
        (checkout / "renamed.yaml").write_text(yaml.safe_dump(blog))
        argo.patch("blog-dev", {"spec": {"source": {"path": "dev"}}})

        services = [f"services-{name}" for name in ("cart", "mail", "search")]
        argo.add_set("services", services)
        argo.add_parent("root", children=["ledger-prod"])
        cluster.apply(cluster_secret("oslo", "argocd"))
        argo.add_application("edge")
        argo.patch("edge", {"spec": {"destination": {"server": "https://oslo.example.com"}}})

        node.shell(f"{INSTALL} --set replicas=1", checkout)
        wait_until_called(node)
        with Reader(GUIDES / "guard-deletion.md", checkout, node.env) as reader:
            reader.step("Prepare")
            wait_until("the policy", lambda: node.metric("loads_total", subject="policy") == 2)
            reader.step("Prepare")

            for _ in range(3):
                reader.step("Your command is refused")

            argo.generate("services", [])
            wait_until("a hold", lambda: node.metric("held_applications") == 3)
            wait_until("its denial", lambda: "deletion held" in argo.denial("services"))
            reader.step("held")
            reader.step("held")
            assert set(services) <= set(argo.living())
            reader.step("held")
            wait_until("the deletions", lambda: not set(services) & set(argo.living()))

            argo.start_sync("root", [("Application", "ledger-prod")])
            wait_until("a refusal", lambda: any("protected" in each for each in argo.try_pruning("root")))
            reader.step("A sync is refused")
            reader.step("A sync is refused")
            wait_until("the prune", lambda: argo.try_pruning("root") == [])

            reader.step("Rename")
            reader.step("Remove a cluster", typed="oslo")
            assert "edge" not in argo.living()
    cluster.kubectl("delete", "rolebinding", "appset-guard-approver", "-n", "argocd")


@contextmanager
def controllers(shop):
    """Answers requeues, refreshes and requests for a sync, as Argo CD's two controllers would."""

    def answer():
        while not stopping.wait(0.1):
            if shop.requeue_value():
                shop.enter("dev", "Healthy")
                shop.annotate(REQUEUE, None)
            for name in list(shop.entries):
                item = shop.app(name)
                if REFRESH in item["metadata"].get("annotations", {}):
                    shop.patch(f"applications/shop-{name}", {"metadata": {"annotations": {REFRESH: None}}})
                if item.get("operation", {}).get("initiatedBy"):
                    shop.finish_sync(name)

    stopping = threading.Event()
    thread = threading.Thread(target=answer)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


def test_unstick_a_rollout(node, cluster, checkout):
    env = node.env | GIT_USER | {"LANG": "C.UTF-8", "LC_ALL": "C.UTF-8"}
    script = "git init --quiet && git commit --quiet --allow-empty --message Deploy && git rev-parse HEAD"
    commit = run("bash", "-c", script, env=env, cwd=checkout).stdout.strip()
    shop = Shop(cluster, "argocd")
    (checkout / "shop.yaml").write_text(yaml.safe_dump(cluster.get("applicationset/shop", "-n", "argocd")))

    with controllers(shop), Reader(GUIDES / "unstick-a-rollout.md", checkout, env) as reader:
        shop.enter("dev", "Progressing")
        shop.enter("prod", "Waiting")
        reader.step("Ask", instead={"--watch=false": "--watch=false --patience=0"})
        shop.enter("prod", "Healthy")
        reader.step("stale-entry")

        shop.observe("prod", health="Degraded")
        reader.step("unhealthy")
        reader.step("unhealthy")

        shop.start_sync("prod")
        reader.step("sync-running")
        assert shop.app("prod")["status"]["operationState"]["phase"] == "Terminating"
        shop.finish_sync("prod")

        for name in shop.entries:
            shop.observe(name, "OutOfSync")
        reader.step("never-synced")

        reader.step("Catch")
        for name in list(shop.entries):
            shop.observe(name, revision=commit)
            shop.enter(name, "Healthy", revision=commit)
        reader.step("Catch")

        misspelt = application("cache", "argocd", finalizers=["resource-finalizer.argocd.argoproj.io"])
        cluster.create(APPLICATIONS, misspelt)
        cluster.request("DELETE", f"{APPLICATIONS}/cache")
        reader.step("something else", typed="y", instead={"--fix": "--fix --patience=0"})
        reader.step("something else")


def test_cut_churn(node, cluster, checkout):
    cluster.create(APPLICATIONS, application("reports", "argocd"))
    cluster.create_namespace("reports")
    page = GUIDES / "cut-churn.md"
    with Reader(page, checkout, node.env | {"LANG": "C.UTF-8", "LC_ALL": "C.UTF-8"}) as reader:
        reader.step("Record", instead={"5m": "1s"})
        reader.finish()
    [(*_, cron_job)] = blocks(page, "yaml")
    cluster.kubectl("create", "--dry-run=server", "-n", "reports", "-f", "-", stdin=cron_job)
    run("kubectl-appset", "validate", "-f", "-", "--fail-on=note", stdin=cron_job, env=node.env)
