"""The .deb, the image, the chart, the checksums, and installing from source."""

import http.client
import json
import os
import shutil
import ssl
import subprocess
from contextlib import closing

import pytest
import yaml

from lab import Authority, Process, free_port, run
from packages import DIST, ROOT, check_plugin_on, inside, packed, unpack, version, with_path, zoned_set


def test_every_file_has_its_checksum():
    checked = run("sha256sum", "--check", "SHA256SUMS", cwd=DIST).stdout.splitlines()
    assert {f"{path.name}: OK" for path in DIST.iterdir() if path.name != "SHA256SUMS"} == set(checked)


def test_krews_manifest_names_the_archive():
    archive = packed("kubectl-appset_*.tar.gz")
    (platform,) = yaml.safe_load((DIST / "appset.yaml").read_text())["spec"]["platforms"]
    assert platform["uri"].endswith(f"/{archive.name}")
    assert platform["sha256"] == run("sha256sum", archive).stdout.split()[0]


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


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    """The image's configuration and its unpacked files, as skopeo and tar give them: umoci made it."""
    folder = tmp_path_factory.mktemp("image")
    source = f"oci-archive:{packed('*.oci.tar')}:{version()}"
    # This checks every digest.
    run("skopeo", "--insecure-policy", "copy", source, f"dir:{folder / 'copy'}")
    (layer,) = json.loads((folder / "copy/manifest.json").read_text())["layers"]
    root = unpack(folder / "copy" / layer["digest"].removeprefix("sha256:"), folder / "root")
    return json.loads(run("skopeo", "inspect", "--config", source).stdout)["config"], root


def test_the_image_holds_one_program_and_is_not_root(image):
    config, root = image
    assert (config["User"], config["Entrypoint"]) == ("65532:65532", ["/usr/bin/appset-guard"])
    executables = [path for path in root.rglob("*") if path.is_file() and os.access(path, os.X_OK)]
    assert [path.name for path in executables if ".so" not in path.name] == ["appset-guard"]


def test_the_image_answers_a_review(image, tmp_path):
    config, root = image
    authority = Authority(root / "tls")
    authority.serving("webhook").key.chmod(0o644)
    (root / "state").mkdir()
    review = json.loads((ROOT / "tests/webhook/reviews/set-create.json").read_text())
    review["request"]["object"]["spec"] = zoned_set()["spec"]
    port = free_port()
    trust = ssl.create_default_context(cafile=authority.certificate)

    def answer():
        with closing(http.client.HTTPSConnection("127.0.0.1", port, context=trust, timeout=60)) as client:
            client.request("POST", "/validate", json.dumps(review), {"Content-Type": "application/json"})
            return json.load(client.getresponse())["response"]

    with Process(
        *(*inside(root, config["User"]), *config["Entrypoint"], "serve", "--state=/state"),
        *(f"--listen=127.0.0.1:{port}", f"--metrics-listen=127.0.0.1:{free_port()}"),
        *("--tls-cert=/tls/webhook.crt", "--tls-key=/tls/webhook.key"),
        log=tmp_path / "log",
    ) as webhook:
        response = webhook.wait_until("a verdict", answer)
    assert (response["uid"], response["allowed"]) == (review["request"]["uid"], False)
    assert '"05:30"' in response["status"]["message"]


def test_the_chart_runs_this_version():
    rendered = run("helm", "template", "appset-guard", packed("*.tgz")).stdout
    (deployment,) = (each for each in yaml.safe_load_all(rendered) if each and each["kind"] == "Deployment")
    assert deployment["spec"]["template"]["spec"]["containers"][0]["image"] == f"appset-guard:{version()}"


@pytest.mark.slow
def test_packing_again_gives_the_same_bytes():
    before = (DIST / "SHA256SUMS").read_text()
    assert run(ROOT / "packaging/dist.sh").stdout == before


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
