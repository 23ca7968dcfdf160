"""Steady admission traffic to run a fault under, and the figures of each fault.

    with Traffic("a replica killed", ThroughApiServer(cluster, namespace), webhook) as traffic:
        ...  # the fault
        traffic.wait_for_verdicts()
    assert (traffic.failed, traffic.wrong) == (0, 0), traffic.mishaps

A request has *failed* if no verdict came back, as when the API server lets a write through unchecked.
It is *wrong* if the webhook denied a valid object or admitted an invalid one.
"""

import http.client
import itertools
import json
import os
import re
import ssl
import threading
import time
from contextlib import suppress
from pathlib import Path

from guard import ROOT
from lab import wait_until
from samples import WAVE, application_set, config_map, three_way_matrix

FIGURES_FILE = ROOT / os.environ.get("APPSET_FAULTS", "build/faults.json")
# It only earns a warning, which proves that an admitted write was judged.
TRACER = "argocd.argoproj.io/sync-wav"
PAUSE_SECONDS = 0.01

fault_figures = {}


class NoVerdict(Exception):
    pass


def steady_writes(namespace, sets=True):
    """Pairs of an object and whether it is valid."""
    writes = [
        (config_map(namespace, {WAVE: "1"}, name="traffic"), True),
        (config_map(namespace, {WAVE: "1.5"}, name="traffic"), False),
    ]
    if sets:
        writes += [
            (application_set(namespace, name="traffic"), True),
            (application_set(namespace, three_way_matrix(), name="traffic"), False),
        ]
    for item, _ in writes:
        item["metadata"].setdefault("annotations", {})[TRACER] = "1"
    return writes


def review_of(item):
    """The body that an API server would send for a dry run of creating it."""
    request = {
        "uid": "traffic",
        "operation": "CREATE",
        "namespace": item["metadata"]["namespace"],
        "dryRun": True,
        "userInfo": {"username": "admin"},
        "object": item,
    }
    review = {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}
    return json.dumps(review, separators=(",", ":")).encode()


class _Way:
    """Keeps its connection, as an API server does, and never sends a request twice."""

    _connection = None

    def post(self, path, body, **headers):
        try:
            self._connection = self._connection or self.connect()
            self._connection.request("POST", path, body, {"Content-Type": "application/json", **headers})
            reply = self._connection.getresponse()
            text = reply.read().decode()
        except (OSError, http.client.HTTPException) as error:
            self.close()
            raise NoVerdict(repr(error)) from None
        if reply.will_close:
            self.close()
        return reply, text

    def close(self):
        if self._connection:
            self._connection.close()
        self._connection = None


class ThroughApiServer(_Way):
    """Dry runs in `namespace`, for whichever webhook is registered. `sets=False` needs no CRD."""

    def __init__(self, cluster, namespace, sets=True):
        self.writes = steady_writes(namespace, sets)
        self._cluster = cluster

    def connect(self):
        trust = ssl.create_default_context(cafile=self._cluster.authority.certificate)
        return http.client.HTTPSConnection("127.0.0.1", self._cluster.port, context=trust, timeout=60)

    def is_admitted(self, item):
        group = "api" if item["apiVersion"] == "v1" else "apis"
        collection = f"namespaces/{item['metadata']['namespace']}/{item['kind'].lower()}s"
        path = f"/{group}/{item['apiVersion']}/{collection}?dryRun=All"
        reply, text = self.post(path, json.dumps(item), Authorization=f"Bearer {self._cluster.admin_token}")
        if reply.status == 403 and "denied the request" in text:
            return False
        if reply.status != 201:
            raise NoVerdict(f"{reply.status}: {text[:300]}")
        if not any(TRACER in warning for warning in reply.headers.get_all("Warning", [])):
            raise NoVerdict("admitted unchecked")
        return True


class Straight(_Way):
    """Reviews sent to whatever `connect()` reaches, such as `webhook.connect`.

    `reconnect` opens a connection for each request. `seconds` is the timeout of the webhook's entries.
    """

    def __init__(self, connect, namespace="argocd", sets=True, reconnect=False, seconds=5):
        self.writes = steady_writes(namespace, sets)
        self.connect = connect
        self._reconnect = reconnect
        self._seconds = seconds

    def is_admitted(self, item):
        began = time.monotonic()
        reply, text = self.post("/validate", review_of(item))
        if self._reconnect:
            self.close()
        if reply.status != 200:
            raise NoVerdict(f"{reply.status}: {text[:300]}")
        if time.monotonic() - began > self._seconds:
            raise NoVerdict("answered after the timeout")
        return json.loads(text)["response"]["allowed"]


class Traffic:
    """A context manager: verdicts are flowing when it is entered, and leaving it records the figures.

    `watched` are the webhooks (or lab.Processes) whose peak memory goes into them, and may be added to.
    """

    def __init__(self, fault, way, *watched):
        self.sent = self.failed = self.wrong = 0
        self.slowest_seconds = self.peak_rss_mib = 0
        self.mishaps = []
        self.watched = list(watched)
        self._fault = fault
        self._way = way
        self._right_in_a_row = 0
        self._crash = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self):
        self._thread.start()
        try:
            self.wait_for_verdicts()
        except BaseException:
            self._stop()
            raise
        return self

    def __exit__(self, *_):
        self._stop()
        self._measure_memory()
        fault_figures[self._fault] = {
            "sent": self.sent,
            "failed": self.failed,
            "wrong": self.wrong,
            "slowest_ms": round(self.slowest_seconds * 1000),
            "peak_rss_mib": round(self.peak_rss_mib) or None,
        }
        if self._crash:
            raise self._crash

    def wait_for_verdicts(self, count=12):
        """Until `count` requests in a row, all sent from now on, have had the right verdict."""
        enough = self.sent + 1 + count

        def flowing():
            if self._crash:
                raise self._crash
            return self.sent >= enough and self._right_in_a_row >= count

        try:
            wait_until(f"{count} right verdicts in a row", flowing)
        except RuntimeError as error:
            raise AssertionError(f"{error}; the last mishaps: {self.mishaps[-5:]}") from None

    def wait_for_requests(self, count):
        """Until `count` more have been sent, whatever became of them."""
        enough = self.sent + count
        wait_until(f"{count} more requests", lambda: self.sent >= enough)

    def _stop(self):
        self._stopping.set()
        self._thread.join()
        self._way.close()

    def _run(self):
        try:
            for item, valid in itertools.cycle(self._way.writes):
                self._send(item, valid)
                self._measure_memory()
                if self._stopping.wait(PAUSE_SECONDS):
                    return
        except Exception as error:
            self._crash = error

    def _send(self, item, valid):
        began = time.monotonic()
        mishap = None
        try:
            if self._way.is_admitted(item) != valid:
                self.wrong += 1
                mishap = "WRONG VERDICT"
        except NoVerdict as error:
            self.failed += 1
            mishap = str(error)
        if mishap:
            self.mishaps.append(f"{'valid' if valid else 'invalid'} {item['kind']}: {mishap}")
        self.slowest_seconds = max(self.slowest_seconds, time.monotonic() - began)
        self._right_in_a_row = 0 if mishap else self._right_in_a_row + 1
        self.sent += 1

    def _measure_memory(self):
        for each in self.watched:
            self.peak_rss_mib = max(self.peak_rss_mib, peak_rss_mib(getattr(each, "process", each)))


def peak_rss_mib(process):
    """0 once it has ended."""
    with suppress(OSError):
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.child.pid}/status").read_text()):
            return int(found[1]) / 1024
    return 0


def summarize(terminal):
    """Prints and saves the figures of this run's faults."""
    if not fault_figures:
        return
    FIGURES_FILE.parent.mkdir(parents=True, exist_ok=True)
    FIGURES_FILE.write_text(json.dumps(fault_figures, indent=2) + "\n")
    terminal.section("faults")
    width = max(map(len, fault_figures))
    rows = {"": ("sent", "failed", "wrong", "slowest ms", "peak MiB")}
    rows |= {fault: figures.values() for fault, figures in fault_figures.items()}
    for fault, cells in rows.items():
        terminal.line(fault.ljust(width) + "".join(f"{'-' if cell is None else cell:>12}" for cell in cells))
