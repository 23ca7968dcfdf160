"""The program as a process: TLS, sizes, certificates, signals and mistakes at the start."""

import json
import signal
import socket
import ssl
from contextlib import closing

import pytest

from guard import ROOT
from lab import Process, run, wait_until
from samples import WAVE, config_map

REVIEWS = ROOT / "tests/webhook/reviews"


@pytest.fixture
def server(start_webhook):
    return start_webhook(register=False)


def presented(connection):
    if connection.sock is None:
        connection.connect()
    return connection.sock.getpeercert()["serialNumber"]


def serial(webhook):
    with closing(webhook.connect()) as connection:
        return presented(connection)


@pytest.mark.parametrize(
    ("version", "accepted"), [("1", False), ("1_1", False), ("1_2", True), ("1_3", True)]
)
def test_tls_starts_at_1_2(server, version, accepted):
    client = ("openssl", "s_client", "-connect", f"127.0.0.1:{server.port}", "-cipher", "ALL:@SECLEVEL=0")
    done = run(*client, f"-tls{version}", check=False)
    assert (done.returncode == 0, "alert protocol version" in done.stderr) == (accepted, not accepted)


def test_the_largest_review_that_an_api_server_can_send_is_answered(server):
    review = json.loads((REVIEWS / "application-status-update.json").read_text())
    for side in ("object", "oldObject"):
        review["request"][side]["spec"]["info"] = [{"name": side, "value": "<" * (3 << 20)}]
    body = json.dumps(review).replace("<", "\\u003c").encode()
    status, answer = server.call("POST", "/validate", body)
    assert (status, json.loads(answer)["response"]["allowed"]) == (200, True)

    status, answer = server.call("POST", "/validate", body + b" " * (5 << 20))
    assert (status, answer) == (413, "the body is larger than the limit of 41943040 bytes\n")


def test_a_renewed_certificate_is_served_and_a_broken_one_is_not(server):
    with closing(server.connect()) as older:
        first = presented(older)
        server.issue_certificate()
        second = wait_until("the new certificate", lambda: (now := serial(server)) != first and now)
        older.request("GET", "/healthz")
        assert older.getresponse().status == 200

    (server.tls / "tls.key").write_bytes((server.tls / "ca.key").read_bytes())
    wait_until("a complaint", lambda: server.metric("last_load_successful", subject="certificate") == 0)
    server.process.wait_for_output("the key does not belong to the certificate")
    assert serial(server) == second


def test_a_client_that_does_not_trust_us_is_logged(server):
    with socket.create_connection(("127.0.0.1", server.port)) as plain, pytest.raises(ssl.SSLError):
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).wrap_socket(plain, server_hostname="127.0.0.1")
    [entry] = wait_until("a log line", lambda: server.logs("TLS handshake failed"))
    assert "unknown ca" in entry["cause"]


def test_sigterm_drains_and_the_api_server_loses_no_request(cluster, start_webhook, namespace):
    webhook = start_webhook("--drain-seconds=600")
    path = f"/api/v1/namespaces/{namespace}/configmaps"
    faulty = config_map(namespace, {WAVE: "1.5"})
    statuses = []
    for count in range(40):
        if count == 10:
            webhook.process.child.terminate()
        statuses.append(cluster.request("POST", path, faulty)[0])
    assert statuses == [403] * 40  # A failed call would have been admitted.

    webhook.process.wait_for_output("draining")
    with closing(webhook.connect()) as connection:
        connection.request("GET", "/readyz")
        reply = connection.getresponse()
        assert (reply.status, reply.headers["Connection"]) == (503, "close")
    assert webhook.process.stop(grace=60) == 0  # A second signal cuts the wait short.


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_it_exits_cleanly_though_a_client_is_idle(start_webhook, how):
    webhook = start_webhook("--drain-seconds=1", register=False)
    with closing(webhook.connect()) as idle:
        idle.connect()
        webhook.process.child.send_signal(how)
        assert webhook.process.child.wait(60) == 0


def test_with_no_world_the_answer_says_that_a_set_was_judged_alone(server, tmp_path):
    command = server.process.command[: server.process.command.index("--state")]
    server.process.stop()
    with Process(*command, log=tmp_path / "log", env={}):
        wait_until("the webhook", lambda: server.call("GET", "/readyz")[0] == 200)
        answers = [
            server.call("POST", "/validate", (REVIEWS / f"{name}.json").read_bytes())[1]
            for name in ("set-create", "cronjob-create")
        ]
    assert ["judged alone" in answer for answer in answers] == [True, False]


def test_a_mistake_at_the_start_is_named(server, tmp_path):
    (tmp_path / "policy.yaml").write_text("apiVersion: appset-guard.io/v1\nkind: Policy\nrule: {}\n")
    good = {
        "--listen": "127.0.0.1:0",
        "--tls-cert": server.tls / "tls.crt",
        "--tls-key": server.tls / "tls.key",
    }
    mistakes = [
        ("--policy", tmp_path / "policy.yaml", "policy.yaml:3:1: "),
        ("--policy", tmp_path / "absent.yaml", "absent.yaml: No such file"),
        ("--state", tmp_path / "absent", "absent: No such file"),
        ("--tls-key", server.tls / "ca.key", "ca.key: the key does not belong"),
        ("--listen", f"127.0.0.1:{server.port}", "Address already in use"),
        ("--mode", "strict", "audit,enforce,warn"),
        ("--threads", "0", "--threads"),
        ("--argocd-namespace", "east,west", '"east,west" is no namespace: it holds ","'),
    ]
    for flag, value, complaint in mistakes:
        flags = [f"{name}={setting}" for name, setting in {**good, flag: value}.items()]
        done = run(server.program, "serve", *flags, check=False)
        assert (done.returncode, done.stdout) == (2, ""), flag
        assert complaint in done.stderr


@pytest.mark.parametrize(("words", "complaint"), [([], "serve or certs"), (["srve"], "not expected: srve")])
def test_a_missing_or_misspelt_subcommand_is_named(programs, words, complaint):
    done = run(programs / "appset-guard", *words, check=False)
    assert (done.returncode, complaint in done.stderr) == (2, True), done.stderr
