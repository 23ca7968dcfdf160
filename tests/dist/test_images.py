"""The webhook's image and the one for CI, each run in a chroot."""

import http.client
import json
import os
import ssl
from contextlib import closing

import pytest

from lab import Authority, Process, free_port, run
from packages import (
    ARCHITECTURES,
    NATIVE,
    ROOT,
    check_review_of_a_commit,
    emulator_in,
    inside,
    unpack_image,
    zoned_set,
)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_webhooks_holds_one_program_and_is_not_root(architecture, tmp_path):
    config, root = unpack_image("appset-guard", architecture, tmp_path)
    assert (config["User"], config["Entrypoint"]) == ("65532:65532", ["/usr/bin/appset-guard"])
    executables = [path for path in root.rglob("*") if path.is_file() and os.access(path, os.X_OK)]
    assert [path.name for path in executables if ".so" not in path.name] == ["appset-guard"]


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_webhooks_answers_a_review(architecture, tmp_path):
    config, root = unpack_image("appset-guard", architecture, tmp_path)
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
        *(*inside(root, config["User"]), *emulator_in(root, architecture)),
        *(*config["Entrypoint"], "serve", "--state=/state"),
        *(f"--listen=127.0.0.1:{port}", f"--metrics-listen=127.0.0.1:{free_port()}"),
        *("--tls-cert=/tls/webhook.crt", "--tls-key=/tls/webhook.key"),
        log=tmp_path / "log",
    ) as webhook:
        response = webhook.wait_until("a verdict", answer)
    assert (response["uid"], response["allowed"]) == (review["request"]["uid"], False)
    assert '"05:30"' in response["status"]["message"]


@pytest.mark.slow
def test_the_one_for_ci_reviews_a_commit(tmp_path):
    config, root = unpack_image("appset-ci", NATIVE, tmp_path)
    # A container runtime mounts these.
    script = 'for each in dev proc; do mount --rbind /$each "$0/$each"; done; exec "$@"'
    check_review_of_a_commit(
        root / "deploy",
        *("unshare", "--mount", *(["--map-root-user"] if os.geteuid() else []), "sh", "-ec", script, root),
        *("/usr/sbin/chroot", root, "env", "-i", "--chdir=/deploy", *config["Env"], "kubectl-appset"),
    )


@pytest.mark.slow
@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_one_for_ci_has_its_tools(architecture, tmp_path):
    _, root = unpack_image("appset-ci", architecture, tmp_path)
    start = (*inside(root), *emulator_in(root, architecture))
    for command, printed in {
        "/usr/local/bin/helm version": "v4.",
        "/usr/local/bin/kustomize version": "v5.",
        "/usr/bin/curl --version": "https",
        "/usr/bin/jq -n 1+1": "2",
    }.items():
        assert printed in run(*start, *command.split(), env=os.environ | {"HOME": "/tmp"}).stdout
    assert ssl.create_default_context(cafile=root / "etc/ssl/certs/ca-certificates.crt").get_ca_certs()
    assert "Apache License" in (root / "usr/share/doc/helm/THIRD-PARTY-LICENSES").read_text()
