"""The .deb, the chart, the checksums, krew's manifest, the formula, and installing from source."""

import re
import shutil
import subprocess

import pytest
import yaml

from lab import run
from packages import DIST, ROOT, check_plugin_on, check_review_of_a_commit, packed, version, with_path


def test_every_file_has_its_checksum():
    checked = run("sha256sum", "--check", "SHA256SUMS", cwd=DIST).stdout.splitlines()
    assert {f"{path.name}: OK" for path in DIST.iterdir() if path.name != "SHA256SUMS"} == set(checked)


def archives():
    """The name and the checksum of each archive, by system and architecture."""
    return {
        tuple(path.name.removesuffix(".tar.gz").split("_")[2:]): (
            path.name,
            run("sha256sum", path).stdout[:64],
        )
        for path in DIST.glob("kubectl-appset_*.tar.gz")
    }


def test_krews_manifest_names_each_archive():
    named = {}
    for platform in yaml.safe_load((DIST / "appset.yaml").read_text())["spec"]["platforms"]:
        labels = platform["selector"]["matchLabels"]
        named[labels["os"], labels["arch"]] = (platform["uri"].split("/")[-1], platform["sha256"])
    assert named == archives() != {}


def test_the_formula_names_each_archive():
    words = {"macos": "darwin", "linux": "linux", "intel": "amd64", "arm": "arm64"}
    pattern = r'on_(\w+) do\s+on_(\w+) do\s+url ".*/(.*)"\s+sha256 "(.*)"'
    blocks = re.findall(pattern, (DIST / "kubectl-appset.rb").read_text())
    assert {(words[system], words[cpu]): tuple(file) for system, cpu, *file in blocks} == archives() != {}


def test_the_deb_installs_and_leaves_nothing_behind(tmp_path):
    root = tmp_path / "root"
    (root / "var/lib/dpkg").mkdir(parents=True)
    dpkg = ("dpkg", f"--root={root}", f"--log={tmp_path / 'log'}", "--force-not-root", "--force-bad-path")
    # The scratch root has none of the packages that it depends on. This system has.
    run(*dpkg, "--force-depends", "--install", packed("*.deb"))
    depends = run("dpkg-deb", "--field", packed("*.deb"), "Depends").stdout.strip()
    assert "libjq1" in depends
    run("dpkg-checkbuilddeps", "-I", "-d", depends, "/dev/null")

    assert run(root / "usr/bin/appset-guard", "--version").stdout.split()[-1] == version()
    check_plugin_on(with_path(root / "usr/bin"))
    check_review_of_a_commit(tmp_path / "deploy", root / "usr/bin/kubectl-appset")
    for script in (
        "bash-completion/completions/kubectl-appset",
        "zsh/vendor-completions/_kubectl-appset",
        "fish/vendor_completions.d/kubectl-appset.fish",
    ):
        assert "__complete" in (root / "usr/share" / script).read_text()
    documents = root / "usr/share/doc/appset-guard"
    assert "/usr/share/common-licenses/Apache-2.0" in (documents / "copyright").read_text()
    assert {path.name for path in documents.iterdir()} == {"copyright", "THIRD-PARTY-LICENSES"}

    run(*dpkg, "--purge", "appset-guard")
    assert not (root / "usr").exists()


def test_the_chart_runs_this_version():
    rendered = run("helm", "template", "appset-guard", packed("*.tgz")).stdout
    (deployment,) = (each for each in yaml.safe_load_all(rendered) if each and each["kind"] == "Deployment")
    assert deployment["spec"]["template"]["spec"]["containers"][0]["image"] == f"appset-guard:{version()}"


@pytest.mark.slow
def test_packing_again_gives_the_same_bytes():
    before = (DIST / "SHA256SUMS").read_text()
    subprocess.run(("make", "dist"), cwd=ROOT, check=True)
    assert (DIST / "SHA256SUMS").read_text() == before


@pytest.mark.slow
def test_a_clone_builds_and_installs(tmp_path):
    clone, prefix = tmp_path / "clone", tmp_path / "prefix"
    run("git", "clone", f"file://{ROOT}", clone)
    run("cmake", "--preset", "release", cwd=clone)
    subprocess.run(("cmake", "--build", "--preset", "release"), cwd=clone, check=True)
    run("cmake", "--install", "build", "--prefix", prefix, cwd=clone)
    shutil.rmtree(clone)
    assert run(prefix / "bin/appset-guard", "--version").stdout.split()[-1] == version()
    check_plugin_on(with_path(prefix / "bin"))
    check_review_of_a_commit(tmp_path / "deploy", prefix / "bin/kubectl-appset")
