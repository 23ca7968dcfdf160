"""The plugin's archive, on a system that has nothing else, and through krew."""

import json
import os
import shutil
import ssl
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import yaml

from lab import Authority, run
from packages import (
    DIST,
    EMULATOR,
    EXAMPLES,
    NATIVE,
    check_plugin_on,
    check_review_of_a_commit,
    inside,
    plugin_archive,
    unpack,
    version,
    with_path,
    zoned_set,
)


@pytest.fixture
def root(tmp_path):
    unpack(plugin_archive(), tmp_path / "root/opt/a:b c")
    return tmp_path / "root"


@pytest.fixture
def appset(root):
    return lambda *words, stdin="": run(
        *inside(root),
        "/opt/a:b c/kubectl-appset",
        *words,
        stdin=stdin,
        env={"PATH": os.environ["PATH"]},
        check=False,
    )


def put(root, path, content):
    target = root / path.lstrip("/")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content)


def test_it_needs_nothing_of_the_system(appset):
    assert appset("--version").stdout.strip() == version()
    done = appset("validate", "-f", "-", stdin=(EXAMPLES / "faulty.yaml").read_text())
    assert (done.returncode, 'did you mean "environment"?' in done.stdout) == (1, True), done.stderr


def test_time_zones_are_the_systems_or_unknown(root, appset):
    def rendered():
        return appset("validate", "-f", "-", stdin=json.dumps(zoned_set()))

    assert rendered().returncode == 0
    zone = "/usr/share/zoneinfo/Asia/Kolkata"
    put(root, zone, Path(zone).read_bytes())
    assert '"05:30"' in rendered().stdout


class EmptyCluster(BaseHTTPRequestHandler):
    def do_GET(self):
        body = b'{"metadata": {}, "items": []}'
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@pytest.mark.parametrize(
    "bundle",
    ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem"],
)
def test_hosts_and_authorities_are_the_systems(tmp_path, root, appset, bundle):
    authority = Authority(tmp_path)
    pair = authority.serving("api", "DNS:api.test")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pair.certificate, pair.key)
    put(root, "/etc/hosts", b"127.0.0.1 api.test\n")
    # As on Fedora and Arch, modules are named that the archive does not hold.
    put(root, "/etc/nsswitch.conf", b"hosts: myhostname resolve [!UNAVAIL=return] files\n")
    with HTTPServer(("127.0.0.1", 0), EmptyCluster) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        listing = ("list", f"--server=https://api.test:{server.server_port}")
        untrusted = appset(*listing)
        put(root, bundle, authority.certificate.read_bytes())
        trusted = appset(*listing)
        server.shutdown()
    assert "not trusted" in untrusted.stderr
    assert trusted.returncode == 0, trusted.stderr


def test_it_runs_the_users_git(tmp_path, root):
    origin = tmp_path / "origin"
    put(origin, "apps/shop/app.yaml", b"{}")
    git = ("git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.com")
    for command in (("init",), ("add", "."), ("commit", "-m", "Add the shop")):
        run(*git, *command)
    url = "https://git.example.com/shop.git"
    (tmp_path / ".gitconfig").write_text(f'[url "file://{origin}"]\ninsteadOf = {url}\n')
    shop = zoned_set()
    shop["spec"]["generators"] = [
        {"git": {"repoURL": url, "revision": "HEAD", "directories": [{"path": "apps/*"}]}}
    ]
    shop["spec"]["template"]["metadata"]["name"] = "{{ .path.basename }}"
    done = run(
        *(root / "opt/a:b c/kubectl-appset", "render", "--fetch", "-o", "name", "-f", "-"),
        stdin=json.dumps(shop),
        env={"HOME": str(tmp_path), "PATH": str(Path(shutil.which("git")).parent)},
        cwd=tmp_path,
    )
    assert done.stdout == "shop\n", done.stderr


def test_it_reviews_a_commit(tmp_path, root):
    check_review_of_a_commit(tmp_path / "deploy", root / "opt/a:b c/kubectl-appset")


@pytest.mark.slow
@pytest.mark.skipif(NATIVE == "arm64", reason="the other tests run it with no emulator")
def test_the_one_for_arm64_reviews_a_commit(tmp_path):
    folder = unpack(plugin_archive("arm64"), tmp_path / "plugin")
    assert "AArch64" in run("readelf", "--file-header", folder / "kubectl-appset").stdout
    # qemu does not follow the launcher into the next program.
    loader = (folder / "libexec/ld.so", "--library-path", folder / "libexec")
    check_review_of_a_commit(tmp_path / "deploy", EMULATOR, *loader, folder / "libexec/kubectl-appset")


def test_the_licence_of_each_library_comes_along(root):
    notices = (root / "opt/a:b c/THIRD-PARTY-LICENSES").read_text()
    sources = ("boost1.81", "cctz", "cli11", "glibc", "jq", "libonig", "lua5.4", "openssl", "re2")
    assert [source for source in sources if f"======== {source} " not in notices] == []
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in notices


def test_kubectl_finds_it_on_the_path(tmp_path):
    check_plugin_on(with_path(unpack(plugin_archive(), tmp_path)))


@pytest.mark.slow
def test_krew_installs_it(tmp_path):
    manifest = DIST / "appset.yaml"
    archive = plugin_archive()
    environment = {**with_path(tmp_path / "bin"), "KREW_ROOT": str(tmp_path), "KREW_NO_UPGRADE_CHECK": "1"}
    # krew wants an index, though it does not read one here.
    run("git", "init", tmp_path / "index/default")

    altered = tmp_path / archive.name
    altered.write_bytes(archive.read_bytes() + b"\0")
    install = ("krew", "install", f"--manifest={manifest}", "--archive")
    assert "checksum does not match" in run(*install, altered, env=environment, check=False).stderr

    run(*install, archive, env=environment)
    advice = yaml.safe_load(manifest.read_text())["spec"]["caveats"].split("\n", 1)[1]
    run("sh", "-ec", advice, env=environment)
    check_plugin_on(environment)
