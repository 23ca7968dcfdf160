"""What the chart and the kustomizations in manifests/ render."""

import functools
import json
import os
import shutil
import tempfile
from pathlib import Path

import pytest
import yaml

from guard import ROOT
from lab import run

CHART = ROOT / "manifests/chart"
RELEASED = ROOT / "tests/e2e/released/chart"
SEARCH_PATH = f"{ROOT / 'build/tools/bin'}{os.pathsep}{os.environ['PATH']}"


@functools.cache
def tool(name):
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    path = shutil.which(name, path=SEARCH_PATH) or give_up(f"no {name}; scripts/setup.sh installs it")
    if name == "helm" and "v3." in run(path, "version").stdout:
        give_up("Helm 3 waits for ReplicaSets, which nothing makes here; scripts/setup.sh installs Helm 4")
    return path


def copy_manifests(folder):
    shutil.copytree(ROOT / "manifests", Path(folder, "manifests"), ignore=shutil.ignore_patterns("tls"))


def by_key(text):
    """The objects of a YAML stream, by kind, namespace and name."""
    items = [item for item in yaml.load_all(text, yaml.CSafeLoader) if item]
    for item in items:
        # kustomize does not know that these have no namespace. kubectl and Argo CD drop the one that it adds.
        if item["kind"].startswith("ValidatingAdmissionPolicy"):
            item["metadata"].pop("namespace", None)
    found = {(i["kind"], i["metadata"].get("namespace", ""), i["metadata"]["name"]): i for i in items}
    assert len(found) == len(items)
    return found


def helm_template(values, namespace="appset-guard", release="appset-guard", check=True):
    command = (tool("helm"), "template", release, CHART, "--namespace", namespace, "--values", "-")
    return run(*command, stdin=json.dumps(values), check=check)


def charted(values, namespace="appset-guard", release="appset-guard"):
    return by_key(helm_template(values, namespace, release).stdout)


def write_overlay(folder, *components, **fields):
    """Makes `folder` a kustomization of the base with these components."""
    copy_manifests(folder)
    overlay = {"resources": ["manifests/base"], "components": [f"manifests/{name}" for name in components]}
    Path(folder, "kustomization.yaml").write_text(json.dumps(overlay | fields))


def options(**values):
    """A kustomization's patch that sets these in manifests/base/options.yaml."""
    patch = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "appset-guard-options"}}
    return {"patch": json.dumps(patch | {"data": {key: str(value) for key, value in values.items()}})}


def kustomize(folder):
    done = run(tool("kustomize"), "build", folder)
    assert done.stderr == ""
    return by_key(done.stdout)


def kustomized(*components, **fields):
    with tempfile.TemporaryDirectory() as folder:
        write_overlay(folder, *components, **fields)
        return kustomize(folder)


@functools.cache
def default_chart():
    return charted({})


def the(kind, objects):
    [item] = (item for key, item in objects.items() if key[0] == kind)
    return item


def container(objects):
    [only] = the("Deployment", objects)["spec"]["template"]["spec"]["containers"]
    return only


def entries(objects):
    return [entry for item in objects.values() for entry in item.get("webhooks", [])]
