"""The GitHub Action's step, run as a runner would, with build/dist for the release."""

import os
import re
import shutil
from pathlib import Path

import pytest
import yaml

from lab import run
from packages import DIST, EXAMPLES, ROOT, packed

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
(STEP,) = ACTION["runs"]["steps"]


@pytest.fixture
def workspace(tmp_path):
    """A repository whose one commit holds a set of 24 Applications."""
    folder = tmp_path / "workspace"
    folder.mkdir()
    write_set(folder, 24)
    git = ("git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.com")
    for command in (("init",), ("add", "."), ("commit", "-m", "Add the shop")):
        run(*git, *command)
    return folder


def write_set(folder, count):
    shop = yaml.safe_load((EXAMPLES / "guestbook.yaml").read_text())
    shop["spec"]["generators"] = [{"list": {"elements": [{"store": str(n)} for n in range(count)]}}]
    shop["spec"]["template"] = {
        "metadata": {"name": "shop-{{ .store }}"},
        "spec": {
            "project": "default",
            "source": {"repoURL": "https://git.example.com/shop.git", "path": "."},
            "destination": {"name": "in-cluster", "namespace": "shop-{{ .store }}"},
        },
    }
    (folder / "shop.yaml").write_text(yaml.safe_dump(shop))


@pytest.fixture
def action(tmp_path, workspace):
    def invoke(**inputs):
        given = {"base": "HEAD", "download-url": DIST.as_uri()}
        given |= {name.replace("_", "-"): value for name, value in inputs.items()}
        context = {f"inputs.{name}": given.get(name, it["default"]) for name, it in ACTION["inputs"].items()}
        context["github.action_repository"] = "owner/name"
        environment = {
            **{name: context[re.fullmatch(r"\$\{\{ (.*) }}", it)[1]] for name, it in STEP["env"].items()},
            **{
                name: str(tmp_path / name) for name in ("GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STEP_SUMMARY")
            },
            **{"GITHUB_ACTION_PATH": str(ROOT), "RUNNER_TEMP": str(tmp_path), "PATH": os.defpath},
        }
        return run("bash", "-eo", "pipefail", "-c", STEP["run"], env=environment, cwd=workspace, check=False)

    return invoke


def test_findings_become_annotations_and_inputs_stay_text(action, workspace):
    assert "${{" not in STEP["run"]
    name = "-a b $(touch ran).yaml"
    shutil.copy(EXAMPLES / "faulty.yaml", workspace / name)
    done = action(path=f"shop.yaml\n{name}\n")
    assert done.returncode == 1, done.stderr
    assert f"::error file={name},line=15," in done.stdout
    assert not (workspace / "ran").exists()
    assert action(fail_on="never").returncode == 0


def test_later_steps_find_the_plugin(action, tmp_path):
    assert action(command="install").returncode == 0
    run(Path((tmp_path / "GITHUB_PATH").read_text().strip()) / "kubectl-appset", "--version")


@pytest.mark.parametrize(
    ("count", "fail_on", "status", "annotation"),
    [
        (24, "change", 0, ""),
        (25, "", 0, "::notice "),
        (25, "change", 1, "::notice "),
        (1, "", 3, "::error "),
        (1, "never", 0, "::error "),
    ],
)
def test_diff_fails_as_asked(action, tmp_path, workspace, count, fail_on, status, annotation):
    write_set(workspace, count)
    done = action(command="diff", fail_on=fail_on)
    assert done.returncode == status, done.stderr
    assert [line[: len(annotation)] for line in done.stdout.splitlines()] == [annotation] * bool(annotation)
    outputs = dict(line.split("=", 1) for line in (tmp_path / "GITHUB_OUTPUT").read_text().splitlines())
    summary = (tmp_path / "GITHUB_STEP_SUMMARY").read_text()
    assert Path(outputs["report"]).read_text() == summary
    assert ("shop-2" in summary) == (count != 24)


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({"sha256": "0" * 64}, "does not match its checksum"),
        ({"command": "render"}, "command is validate, diff or install"),
        ({"path": " \n"}, "is empty"),
        ({"command": "diff", "base": ""}, 'needs the input "base"'),
        ({"command": "diff", "base": "absent", "fail_on": "never"}, "could not compare"),
    ],
)
def test_mistakes_fail_the_step(action, inputs, words):
    done = action(**inputs)
    assert (done.returncode, words in done.stdout) == (2, True), done.stdout + done.stderr


def test_an_altered_archive_is_not_unpacked(action, tmp_path):
    archive = packed("kubectl-appset_*.tar.gz")
    shutil.copy(DIST / "SHA256SUMS", tmp_path)
    (tmp_path / archive.name).write_bytes(archive.read_bytes() + b"\0")
    assert "does not match its checksum" in action(download_url=tmp_path.as_uri()).stdout
    assert not list(tmp_path.rglob("kubectl-appset"))
