"""What `make dist` left in build/dist, and running it away from this system."""

import os
import tarfile
from pathlib import Path

from lab import run

ROOT = Path(__file__).resolve().parents[2]
DIST = ROOT / "build/dist"
EXAMPLES = ROOT / "examples"


def packed(pattern):
    (path,) = DIST.glob(pattern)
    return path


def version():
    return packed("*.deb").name.split("_")[1]


def unpack(archive, folder):
    with tarfile.open(archive) as opened:
        opened.extractall(folder)
    return folder


def inside(root, user="65534:65534"):
    """The start of a command that runs with `root` as its whole file system, and without privileges."""
    if os.geteuid() == 0:
        return ("chroot", f"--userspec={user}", root)
    uid, gid = user.split(":")
    return ("unshare", f"--map-user={uid}", f"--map-group={gid}", f"--root={root}")


def with_path(folder):
    return {**os.environ, "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


def check_plugin_on(environment):
    """kubectl finds the plugin, runs it and completes it."""
    faulty = run(
        "kubectl", "appset", "validate", "-f", EXAMPLES / "faulty.yaml", env=environment, check=False
    )
    assert (faulty.returncode, "template-parameter" in faulty.stdout) == (1, True), faulty.stderr
    assert run("kubectl", "__complete", "appset", "vali", env=environment).stdout.startswith("validate\t")


def zoned_set():
    """A set whose Application is called "05:30", which is no valid name, if time zones are known."""
    return {
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "ApplicationSet",
        "metadata": {"name": "clock", "namespace": "argocd"},
        "spec": {
            "goTemplate": True,
            "generators": [{"list": {"elements": [{"zone": "Asia/Kolkata"}]}}],
            "template": {
                "metadata": {"name": '{{ dateInZone "15:04" 0 .zone }}'},
                "spec": {
                    "project": "default",
                    "source": {"repoURL": "https://git.example.com/clock.git", "path": "."},
                    "destination": {"name": "in-cluster", "namespace": "clock"},
                },
            },
        },
    }
