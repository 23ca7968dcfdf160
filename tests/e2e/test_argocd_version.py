"""Finding the version of Argo CD on a cluster, and following it."""

import json

import pytest

from guard import Webhook
from lab import Cluster, run, wait_until
from objects import application, application_set, cluster_secret, manifest

KINDS = {"Application": "applications", "ApplicationSet": "applicationsets", "AppProject": "appprojects"}


def schema(**properties):
    return {"type": "object", "x-kubernetes-preserve-unknown-fields": True, "properties": properties}


def definition(kind, status=None, **spec):
    version = {"name": "v1alpha1", "served": True, "storage": True}
    version["schema"] = {"openAPIV3Schema": schema(spec=schema(**spec), status=schema(**status or {}))}
    names = {"kind": kind, "plural": KINDS[kind]}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{KINDS[kind]}.argoproj.io"},
        "spec": {"group": "argoproj.io", "scope": "Namespaced", "names": names, "versions": [version]},
    }


def controller(namespace, image):
    labels = {"app": "controller"}
    pod = {"containers": [{"name": "argocd-applicationset-controller", "image": image}]}
    spec = {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}}
    return manifest("apps/v1", "Deployment", namespace, "argocd-applicationset-controller", spec=spec)


@pytest.fixture
def found(appset, instance):
    """found(*flags) gives the version of the test's instance, and where it was learnt."""

    def ask(*flags):
        done = appset("version", "-o", "json", *flags)
        [own] = [each for each in json.loads(done.stdout)["argocd"] if each["namespace"] == instance]
        return own["version"], own["source"]

    return ask


def test_the_label_beats_the_image_and_a_dump_remembers(cluster, appset, instance, found, tmp_path):
    cluster.apply(controller(instance, "quay.io/argoproj/argocd:v3.0.6"))
    assert found() == ("3.0.6", f"the image of Deployment {instance}/argocd-applicationset-controller")
    assert f"Argo CD 3.0.6 in namespace {instance}, from the image" in appset("doctor", "-n", instance).stderr

    dump = tmp_path / "dump.yaml"
    dump.write_text(appset("dump", "-n", instance).stdout)
    assert f"Argo CD 3.0.6 in namespace {instance}" in appset("doctor", "-f", dump).stderr

    cluster.kubectl("label", "-n", instance, "configmap/argocd-cm", "app.kubernetes.io/version=v3.1.2")
    assert found() == ("3.1.2", "the label app.kubernetes.io/version of argocd-cm")
    assert found("--argocd-version=3.2") == ("3.2", "--argocd-version")


def test_an_upgrade_of_a_live_cluster_shows_what_it_deletes_and_what_stops_working(cluster, appset, instance):
    label = {"argocd.argoproj.io/kubernetes-version": "1.30"}
    fleet = application_set("fleet", instance, {"clusters": {"selector": {"matchLabels": label}}})
    cluster.apply(
        controller(instance, "quay.io/argoproj/argocd:v2.14.3"),
        cluster_secret("east", instance, **label, **{"argocd.argoproj.io/auto-label-cluster-info": "true"}),
        fleet,
    )
    [child] = json.loads(appset("render", "-n", instance, "-o", "json").stdout)["items"]
    owner = {"apiVersion": fleet["apiVersion"], "kind": fleet["kind"], "name": "fleet", "controller": True}
    owner["uid"] = cluster.get("-n", instance, "applicationset/fleet")["metadata"]["uid"]
    child["metadata"]["ownerReferences"] = [owner]
    cluster.apply(child)
    patch = json.dumps({"data": {"repositories": "- url: https://git.example.com/apps.git"}})
    cluster.kubectl("patch", "-n", instance, "configmap/argocd-cm", "-p", patch)

    def upgrade(version):
        done = appset("diff", "-n", instance, "--to-argocd-version", version, "-o", "json")
        report = json.loads(done.stdout)
        deleted = [name for each in report["sets"] for name in each["deleted"]]
        return deleted, {each["rule"] for each in report["findings"]}

    assert upgrade("2.14.21") == ([], set())
    assert upgrade("3.2") == ([], {"unread-setting"})
    assert upgrade("3.3.3")[0] == ["fleet-east"]


def test_the_webhook_follows_the_image_until_its_policy_says_otherwise(cluster, instance, start_webhook):
    cluster.apply(controller(instance, "quay.io/argoproj/argocd:v3.3.1"))
    webhook = start_webhook("--kubeconfig", cluster.kubeconfig)
    careful = application("careful", instance)
    careful["spec"]["syncPolicy"] = {"syncOptions": ["Delete=false"]}

    def warnings():
        return cluster.kubectl("create", "--dry-run=server", "-f", "-", stdin=json.dumps(careful)).stderr

    assert "Argo CD 3.3.1 ignores Delete=false" in warnings()
    webhook.write_policy({"argocd": {"instances": {instance: "3.4"}}})
    wait_until("the policy", lambda: "ignores" not in warnings())


def test_the_crds_give_a_range_to_anyone_and_the_webhook_denies_nothing_that_differs_in_it(programs):
    with Cluster() as cluster:
        unmarked = {"project": {"type": "string"}}
        cluster.apply(*(definition(kind, **unmarked) for kind in ("Application", "AppProject")))
        cluster.apply(definition("ApplicationSet", {"health": schema()}, **unmarked))
        cluster.kubectl("wait", "--for=condition=Established", "crd", "--all")
        cluster.create_instance("argocd")
        cluster.apply(cluster_secret("east", "argocd"))

        def as_nobody():
            done = run(programs / "kubectl-appset", "version", "--as=nobody", env=cluster.env)
            return "3.4 in namespace argocd, from the cluster's CRDs" in done.stdout

        wait_until("the schemas", as_nobody)

        # Up to 3.4.3 the second child cannot read the first one's row, and with this option that fails.
        children = [{"list": {"elements": [{"a": "b"}]}}, {"clusters": {"values": {"v": "{{.a}}"}}}]
        grid = application_set("grid", "argocd", {"matrix": {"generators": children}})
        grid["spec"] |= {"goTemplate": True, "goTemplateOptions": ["missingkey=error"]}
        grid["spec"]["template"]["metadata"]["name"] = "grid-{{.name}}"

        def create():
            done = cluster.kubectl(
                "create", "--dry-run=server", "-f", "-", stdin=json.dumps(grid), check=False
            )
            return done.returncode, done.stderr

        with Webhook(cluster, programs, "--kubeconfig", cluster.kubeconfig) as webhook:
            webhook.register()
            wait_until("the version in the log", lambda: webhook.logs("following Argo CD"))
            assert webhook.logs("following Argo CD")[0]["version"] == "3.4"
            assert create() == (0, "")
            webhook.write_policy({"argocd": {"version": "3.4.3"}})
            wait_until("the finding", lambda: create() != (0, ""))
