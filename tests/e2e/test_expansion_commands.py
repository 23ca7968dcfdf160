"""`manifests` and `init` on the example repository, with the real helm and kustomize."""

import json
import re
import shutil

import pytest
import yaml

from guard import ROOT
from installs import SEARCH_PATH, tool
from lab import run

URL = "https://git.example.com/platform/deploy.git"
CONFIGURATION = ".appset-guard.yaml"


@pytest.fixture
def repository(tmp_path):
    for name in ("helm", "kustomize"):
        tool(name)
    return shutil.copytree(ROOT / "examples/repository", tmp_path / "deploy")


@pytest.fixture
def appset(programs, repository):
    def call(*arguments, status=0):
        env = {"PATH": SEARCH_PATH, "HOME": str(repository.parent)}
        done = run(programs / "kubectl-appset", *arguments, cwd=repository, env=env, check=False)
        assert done.returncode == status, done.stderr
        return done

    return call


def outcomes(done):
    return {each["name"]: each["outcome"] for each in json.loads(done.stdout)["applications"]}


def write(path, *objects):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(yaml.safe_dump_all(objects))


def test_every_format_has_every_resource(appset):
    applications = json.loads(appset("manifests", "-f", ".", "-o", "json").stdout)["applications"]
    assert sorted(each["name"] for each in applications) == [
        "monitoring",
        "root",
        "shop-production",
        "shop-staging",
    ]
    resources = [item for each in applications for item in each["resources"]]
    assert len(resources) == 10
    assert list(yaml.safe_load_all(appset("manifests", "-f", ".").stdout)) == resources
    rows = [line.split() for line in appset("manifests", "-f", ".", "-o", "table").stdout.splitlines()]
    assert len(rows) == 11
    assert ["argocd/shop-staging", "rendered", "Service", "<none>", "web"] in rows


def test_a_name_means_an_application_or_else_a_set(appset):
    def chosen(name):
        return sorted(outcomes(appset("manifests", name, "-f", ".", "-o", "json")))

    assert chosen("argocd/shop-staging") == ["shop-staging"]
    assert chosen("shop") == ["shop-production", "shop-staging"]
    assert 'did you mean "monitoring"?' in appset("manifests", "monitring", "-f", ".", status=2).stderr
    assert appset("__complete", "manifests", "-f", ".", "ro").stdout.split() == ["root", ":4"]


def test_what_fails_or_is_unknown_has_a_reason_and_a_status(appset, repository):
    unknown = appset("manifests", "-f", ".", "-o", "json", "--no-build", status=3)
    assert outcomes(unknown)["root"] == "unknown"
    assert re.search("unknown: argocd/root: .*--no-build", unknown.stderr)

    shutil.rmtree(repository / "monitoring")
    failed = appset("manifests", "-f", ".", "-o", "json", status=1)
    assert (outcomes(failed)["monitoring"], outcomes(failed)["shop-staging"]) == ("failed", "rendered")
    assert "failed: argocd/monitoring: " in failed.stderr
    appset("manifests", "shop", "-f", ".")


def test_a_broken_application_is_not_taken_for_none(appset, repository):
    (repository / "bootstrap/more.yaml").write_text(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec: ["
    )
    assert "more.yaml" in appset("manifests", "-f", ".", status=3).stderr


def test_no_name_leads_out_of_the_output_directory(appset, repository):
    names = ["../../../../escaped", "/escaped", "a/b", "a:b", "A:B", "x" * 300]
    secrets = [{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}} for name in names]
    write(repository / "monitoring/odd.yaml", *secrets, {"apiVersion": "v1", "kind": "../..", "metadata": {}})
    output = repository.parent / "output"
    appset("manifests", "monitoring", "-f", ".", "--output-dir", output)
    files = [path for path in output.rglob("*") if path.is_file()]
    assert {path.parent for path in files} == {output / "argocd/monitoring"}
    assert len({path.name.lower() for path in files}) == len(names) + 3
    written = {yaml.safe_load(path.read_text())["metadata"].get("name"): path for path in files}
    assert written["scraping"].name == "ConfigMap_scraping.yaml"
    assert written["a/b"].stat().st_mode & 0o077 == 0
    assert "not an empty directory" in appset("manifests", "-f", ".", "--output-dir", output, status=2).stderr


def test_what_init_writes_gives_the_same_expansion(appset, repository):
    (repository / CONFIGURATION).unlink()
    root = yaml.safe_load((repository / "bootstrap/root.yaml").read_text())
    root["spec"]["source"]["path"] = "monitoring"
    write(repository / "bootstrap/lab: #1.yaml", root)
    write(repository / "edge/base/root.yaml", root)
    write(repository / "edge/base/kustomization.yaml", {"resources": ["root.yaml"]})
    write(repository / "edge/north/kustomization.yaml", {"resources": ["../base"], "namePrefix": "north-"})
    write(repository / "fleet/Chart.yaml", {"apiVersion": "v2", "name": "fleet", "version": "1.0.0"})
    write(repository / "fleet/templates/root.yaml", root | {"metadata": {"name": "fleet-{{ .Values.env }}"}})
    for env in ("dev", "prod"):
        write(repository / f"fleet/values-{env}.yaml", {"env": env})
    inferred = appset("manifests", "-f", ".", "-o", "json", "--repo", f"{URL}=.", status=3)
    assert {"root", "north-root", "fleet-dev", "fleet-prod", "monitoring"} <= set(outcomes(inferred))

    printed = appset("init", "--stdout", "--repo", f"{URL}=.").stdout
    assert not (repository / CONFIGURATION).exists()
    appset("init", "--repo", f"{URL}=.")
    assert (repository / CONFIGURATION).read_text() == printed
    assert len(yaml.safe_load(printed)["installations"]) > 1
    assert appset("manifests", "-f", ".", "-o", "json", status=3).stdout == inferred.stdout
    assert appset("init", "--stdout").stdout == printed


def test_init_never_overwrites(appset, repository):
    before = (repository / CONFIGURATION).read_text()
    assert "exists" in appset("init", status=2).stderr
    assert (repository / CONFIGURATION).read_text() == before


def test_the_examples_that_init_writes_are_valid(appset, repository):
    printed = appset("init", "--stdout").stdout
    uncommented = re.sub(r"(?m)^# (?=[a-z]\w*:|  )", "", printed)
    assert {"argocd", "clusters", "projects", "exclude", "policy"} <= set(yaml.safe_load(uncommented))
    (repository / CONFIGURATION).write_text(uncommented)
    shutil.copy(ROOT / "examples/policy.yaml", repository)
    appset("init", "--stdout")


def test_the_manuals_configuration_is_valid(appset, repository):
    (example,) = re.findall(
        r"(?ms)^```yaml\n(.*?)^```$", (ROOT / "docs/reference/configuration.md").read_text()
    )
    (repository / CONFIGURATION).write_text(example)
    assert "shop-production" in outcomes(appset("manifests", "-f", ".", "-o", "json"))
