"""Holds the reference to the programs and the manifests. test_guides.py follows the guides."""

import json
import re
import shutil

import pytest
import yaml

import command_reference
from guard import ROOT
from installs import CHART, SEARCH_PATH, charted, copy_manifests, kustomize, the, tool
from lab import run
from reader import DOCS, INSTALL, Reader, blocks, wait_until_called
from samples import WAVE, config_map

REFERENCE = DOCS / "reference"


def texts(page, language):
    return [text for *_, text in blocks(REFERENCE / f"{page}.md", language)]


@pytest.fixture
def checkout(tmp_path):
    copy_manifests(tmp_path)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    return tmp_path


@pytest.mark.parametrize("page", ["certificates", "operating"])
def test_the_commands_of_a_page_work_in_order(node, checkout, page):
    tool("helm")
    node.shell(INSTALL, cwd=checkout)
    Reader(REFERENCE / f"{page}.md", checkout, node.env).finish(lambda: wait_until_called(node))


def test_the_policies_are_valid(programs, tmp_path):
    for text in texts("policy", "yaml") + texts("deletion-guard", "yaml"):
        if "kind: Policy" in text:
            (tmp_path / "policy.yaml").write_text(text)
            flags = ("--policy", tmp_path / "policy.yaml", "-f", ROOT / "examples/clusters.yaml")
            run(programs / "kubectl-appset", "validate", *flags)


def examples(page, name):
    return [text for text in texts(page, "yaml") if text.startswith(f"# {name}\n")]


def test_the_kustomizations_and_values_do_what_their_pages_say(checkout):
    shutil.copy(ROOT / "examples/policy.yaml", checkout)

    def built(text):
        (checkout / "kustomization.yaml").write_text(text)
        return kustomize(checkout)

    customised, moved = map(built, examples("install", "kustomization.yaml"))
    policy = customised["ConfigMap", "appset-guard", "appset-guard-policy"]["data"]
    assert policy == {"policy.yaml": (checkout / "policy.yaml").read_text()}
    assert {key[1] for key in moved} == {"", "guard", "gitops"}

    second = built("{namespace: second, resources: [manifests/base/instance]}")
    assert {key[1] for key in second} == {"second"}
    assert {each["namespace"] for item in second.values() for each in item.get("subjects", [])} == {
        "appset-guard"
    }

    [narrowed] = examples("security", "values.yaml")
    assert all(
        "from" in rule for rule in the("NetworkPolicy", charted(yaml.safe_load(narrowed)))["spec"]["ingress"]
    )


def test_the_application_that_installs_the_chart_is_valid(programs):
    [text] = (text for text in texts("install", "yaml") if "kind: Application\n" in text)
    run(programs / "kubectl-appset", "validate", "-f", "-", "--fail-on=warning", stdin=text)
    assert ROOT / yaml.safe_load(text)["spec"]["source"]["path"] == CHART


def test_every_value_component_and_alert_is_in_the_reference():
    names = {file.parent.name for file in (ROOT / "manifests").glob("*/kustomization.yaml")} - {"base"}
    names |= set(re.findall(r"alert: (\w+)", (CHART / "files/alerts/alerts.yaml").read_text()))
    schema = json.loads((CHART / "values.schema.json").read_text())["properties"]
    for key, value in yaml.safe_load((CHART / "values.yaml").read_text()).items():
        names |= {f"{key}.{field}" for field in value} if "required" in schema[key] else {key}
    page = (REFERENCE / "install.md").read_text()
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
    [built] = texts("ci", "sh")
    steps = re.findall(r"(?:run|script): (kubectl-appset .*)", (REFERENCE / "ci.md").read_text())
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    commands = [line for line in built.splitlines() if "validate" in line] + steps
    commands += [" ".join([hook["entry"], *hook["args"], "-odd.yaml"]) for hook in hooks]
    assert steps

    assert pipeline(built, "1").returncode == 0
    for command in commands:
        assert pipeline(command, "1").returncode == 0, command
        assert pipeline(command, "soon").returncode == (0 if "--fail-on never" in command else 1), command


def test_the_guides_baseline_hides_only_old_findings(pipeline):
    guide = blocks(DOCS / "guides/review-pull-requests.md", "sh")
    [baseline] = (text for *_, text in guide if "--baseline" in text)
    assert pipeline(baseline, "soon").returncode == 0
    assert pipeline(baseline.splitlines()[-1], "later").returncode == 1


def test_the_command_reference_is_current(programs):
    assert command_reference.page(programs) == (REFERENCE / "commands.md").read_text(), "run: make docs"


def test_every_metric_is_in_the_reference(start_webhook):
    exported = re.findall(r"(?m)^# TYPE appset_guard_(\w+)", start_webhook(register=False).exposition())
    page = (REFERENCE / "monitoring.md").read_text()
    assert exported
    assert [name for name in exported if f"`{name}`" not in page] == []


def test_every_page_is_in_an_index():
    indexes = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", REFERENCE / "README.md"]
    listed = {(index.parent / name).resolve() for index in indexes for name, _ in links(index)}
    assert sorted(set(DOCS.rglob("*.md")) - listed) == []


def links(page):
    """The (file, anchor) of each link that stays in the repository."""
    prose = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text())
    return re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose)


def test_links_lead_to_files_and_headings():
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    broken = []
    for page in [*DOCS.rglob("*.md"), *ROOT.glob("*.md")]:
        for name, anchor in links(page):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(ROOT)}: {name}#{anchor}")
    assert broken == []
