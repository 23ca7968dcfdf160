"""`render --fetch` against a stand-in for GitHub, over TLS. tests/remote has the providers' details."""

import json
import os
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lab import Authority, run
from objects import application_set

PULL = {
    "number": 7,
    "user": {"login": "ann"},
    "head": {"ref": "Fix_It", "sha": "a" * 40},
    "base": {"ref": "main"},
}


class GitHub(BaseHTTPRequestHandler):
    def do_GET(self):
        private = self.path.startswith("/api/v3/repos/acme/shop/pulls?")
        visible = private and self.headers["Authorization"] == "Bearer hush"
        body = json.dumps([PULL] if visible else {"message": "Not Found"}).encode()
        self.send_response(200 if visible else 404)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def github(tmp_path):
    pair = Authority(tmp_path).serving("github")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pair.certificate, pair.key)
    with ThreadingHTTPServer(("127.0.0.1", 0), GitHub) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_pull_requests_are_fetched_only_on_request_and_with_trust(programs, github, tmp_path):
    previews = application_set(
        "pr", "argocd", {"pullRequest": {"github": {"api": github, "owner": "acme", "repo": "shop"}}}
    )
    previews["spec"]["template"]["metadata"]["name"] = "pr-{{number}}-{{branch_slug}}"
    trusting = {"GITHUB_TOKEN": "hush", "GITHUB_API_URL": github, "SSL_CERT_FILE": str(tmp_path / "ca.crt")}

    def render(*flags, without=""):
        env = {
            "PATH": os.environ["PATH"],
            **{name: value for name, value in trusting.items() if name != without},
        }
        command = (programs / "kubectl-appset", "render", "-f", "-", "-o", "json", *flags)
        return run(*command, stdin=json.dumps(previews), env=env, check=False)

    assert [item["metadata"]["name"] for item in json.loads(render("--fetch").stdout)["items"]] == [
        "pr-7-fix-it"
    ]
    assert render().returncode == 3
    for without, words in (("GITHUB_API_URL", "no token was sent"), ("SSL_CERT_FILE", "not trusted")):
        done = render("--fetch", without=without)
        assert done.returncode == 3
        assert words in done.stderr
