"""Runs what the manual shows.

Each command of an `sh` block must succeed. In a `console` block, a line that starts with `$ ` must print
the lines below it, where `...` stands for anything. A `text` block is not run.
"""

import json
import re
import shutil

import pytest
import yaml

from guard import ROOT
from installs import CHART, SEARCH_PATH, charted, copy_manifests, kustomize, the, tool
from lab import run, wait_until
from samples import WAVE, config_map

DOCS = ROOT / "docs"
INSTALL = "helm install appset-guard manifests/chart -n appset-guard --create-namespace"


def text_of(page):
    return (DOCS / f"{page}.md").read_text()


def blocks(page, *languages):
    found = re.findall(r"(?ms)^```(\w*)\n(.*?)^```$", text_of(page))
    chosen = [(language, text) for language, text in found if language in languages]
    assert chosen, f"{page}.md has no such block"
    return chosen


@pytest.fixture
def checkout(tmp_path):
    copy_manifests(tmp_path)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    return tmp_path


def replay(node, transcript, folder):
    for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", transcript):
        done = node.shell(f"{command} 2>&1", cwd=folder, check=False)
        pattern = ".*".join(re.escape(part) for part in shown.split("..."))
        assert re.fullmatch(pattern, done.stdout, re.DOTALL), f"$ {command}\n{done.stdout}"


def wait_until_called(node):
    """The API server takes a moment to learn of a configuration or a caBundle."""

    def called():
        before = node.metric("reviews_total")
        probe = config_map("default", {WAVE: "1"})
        node.cluster.request("POST", "/api/v1/namespaces/default/configmaps?dryRun=All", probe)
        return node.metric("reviews_total") > before

    node.settle()
    if node.pods and node.cluster.get("validatingwebhookconfigurations")["items"]:
        wait_until("the API server to call the webhook", called)


@pytest.mark.parametrize(
    "page", ["quick-start", "guides/enforce", "reference/certificates", "reference/operating"]
)
def test_the_commands_of_a_page_work_in_order(node, checkout, page):
    tool("helm")
    if page != "quick-start":
        node.shell(INSTALL, cwd=checkout)
    for language, text in blocks(page, "sh", "console"):
        wait_until_called(node)
        if language == "sh":
            node.shell(text, cwd=checkout)
        else:
            replay(node, text, checkout)


def test_the_policy_page_tries_its_policy_on_a_cluster(node, checkout):
    (checkout / "policy.yaml").write_text(blocks("reference/policy", "yaml")[0][1])
    for _, text in blocks("reference/policy", "sh"):
        node.shell(text, cwd=checkout)


def examples(page, name):
    return [text for _, text in blocks(page, "yaml") if text.startswith(f"# {name}\n")]


def test_the_kustomizations_and_values_do_what_their_pages_say(checkout):
    shutil.copy(ROOT / "examples/policy.yaml", checkout)

    def built(text):
        (checkout / "kustomization.yaml").write_text(text)
        return kustomize(checkout)

    customised, moved = map(built, examples("reference/install", "kustomization.yaml"))
    policy = customised["ConfigMap", "appset-guard", "appset-guard-policy"]["data"]
    assert policy == {"policy.yaml": (checkout / "policy.yaml").read_text()}
    assert {key[1] for key in moved} == {"", "guard", "gitops"}

    second = built("{namespace: second, resources: [manifests/base/instance]}")
    assert {key[1] for key in second} == {"second"}
    assert {each["namespace"] for item in second.values() for each in item.get("subjects", [])} == {
        "appset-guard"
    }

    [narrowed] = examples("reference/security", "values.yaml")
    assert all(
        "from" in rule for rule in the("NetworkPolicy", charted(yaml.safe_load(narrowed)))["spec"]["ingress"]
    )


def test_the_application_that_installs_the_chart_is_valid(programs):
    [text] = (text for _, text in blocks("reference/install", "yaml") if "kind: Application\n" in text)
    run(programs / "kubectl-appset", "validate", "-f", "-", "--fail-on=warning", stdin=text)
    assert ROOT / yaml.safe_load(text)["spec"]["source"]["path"] == CHART


def test_every_value_component_and_alert_is_in_the_reference():
    names = {file.parent.name for file in (ROOT / "manifests").glob("*/kustomization.yaml")} - {"base"}
    names |= set(re.findall(r"alert: (\w+)", (CHART / "files/alerts/alerts.yaml").read_text()))
    schema = json.loads((CHART / "values.schema.json").read_text())["properties"]
    for key, value in yaml.safe_load((CHART / "values.yaml").read_text()).items():
        names |= {f"{key}.{field}" for field in value} if "required" in schema[key] else {key}
    page = text_of("reference/install")
    assert [name for name in sorted(names) if not re.search(f"[`/]{name}[`=]", page)] == []


@pytest.fixture
def pipeline(programs, tmp_path):
    """Runs commands in a repository with what the manual names, whose ConfigMaps have this sync wave."""
    tool("helm"), tool("kustomize")

    def invoke(script, wave):
        settings = yaml.safe_dump(config_map("shop", {WAVE: wave}))
        files = {
            "overlays/prod/kustomization.yaml": "resources: [settings.yaml]",
            "overlays/prod/settings.yaml": settings,
            "chart/Chart.yaml": "{apiVersion: v2, name: platform, version: 1.0.0}",
            "chart/templates/settings.yaml": settings,
            "clusters/all.yaml": (ROOT / "examples/clusters.yaml").read_text(),
            "apps/settings.yaml": settings,
            "-odd.yaml": settings,
        }
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        env = {"PATH": f"{programs}:{SEARCH_PATH}", "HOME": str(tmp_path)}
        return run("bash", "-ec", script, env=env, cwd=tmp_path, check=False)

    return invoke


def test_the_ci_recipes_pass_what_is_valid_and_fail_what_is_not(pipeline):
    (_, built), (_, baseline) = blocks("reference/ci", "sh")
    steps = re.findall(r"(?:run|script): (kubectl-appset .*)", text_of("reference/ci"))
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    commands = [line for line in built.splitlines() if "validate" in line] + steps
    commands += [" ".join([hook["entry"], *hook["args"], "-odd.yaml"]) for hook in hooks]
    assert steps

    assert pipeline(built, "1").returncode == 0
    for command in commands:
        assert pipeline(command, "1").returncode == 0, command
        assert pipeline(command, "soon").returncode == (0 if "--fail-on never" in command else 1), command

    assert pipeline(baseline, "soon").returncode == 0
    assert pipeline(baseline.splitlines()[-1], "later").returncode == 1


def test_links_lead_to_files_and_headings():
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    broken = []
    for page in [*DOCS.rglob("*.md"), *ROOT.glob("*.md")]:
        prose = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text())
        for name, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert broken == []
