"""The GitHub Action installs the plugin from build/dist. tests/e2e has what it does with it."""

import os
import shutil
from pathlib import Path

import pytest

from action_runner import run_action
from lab import run
from packages import DIST, plugin_archive, version


@pytest.fixture
def install(tmp_path):
    def invoke(release=DIST, env=None, **inputs):
        return run_action(
            tmp_path, tmp_path, {"command": "install", "download-url": release.as_uri()} | inputs, env=env
        )

    return invoke


def test_later_steps_find_the_plugin(install):
    job = install()
    assert (job.status, job.outputs["status"]) == (0, "0"), job.log
    run(Path(job.path) / "kubectl-appset", "--version")


@pytest.mark.parametrize(
    ("system", "machine", "platform"),
    [
        ("Darwin", "arm64", "darwin_arm64"),
        ("Darwin", "x86_64", "darwin_amd64"),
        ("Linux", "aarch64", "linux_arm64"),
    ],
)
def test_each_runner_asks_for_its_own_archive(install, tmp_path, system, machine, platform):
    uname = tmp_path / "bin/uname"
    uname.parent.mkdir()
    uname.write_text(f'#!/bin/sh\nif [ "$1" = -s ]; then echo {system}; else echo {machine}; fi\n')
    uname.chmod(0o755)
    job = install(release=tmp_path, env={"PATH": f"{uname.parent}:{os.defpath}"})
    assert f"/kubectl-appset_{version()}_{platform}.tar.gz" in job.commands[0]


def test_a_pinned_checksum_must_match(install):
    job = install(sha256="0" * 64)
    assert (job.status, "does not match its checksum" in job.commands[0]) == (2, True)


def test_an_altered_archive_is_not_unpacked(install, tmp_path):
    archive = plugin_archive()
    shutil.copy(DIST / "SHA256SUMS", tmp_path)
    (tmp_path / archive.name).write_bytes(archive.read_bytes() + b"\0")
    assert "does not match its checksum" in install(release=tmp_path).commands[0]
    assert not list(tmp_path.rglob("kubectl-appset"))
