"""Clients that are slow, many, or send what no API server would."""

import functools
import json
import os
import resource
import signal
import socket
import ssl
from collections import deque
from contextlib import ExitStack, closing, suppress

import pytest

from lab import wait_until
from relay import Relay
from samples import config_map
from strain import SANITIZED, assert_denied_in_time, crowd, large_faulty_update, unharmed, verdict_on
from test_live_world import wait_for_freshness
from traffic import review_of

MIB = 1 << 20
# The start of a ClientHello of 128 KiB, for which OpenSSL allocates at once.
HUGE_HELLO = bytes.fromhex("16030100100101ffff0303") + bytes(10)


@pytest.fixture(scope="module", autouse=True)
def _many_descriptors():
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 8192)), hard))


@pytest.fixture
def held():
    """Closes sockets when the test ends."""
    with ExitStack() as stack:
        yield stack.enter_context


def plain(webhook, first_bytes=b""):
    connection = socket.create_connection(("127.0.0.1", webhook.port), timeout=60)
    connection.sendall(first_bytes)
    return connection


@functools.cache
def trust_in(webhook):
    return ssl.create_default_context(cafile=webhook.tls / "ca.crt")


def secured(webhook, first_bytes=b""):
    """It may be shed at any moment."""
    connection = trust_in(webhook).wrap_socket(
        plain(webhook), server_hostname="127.0.0.1", do_handshake_on_connect=False
    )
    with suppress(OSError):
        connection.do_handshake()
        connection.sendall(first_bytes)
    return connection


def bursts(count, size, traffic):
    """Counts like `range`, and lets a request of the traffic end before each burst.

    Python can stall between connecting and sending. If silent connections filled every place meanwhile,
    the traffic's own would be shed as one of them.
    """
    for number in range(count):
        if number % size == 0:
            traffic.wait_for_requests(1)
        yield number


def head(length):
    return b"POST /validate HTTP/1.1\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n" % length


def holding(filler):
    """A valid review with `filler` somewhere inside."""
    return review_of(config_map("offender") | {"filler": "HERE"}).replace(b'"HERE"', filler)


def test_slow_and_idle_clients(webhook, namespace, held):
    with unharmed("slow and idle clients", webhook, namespace) as traffic:
        for _ in range(50):
            held(secured(webhook))
            held(secured(webhook, b"POST /validate HTTP/1.1\r\nContent-"))
            held(secured(webhook, head(40 * MIB) + b"{"))
            held(secured(webhook, b"GET /healthz HTTP/1.1\r\n\r\n" * 200))  # It never reads.
        traffic.wait_for_verdicts()
        assert webhook.metric("overloads_total") == 0, "announcing a body costs nothing"

        # Three times the budget, and none of it ever complete.
        for size in [30 * MIB] * 20 + [MIB] * 170:
            held(secured(webhook, head(size) + b" " * (size - 1)))
        assert webhook.metric("overloads_total", cause="shed") > 0
        assert_denied_in_time(webhook, large_faulty_update())


def test_a_flood_of_connections(start_webhook, namespace, held):
    webhook = start_webhook("--request-memory-mib=64")
    kinds = [
        (2500, lambda: plain(webhook)),
        (600, lambda: plain(webhook, HUGE_HELLO)),
        (300, lambda: plain(webhook, b"GET / HTTP/1.1\r\n\r\n")),
        (400, lambda: secured(webhook, b"GET /healthz HTTP/1.1\r\n\r\n")),
    ]
    with unharmed("a flood of connections", webhook, namespace, budget_mib=64) as traffic:
        for count, connect in kinds:
            with ExitStack() as flood:
                for _ in bursts(count, 500, traffic):
                    flood.enter_context(connect())
                traffic.wait_for_verdicts()
                assert webhook.metric("open_connections") <= 1024
    assert webhook.metric("overloads_total", cause="shed") > 2000
    assert 0 < len(webhook.logs("TLS handshake failed")) < 300


def test_a_hello_that_has_arrived_outlasts_a_flood_behind_it(start_webhook, held):
    webhook = start_webhook("--request-memory-mib=64", "--threads=1", register=False)
    incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
    session = trust_in(webhook).wrap_bio(incoming, outgoing, server_hostname="127.0.0.1")
    with suppress(ssl.SSLWantReadError):
        session.do_handshake()
    honest = held(plain(webhook))
    flood = [held(plain(webhook)) for _ in range(300)]
    wait_until("all are accepted", lambda: webhook.metric("open_connections") > len(flood))

    # So that it finds them all at once, as on a busy machine.
    webhook.process.child.send_signal(signal.SIGSTOP)
    try:
        os.waitid(os.P_PID, webhook.process.child.pid, os.WSTOPPED)
        honest.sendall(outgoing.read())
        for connection in flood:
            connection.sendall(HUGE_HELLO)
    finally:
        webhook.process.child.send_signal(signal.SIGCONT)
    wait_until("some are shed", lambda: webhook.metric("overloads_total", cause="shed") > 200)
    while session.version() is None:
        received = honest.recv(MIB)
        assert received, "it was shed"
        incoming.write(received)
        with suppress(ssl.SSLWantReadError):
            session.do_handshake()


def test_too_few_file_descriptors(cluster, start_webhook, namespace, held, tmp_path):
    relay = held(Relay(cluster))
    config = json.loads(cluster.kubeconfig.read_text())
    config["clusters"][0]["cluster"]["proxy-url"] = f"http://{relay.address}"
    (tmp_path / "config").write_text(json.dumps(config))
    webhook = start_webhook("--kubeconfig", tmp_path / "config", "--argocd-namespace=argocd", "--threads=2")
    resource.prlimit(webhook.process.child.pid, resource.RLIMIT_NOFILE, (128, 128))

    with unharmed("too few file descriptors", webhook, namespace) as traffic:
        for _ in bursts(300, 30, traffic):
            held(plain(webhook))
        relay.open = False
        relay.cut()
        wait_for_freshness(webhook, 0)
        for _ in bursts(300, 30, traffic):
            held(plain(webhook))
        relay.open = True
        wait_for_freshness(webhook, 1)
        traffic.wait_for_verdicts()
    assert webhook.metric("overloads_total", cause="shed") > 500
    assert webhook.metric("connection_errors_total", cause="accept") == 0


def test_the_listener_outlasts_having_no_descriptor_at_all(start_webhook, held):
    webhook = start_webhook(register=False)
    _, hard = limits = resource.prlimit(webhook.process.child.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(webhook.process.child.pid, resource.RLIMIT_NOFILE, (4, hard))
    held(plain(webhook))
    webhook.process.wait_for_output("Too many open files")
    resource.prlimit(webhook.process.child.pid, resource.RLIMIT_NOFILE, limits)
    assert webhook.call("GET", "/healthz") == (200, "ok\n")
    assert webhook.metric("connection_errors_total", cause="accept") >= 1


def test_bodies_that_are_cut_off_oversized_or_deeply_nested(webhook, namespace):
    valid = holding(b"0")
    with unharmed("bodies cut off, oversized, nested", webhook, namespace):
        for length in range(0, len(valid), 7):
            secured(webhook, head(len(valid)) + valid[:length]).close()
            assert verdict_on(webhook, valid[:length]) == 400
        with closing(secured(webhook, head(40 * MIB + 1))) as oversized:
            assert oversized.recv(12) == b"HTTP/1.1 413"
        for opening in (b"[", b'{"a":'):
            assert verdict_on(webhook, holding(opening * MIB)) == 400
        assert verdict_on(webhook, holding(b"[" * 400 + b"]" * 400)) == "allowed"
        assert verdict_on(webhook, holding(b"[" + b"0," * (5 * MIB) + b"0]")) == "unchecked"
    assert webhook.metric("overloads_total", cause="memory") == 1
    wait_until("the memory to be given back", lambda: webhook.metric("request_memory_bytes") < 2 * MIB)


def test_bodies_that_swell_when_parsed(webhook, namespace):
    """The larger ones take most of the budget, one at a time."""
    items = [(b"0,", 300_000), (b"[],", 200_000), (b'{"a":0},', 150_000), (b"0,", 20_000)]
    bodies = deque(holding(b"[" + item * count + b"0]") for item, count in items)

    def send():
        bodies.rotate()
        return verdict_on(webhook, bodies[0])

    with unharmed("bodies that swell", webhook, namespace), crowd(12, send) as outcomes:
        wait_until("many of them", lambda: outcomes.total() - outcomes[429] >= (4 if SANITIZED else 24))
        assert_denied_in_time(webhook, large_faulty_update())
    assert set(outcomes) <= {"allowed", 429, *(["unchecked"] if SANITIZED else [])}
