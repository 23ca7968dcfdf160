"""What `make dist` left in build/dist, and running it away from this system."""

import json
import os
import shutil
import tarfile
from pathlib import Path

import pytest

from lab import run

ROOT = Path(__file__).resolve().parents[2]
DIST = ROOT / "build/dist"
EXAMPLES = ROOT / "examples"
NATIVE = run("dpkg", "--print-architecture").stdout.strip()
# `make packages` builds only the first.
ARCHITECTURES = [NATIVE, *([] if NATIVE == "arm64" else [pytest.param("arm64", marks=pytest.mark.slow)])]
EMULATOR = "/usr/bin/qemu-aarch64-static"


def packed(pattern):
    (path,) = DIST.glob(pattern)
    return path


def plugin_archive(architecture=NATIVE):
    return packed(f"kubectl-appset_*_linux_{architecture}.tar.gz")


def version():
    return packed("*.deb").name.split("_")[1]


def unpack(archive, folder):
    with tarfile.open(archive) as opened:
        opened.extractall(folder)
    return folder


def unpack_image(name, architecture, folder):
    """An image's configuration and its files, as skopeo and tar give them: umoci made it."""
    source = f"oci-archive:{packed(f'{name}_*.oci.tar')}:{version()}"
    skopeo = ("skopeo", "--insecure-policy", f"--override-arch={architecture}")
    # This checks every digest.
    run(*skopeo, "copy", source, f"dir:{folder / 'copy'}")
    (layer,) = json.loads((folder / "copy/manifest.json").read_text())["layers"]
    root = unpack(folder / "copy" / layer["digest"].removeprefix("sha256:"), folder / "root")
    described = json.loads(run(*skopeo, "inspect", "--config", source).stdout)
    assert described["architecture"] == architecture
    return described["config"], root


def emulator_in(root, architecture):
    """What must precede a program of that architecture inside `root`."""
    if architecture == NATIVE:
        return ()
    shutil.copy(EMULATOR, root / "qemu")
    return ("/qemu",)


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


def check_review_of_a_commit(checkout, *plugin):
    """`plugin` finds the loss in the README's pull request, which takes git, helm and kustomize."""
    shutil.copytree(EXAMPLES / "repository", checkout)
    git = ("git", "-C", checkout, "-c", "user.name=test", "-c", "user.email=test@example.com")
    for command in (("init",), ("add", "."), ("commit", "-m", "Deploy the shop")):
        run(*git, *command)
    with (checkout / "shop/overlays/production/kustomization.yaml").open("a") as overlay:
        overlay.write("namePrefix: prod-\n")
    run(*git, "commit", "-am", "Add a prefix")
    done = run(*plugin, "diff", "--from-rev=HEAD~", "-f", ".", cwd=checkout, check=False)
    assert "shop-production prunes PersistentVolumeClaim shop/uploads" in done.stdout, done.stderr
    assert done.returncode == 1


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
