"""The GitHub Action installs the plugin from build/dist. tests/e2e has what it does with it."""

import shutil
from pathlib import Path

import pytest

from action_runner import run_action
from lab import run
from packages import DIST, plugin_archive


@pytest.fixture
def install(tmp_path):
    def invoke(release=DIST, **inputs):
        return run_action(tmp_path, tmp_path, {"command": "install", "download-url": release.as_uri()} | inputs)

    return invoke


def test_later_steps_find_the_plugin(install):
    job = install()
    assert (job.status, job.outputs["status"]) == (0, "0"), job.log
    run(Path(job.path) / "kubectl-appset", "--version")


def test_a_pinned_checksum_must_match(install):
    job = install(sha256="0" * 64)
    assert (job.status, "does not match its checksum" in job.commands[0]) == (2, True)


def test_an_altered_archive_is_not_unpacked(install, tmp_path):
    archive = plugin_archive()
    shutil.copy(DIST / "SHA256SUMS", tmp_path)
    (tmp_path / archive.name).write_bytes(archive.read_bytes() + b"\0")
    assert "does not match its checksum" in install(release=tmp_path).commands[0]
    assert not list(tmp_path.rglob("kubectl-appset"))
